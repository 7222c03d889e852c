// Package terms cuts text into the terms that the index holds.
//
// A word is folded to lower case without accents or vowel marks, and stemmed. An identifier or
// a file name gives its parts and also their concatenation, so that maxRetries,
// max_retry and "max retries" find each other. Scripts that put no spaces
// between words, and Korean, give overlapping pairs of characters.
//
// Any change to the terms of a text needs a new format of the index.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxTerm keeps out base64 and the like; a SHA-256 in hex still fits.
	maxTerm = 64
	// maxKnown bounds a Cutter's memory.
	maxKnown = 50_000
)

// role says what a term is to its word.
type role uint8

const (
	piece role = iota // a plain word, a part of an identifier, a pair of characters
	whole             // all the parts joined
	extra             // another way in, which a query does not need
)

// Cutter holds the buffers for cutting texts. The zero value is ready for use.
type Cutter struct {
	term  []byte
	known map[string]*known // by word
	texts int
	// initials, if not empty, has the first byte of every term that is wanted.
	initials string
}

type known struct {
	terms    string
	lastText int
}

// NewCutter returns a Cutter that may leave out any term but these, which spares
// it the stemming of most words.
func NewCutter(wanted []string) Cutter {
	var c Cutter
	for _, term := range wanted {
		c.initials += term[:1]
	}
	return c
}

// Each calls visit with each term of text, and the bytes of the word that gave
// it. The term is valid during the call only. It returns the number of words.
func (c *Cutter) Each(text string, visit func(term []byte, start, end int)) (length int) {
	for w := nextWord(text, 0); w.script != none; w = nextWord(text, w.end) {
		length += w.length()
		c.cut(text[w.start:w.end], w.script, func(term []byte, _ role) { visit(term, w.start, w.end) })
	}
	return length
}

// Append adds the terms of text to list, each followed by a space. With once, it
// leaves out most repeats. It remembers the terms of words from call to call,
// since stemming is most of the work.
func (c *Cutter) Append(list []byte, text string, once bool) []byte {
	if c.known == nil || len(c.known) > maxKnown {
		c.known = map[string]*known{}
	}
	c.texts++
	for w := nextWord(text, 0); w.script != none; w = nextWord(text, w.end) {
		spelling := text[w.start:w.end]
		switch k := c.known[spelling]; {
		case k == nil:
			start := len(list)
			c.cut(spelling, w.script, func(term []byte, _ role) { list = append(append(list, term...), ' ') })
			if len(spelling) <= maxTerm {
				c.known[strings.Clone(spelling)] = &known{string(list[start:]), c.texts}
			}
		case k.lastText != c.texts || !once:
			list, k.lastText = append(list, k.terms...), c.texts
		}
	}
	return list
}

func (c *Cutter) cut(word string, s script, emit func([]byte, role)) {
	switch s {
	case ascii:
		c.cutName(word, emit)
	case alphabet:
		c.cutName(withoutMarks(word), emit)
	case thai:
		c.cutPairs(withoutMarks(word), s, emit)
	default:
		c.cutPairs(norm.NFKC.String(word), s, emit)
	}
}

// cutName cuts a word such as "retry", "maxRetries" or "total_test.go".
func (c *Cutter) cutName(word string, emit func([]byte, role)) {
	parts := 0
	for rest := word; rest != ""; {
		i := 0
		for i < len(rest) && rest[i] != '.' && rest[i] != '-' {
			i++
		}
		var name string
		name, rest = rest[:i], rest[min(i+1, len(rest)):]
		n := c.cutIdentifier(name, emit)
		if parts += n; n > 1 && len(name) < len(word) {
			c.emitJoined(name, extra, emit)
		}
	}
	if parts > 1 {
		c.emitJoined(word, whole, emit)
	}
}

func (c *Cutter) cutIdentifier(name string, emit func([]byte, role)) (parts int) {
	if len(name) > maxTerm && !strings.Contains(name, "_") {
		return 0
	}
	for start, i := 0, 0; i <= len(name); i++ {
		if i < len(name) && name[i] != '_' && !startsHump(name, i) {
			continue
		}
		if part := name[start:i]; part != "" {
			parts++
			c.emitJoined(part, piece, emit)
		}
		if start = i; i < len(name) && name[i] == '_' {
			start++
		}
	}
	return parts
}

// startsHump finds the S of "httpServer" and of "HTTPServer", but not the L of "URLs".
func startsHump(name string, i int) bool {
	if i == 0 || !isUpper(name[i]) {
		return false
	}
	if !isUpper(name[i-1]) {
		return isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1])
	}
	return i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2])
}

// emitJoined emits the stem of s in lower case, without its punctuation.
func (c *Cutter) emitJoined(s string, r role, emit func([]byte, role)) {
	if c.initials != "" && s != "" && isLower(s[0]|0x20) && strings.IndexByte(c.initials, s[0]|0x20) < 0 {
		return
	}
	term, isEnglish := c.term[:0], true
	for _, char := range s {
		switch {
		case char >= utf8.RuneSelf:
			term, isEnglish = utf8.AppendRune(term, unicode.ToLower(unicode.ToUpper(char))), false
		case isLower(byte(char) | 0x20):
			term = append(term, byte(char)|0x20)
		case isDigit(byte(char)):
			term, isEnglish = append(term, byte(char)), false
		}
	}
	if c.term = term; len(term) == 0 || len(term) > maxTerm {
		return
	}
	if isEnglish {
		stemmer := snowballstem.NewEnv(string(term))
		english.Stem(stemmer)
		term = append(term[:0], stemmer.Current()...)
	}
	emit(term, r)
}

// cutPairs cuts a run of one unspaced script. A single character can be a word
// in Chinese and Japanese, and in Korean when it stands before a particle.
func (c *Cutter) cutPairs(run string, s script, emit func([]byte, role)) {
	send := func(term string, r role) {
		c.term = append(c.term[:0], term...)
		emit(c.term, r)
	}
	for i, char := range run {
		next := i + utf8.RuneLen(char)
		_, size := utf8.DecodeRuneInString(run[next:])
		switch {
		case i == 0 && size == 0:
			send(run, piece)
		case s == han || s == hangul && i == 0:
			send(run[i:next], extra)
		}
		if size > 0 {
			send(run[i:next+size], piece)
		}
	}
}

// withoutMarks drops accents and vowel marks, which people write or leave out as
// they please. It also turns full-width letters and ligatures into plain ones.
func withoutMarks(word string) string {
	const tatweel = '\u0640' // it only stretches an Arabic word
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) || r == tatweel {
			return -1
		}
		return r
	}, norm.NFKD.String(word))
}
