// Package prose reads what people and agents write: it divides a message into
// sentences, tells the writer's own from pasted ones, weighs the wording for
// signs of a lasting rule, and compares texts.
//
// Wording is only one kind of evidence. A sentence in which this package finds
// nothing has weight zero, which means "unknown" and never "unimportant".
package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxSentence  = 320 // bytes, beyond which a sentence is divided at its clauses
	maxSentences = 14
	longText     = 450
)

// Sentence is a verbatim piece of a message, on one line.
type Sentence struct {
	Text   string
	Gap    bool // something before it was left out
	Form   Form
	Weight int // how strongly the wording suggests a lasting rule
	// Passing says that it points at something of its moment, or tells of one.
	Passing bool
	Item    bool // of a list
	Refers  bool // it rules on something that the sentence before it names
}

// Message is the writer's own part of a text.
type Message struct {
	Sentences []Sentence
	Gap       bool // something after the last sentence was left out
	Foreign   bool // not English, so its wording says little to us
}

// Read returns the sentences of text that are not pasted. Of a very long text
// it keeps the first, the last and the weightiest.
func Read(text string) Message {
	var m Message
	for _, p := range passages(text) {
		if p.pasted {
			m.Gap = true
			continue
		}
		for _, s := range Sentences(p.text) {
			m.Sentences = append(m.Sentences, Sentence{Text: s, Gap: m.Gap})
			m.Gap = false
		}
	}
	const maxWeighed = 64 // a text with more is a document, whose middle is not addressed to the agent
	if n := len(m.Sentences); n > maxWeighed {
		m = m.Keep(func(i int) bool { return i < maxWeighed/2 || i >= n-maxWeighed/2 })
	}
	m.weigh(len(text) > longText)
	m = m.shortened()
	for i := range m.Sentences { // which would otherwise keep all of text in memory
		m.Sentences[i].Text = strings.Clone(m.Sentences[i].Text)
	}
	return m
}

func (m Message) shortened() Message {
	n := len(m.Sentences)
	if n <= maxSentences {
		return m
	}
	rank := func(i int) int {
		if i < 3 || i >= n-2 {
			return 100
		}
		return m.Sentences[i].Weight
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(b), rank(a)) })
	return m.Keep(func(i int) bool { return slices.Contains(order[:maxSentences], i) })
}

// Keep returns the message with only the sentences for which keep is true, and
// those without which one of them would say something else.
func (m Message) Keep(keep func(i int) bool) Message {
	kept, chosen := Message{Foreign: m.Foreign}, m.withContext(keep)
	for i, s := range m.Sentences {
		if !chosen[i] {
			kept.Gap = true
			continue
		}
		s.Gap, kept.Gap = s.Gap || kept.Gap, false
		kept.Sentences = append(kept.Sentences, s)
	}
	kept.Gap = kept.Gap || m.Gap
	return kept
}

// Whole reports whether nothing was left out.
func (m Message) Whole() bool { return !m.Gap && !HasGap(m.Sentences) }

// HasGap reports whether something was left out before one of the sentences.
func HasGap(list []Sentence) bool {
	return slices.ContainsFunc(list, func(s Sentence) bool { return s.Gap })
}

// String joins the sentences, with "…" wherever something was left out.
func (m Message) String() string {
	var parts []string
	for _, s := range m.Sentences {
		if s.Gap {
			parts = append(parts, "…")
		}
		parts = append(parts, s.Text)
	}
	if m.Gap {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " ")
}

// Sentences divides one passage, and puts each piece on one line.
func Sentences(text string) (list []string) {
	text = OneLine(text)
	for text != "" {
		end := sentenceEnd(text)
		list = append(list, text[:end])
		text = strings.TrimPrefix(text[end:], " ")
	}
	return list
}

// OneLine puts single spaces between a text's words, and none around them.
func OneLine(text string) string {
	text = strings.TrimSpace(text)
	var odd byte
	for i := range len(text) {
		odd |= text[i] | (text[i] - ' ') // the top bit is set for a control character too
	}
	if odd < utf8.RuneSelf && !strings.Contains(text, "  ") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func sentenceEnd(text string) int {
	inCode, clause, space := false, 0, 0
	for i, r := range text {
		if uint32(r-'a') < 26 && i <= maxSentence {
			continue
		}
		_, width := utf8.DecodeRuneInString(text[i:])
		end := i + width
		atSpace := end == len(text) || text[end] == ' '
		switch {
		case i > maxSentence:
			return cmp.Or(clause, space, i)
		case r == ' ':
			space = i
		case r == '`':
			inCode = !inCode && strings.Contains(text[end:min(len(text), end+maxSentence)], "`")
		case inCode:
		case r == '。' || r == '！' || r == '？', (r == '!' || r == '?') && atSpace, r == '.' && atSpace && !isAbbreviation(text[:i]):
			return end
		case (r == ',' || r == ';') && atSpace, r == '、' || r == '，':
			clause = end
		}
	}
	return len(text)
}

// isAbbreviation reports whether a full stop after text ends no sentence, as
// after "e.g" or a list's number.
func isAbbreviation(text string) bool {
	last := strings.ToLower(strings.TrimLeft(text[strings.LastIndexByte(text, ' ')+1:], "("))
	isNumber := len(text) <= 3 && !strings.ContainsFunc(text, unicode.IsLetter)
	return isNumber || slices.Contains([]string{"e.g", "i.e", "vs", "z.b", "cf"}, last)
}
