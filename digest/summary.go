package digest

import (
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/redact"
)

// summary answers whether the new summary holds something already.
type summary struct {
	lower  string // in lower case, with single spaces
	flat   string
	topics prose.Topics
	lines  []prose.Topics
}

func newSummary(text string) summary {
	text = redact.Mask(redact.Plain(text)) // as the ledger's texts are
	s := summary{lower: normal(text), flat: prose.Flat(text)}
	for line := range strings.Lines(text) {
		if topics := prose.TopicsOf(line); len(topics) > 0 {
			s.lines, s.topics = append(s.lines, topics), append(s.topics, topics...)
		}
	}
	slices.Sort(s.topics)
	s.topics = slices.Compact(s.topics)
	return s
}

func normal(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// quotes reports whether the summary has a text word for word. Retelling is
// not enough for a rule: one word less can turn it around.
func (s summary) quotes(text string) bool { return strings.Contains(s.flat, prose.Flat(text)) }

// abridges reports whether the summary quotes how a text starts, and has the
// topics of the rest somewhere.
func (s summary) abridges(text string) bool {
	const start = 32
	flat := prose.Flat(text)
	return len(flat) > start && strings.Contains(s.flat, flat[:start]) && prose.TopicsOf(text[strings.LastIndexByte(text[:start], ' ')+1:]).Share(s.topics) >= 0.6
}

// retells reports whether one line of the summary has most of a text's topics.
func (s summary) retells(text string) bool {
	topics := prose.TopicsOf(text)
	return s.quotes(text) || len(topics) > 1 && slices.ContainsFunc(s.lines, func(line prose.Topics) bool { return topics.Share(line) >= 0.7 })
}

// touches reports whether the summary as a whole has most of a text's topics.
func (s summary) touches(text string) bool {
	return s.quotes(text) || len(s.topics) > 0 && prose.TopicsOf(text).Share(s.topics) >= 0.75
}

// names reports whether the summary has a command, a name or a number as a
// whole, and not just as the start of a longer one.
func (s summary) names(text string) bool { return hasWhole(s.lower, normal(text)) }

func (s summary) namesFile(p string) bool { return s.names(path.Base(p)) }

func hasWhole(text, part string) bool {
	isWord := func(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' }
	for at := 0; part != ""; at++ {
		n := strings.Index(text[at:], part)
		if n < 0 {
			break
		}
		at += n
		after := text[at+len(part):] + "  "
		joined := isWord(after[0]) || part[0] != '#' && strings.ContainsRune(":-/", rune(after[0])) && isWord(after[1]) && !strings.Contains(path.Ext(part), ".")
		if !joined && (at == 0 || !isWord(text[at-1]) || !isWord(part[0])) {
			return true
		}
	}
	return false
}
