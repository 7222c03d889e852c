// Package redact makes text from a transcript safe to show again.
//
// Plain removes what could drive a terminal or hide text, and Mask replaces
// secrets. Call Mask(Plain(s)), so that an escape sequence cannot split a
// secret, and cut the result afterwards, since half a secret has no shape.
//
// Mask knows a secret by its shape (a vendor's prefix, a PEM block) or by its
// place (after a telling name, in a URL, in a header). It does not guess from
// randomness, which would take commit hashes and ids too, so a bare password
// that nothing introduces gets through.
package redact

import "strings"

const marker = "[redacted "

// maxPasses bounds the work on text in which each mask uncovers another.
const maxPasses = 8

// Mask replaces each secret in s with "[redacted KIND]". It returns s itself
// when there is none, leaves its own output unchanged and takes linear time.
func Mask(s string) string { return mask(s, nil) }

// Kinds gives the kind of each secret that Mask would replace in s, such as
// "github token" or "password". A mask that s holds already does not count.
func Kinds(s string) []string {
	var kinds []string
	mask(s, &kinds)
	return kinds
}

func mask(s string, kinds *[]string) string {
	// A mask changes what its neighbours look like, so look again after one.
	for range maxPasses {
		m := masker{s: s, kinds: kinds}
		if m.scan(); m.copied == 0 {
			m.scanIdioms()
		}
		if m.copied == 0 {
			break
		}
		m.out.WriteString(s[m.copied:])
		s = m.out.String()
	}
	return s
}

// A secret is a span of the text. The zero secret means that there is none.
type secret struct {
	start, end int
	kind       string
}

// A masker makes one pass over s, a word at a time.
type masker struct {
	s      string
	out    strings.Builder
	kinds  *[]string // if not nil, gets the kind of each secret
	copied int       // s[:copied] is in out
	judged int       // unquoted values before this offset were found harmless
	client string    // the last program on this line that takes a password by a short flag
}

func (m *masker) scan() {
	s := m.s
	for i := 0; i < len(s); {
		if c := s[i]; !isWord(c) {
			switch c {
			case '\n':
				if i == 0 || s[i-1] != '\\' {
					m.client = ""
				}
			case '|', ';', '&':
				m.client = ""
			case '[':
				i += max(markerLen(s[i:])-1, 0)
			case '\\': // the n of a quoted \n is no part of the next word
				if n := at(s, i+1); (n == 'n' || n == 't' || n == 'r') && isWord(at(s, i+2)) {
					if end := wordEnd(s, i+2); shaped(s, i+2, end).end > 0 || secretName(s[i+2:end]) != "" {
						i++
					}
				}
			}
			i++
			continue
		}
		end := wordEnd(s, i)
		if ordinary(s, i, end) {
			i = end + 1
			continue
		}
		found := shaped(s, i, end)
		if found.end == 0 {
			found = m.introduced(i, end)
		}
		if found.end > 0 {
			m.replace(found)
			end = found.end
		}
		i = end
	}
}

// ordinary is the fast path: it passes over most short words that a space
// follows, by their last two letters. It must let through every word that
// introduced knows.
func ordinary(s string, i, end int) bool {
	if end == len(s) || s[end] != ' ' || end-i >= 10 || s[i] == '-' {
		return false
	}
	if end-i < 3 {
		return true
	}
	switch uint16(s[end-2]|0x20)<<8 | uint16(s[end-1]|0x20) {
	case 'r'<<8 | 'd', 'w'<<8 | 'd', 's'<<8 | 's', 'e'<<8 | 't', 'a'<<8 | 't', 'r'<<8 | 't', 'e'<<8 | 'n', 't'<<8 | 'h', 'e'<<8 | 'y', // names
		'e'<<8 | 'r', 'i'<<8 | 'e', // headers
		'r'<<8 | 'l', 'q'<<8 | 'l', 'm'<<8 | 'p', 'd'<<8 | 'b', 'l'<<8 | 'i', 'i'<<8 | 'n', 's'<<8 | 'h', 'g'<<8 | 'o', 'm'<<8 | 'd': // clients
		return false
	}
	return true
}

func (m *masker) replace(x secret) {
	if m.copied == 0 {
		m.out.Grow(len(m.s) + 32)
	}
	m.out.WriteString(m.s[m.copied:x.start])
	m.out.WriteString(marker)
	m.out.WriteString(x.kind)
	m.out.WriteByte(']')
	m.copied = x.end
	if m.kinds != nil {
		*m.kinds = append(*m.kinds, x.kind)
	}
}

// markerLen is the length of the mask that s starts with, or 0.
func markerLen(s string) int {
	if !strings.HasPrefix(s, marker) {
		return 0
	}
	for i := len(marker); i < min(len(s), len(marker)+16); i++ {
		if s[i] == ']' {
			return i + 1
		}
		if !isLower(s[i]) && s[i] != ' ' {
			break
		}
	}
	return 0
}

// at is s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isWord(c byte) bool   { return wordBytes[c] == 'w' }

// wordBytes marks letters, digits, the dash and the underscore.
const wordBytes = "" +
	".............................................w..wwwwwwwwww......" +
	".wwwwwwwwwwwwwwwwwwwwwwwwww....w.wwwwwwwwwwwwwwwwwwwwwwwwww....." +
	"................................................................" +
	"................................................................"

func wordEnd(s string, i int) int {
	for i < len(s) && isWord(s[i]) {
		i++
	}
	return i
}

// runEnd is wordEnd with more bytes allowed.
func runEnd(s string, i int, more string) int {
	for i < len(s) && (isWord(s[i]) || strings.IndexByte(more, s[i]) >= 0) {
		i++
	}
	return i
}

func skipBlanks(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\t') {
		i++
	}
	return i
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// hasSuffixFold wants a suffix that starts with a small letter.
func hasSuffixFold(s, suffix string) bool {
	n := len(s) - len(suffix)
	return n >= 0 && s[n]|0x20 == suffix[0] && strings.EqualFold(s[n:], suffix)
}
