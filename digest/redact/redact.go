// Package redact makes text from a transcript safe to show again.
//
// Plain removes what could drive a terminal or hide text, and Mask replaces
// secrets. Clean does both, so that an escape sequence cannot split a secret.
// Cut the result afterwards, since half a secret has no shape.
//
// Mask knows a secret by its shape (a vendor's prefix, a PEM block) or by its
// place (after a telling name, in a URL, in a command). It does not guess from
// randomness, which would take commit hashes and ids too, so a bare password
// that nothing introduces gets through.
//
// What it knows stands in tables: shapes, secretWords, commands and leads. To
// teach it a secret, add a row.
package redact

import (
	"strings"
	"unicode/utf8"
)

const marker = "[redacted "

// maxPasses bounds the work on text in which each mask uncovers another.
const maxPasses = 8

// Mask replaces each secret in s with "[redacted KIND]". It returns s itself
// when there is none, leaves its own output unchanged and takes linear time.
func Mask(s string) string { return mask(s, nil) }

// A Secret is what Mask replaces.
type Secret struct {
	Kind string // as in its mask, such as "github token" or "password"
	Text string
}

// Find lists the secrets in s. A mask that s holds already is none.
func Find(s string) []Secret {
	var found []Secret
	mask(s, &found)
	return found
}

func mask(s string, found *[]Secret) string {
	// A mask changes what its neighbours look like, so look again after one.
	for range maxPasses {
		m := masker{s: s, index: tableIndex()}
		var out []byte
		copied := 0
		for x := m.next(0); x.found(); x = m.next(copied) {
			out = append(append(out, s[copied:max(x.start, copied)]...), marker+x.kind+"]"...)
			copied = x.end
			if found != nil {
				*found = append(*found, Secret{x.kind, s[x.start:x.end]})
			}
		}
		if copied == 0 {
			break
		}
		s = string(out) + s[copied:]
	}
	return s
}

// A span is where a secret lies. The zero span means that there is none.
type span struct {
	start, end int
	kind       string
}

func (x span) found() bool { return x.end > 0 }

// A masker makes one pass over s, a word at a time.
type masker struct {
	s      string
	index  *index
	judged int // a long unquoted value that ends here was found harmless
}

// next finds the first secret from offset i on.
func (m *masker) next(i int) span {
	s := m.s
	for i < len(s) {
		c := s[i]
		if !isWord(c) {
			switch {
			case c == '[':
				i += max(markerLen(s[i:])-1, 0)
			case c == '\\' && m.isEscape(i):
				i++
			case c >= utf8.RuneSelf && m.index.starts(s, i)&startsLead != 0:
				if x := m.led(i); x.found() {
					return x
				}
			}
			i++
			continue
		}
		small := i + 1
		for small < len(s) && isLower(s[small]) {
			small++
		}
		end := wordEnd(s, small)
		// Most words are of one part, and in no table.
		if end > small || m.index.starts(s, i) != 0 || m.index.rowsEnding(s, end) != 0 || at(s, end) == ':' {
			if x := m.word(i, end); x.found() {
				return x
			}
		}
		i = end
	}
	return span{}
}

// word finds a secret that the word s[i:end] starts or announces.
func (m *masker) word(i, end int) span {
	s := m.s
	if s[i] == '-' && end-i > 16 { // a removed line of a diff
		if x := m.shaped(end - len(strings.TrimLeft(s[i:end], "-"))); x.found() {
			return x
		}
	}
	var x span
	starts := m.index.starts(s, i)
	if starts&startsShape != 0 {
		x = m.shaped(i)
	}
	if !x.found() {
		x = markedWithin(s, i, end)
	}
	if !x.found() && starts&startsLead != 0 {
		x = m.led(i)
	}
	if !x.found() && starts&startsCommand != 0 {
		x = m.inCommand(i, end)
	}
	if !x.found() && at(s, end) == ':' {
		x = inAddress(s, i, end)
	}
	if !x.found() {
		if t := m.index.tellOf(s[i:end]); t.kind != "" {
			x = m.named(name{i, end, t})
		}
	}
	return x
}

// isEscape reports whether the backslash at i starts a quoted line break or tab,
// whose letter is no part of the next word, and not a folder such as \token.
func (m *masker) isEscape(i int) bool {
	c := at(m.s, i+1)
	return (c == 'n' || c == 't' || c == 'r') && !strings.HasPrefix(m.s[i+1:], "token")
}

// markerLen is the length of the mask that s starts with, or 0.
func markerLen(s string) int {
	if !strings.HasPrefix(s, marker) {
		return 0
	}
	for i := len(marker); i < min(len(s), len(marker)+24); i++ {
		if s[i] == ']' {
			return i + 1
		}
		if !isLower(s[i]) && s[i] != ' ' {
			break
		}
	}
	return 0
}
