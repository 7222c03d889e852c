package digest

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/redact"
)

// summary answers whether the new summary holds something already.
type summary struct {
	lower  prose.Haystack // in lower case, with single spaces
	flat   prose.Haystack
	lines  []prose.Topics
	where  map[uint32][]int // for each topic, the lines that have it
	counts []int            // room for one count a line
	spans  [][2]int         // of issues' numbers
	last   *reading
}

// reading is what is compared of a text. Each is asked about several times in a row.
type reading struct {
	text, flat string
	topics     prose.Topics // nil until they are needed
}

func (s summary) read(text string) *reading {
	if s.last.text != text {
		*s.last = reading{text: text, flat: prose.Flat(text)}
	}
	return s.last
}

func (s summary) topicsOf(text string) prose.Topics {
	r := s.read(text)
	if r.topics == nil {
		r.topics = prose.TopicsOf(text)
	}
	return r.topics
}

func newSummary(text string) summary {
	text = redact.Clean(text) // as the ledger's texts are
	s := summary{lower: prose.NewHaystack(normal(text)), flat: prose.NewHaystack(prose.Flat(text)), where: map[uint32][]int{}, spans: spansIn(text), last: new(reading)}
	for line := range strings.Lines(text) {
		topics := prose.TopicsOf(line)
		for _, topic := range topics {
			s.where[topic] = append(s.where[topic], len(s.counts))
		}
		if len(topics) > 0 {
			s.lines, s.counts = append(s.lines, topics), append(s.counts, 0)
		}
	}
	return s
}

// share returns the part of the topics that the summary has, and 1 of none.
func (s summary) share(topics prose.Topics) float64 {
	missing := 0
	for _, topic := range topics {
		if s.where[topic] == nil {
			missing++
		}
	}
	if missing == 0 {
		return 1
	}
	return float64(len(topics)-missing) / float64(len(topics))
}

// lineShare is share for the one line that has the most of some topics.
func (s summary) lineShare(topics prose.Topics) float64 {
	clear(s.counts)
	most := 0
	for _, topic := range topics {
		for _, line := range s.where[topic] {
			s.counts[line]++
			most = max(most, s.counts[line])
		}
	}
	return float64(most) / float64(len(topics))
}

func normal(text string) string { return strings.ToLower(prose.OneLine(text)) }

// quotes reports whether the summary has a text word for word. Retelling is
// not enough for a rule: one word less can turn it around.
func (s summary) quotes(text string) bool {
	const short = 6 // which would be found inside other words
	flat := s.read(text).flat
	return s.flat.Contains(flat) && (len(flat) > short || flat == "" || s.names(strings.Trim(text, " .!?")))
}

// abridges reports whether the summary quotes how a text starts, and has the
// topics of the rest somewhere.
func (s summary) abridges(text string) bool {
	const start = 32
	flat := s.read(text).flat
	return len(flat) > start && s.flat.Contains(flat[:start]) && s.share(prose.TopicsOf(text[strings.LastIndexByte(text[:start], ' ')+1:])) >= 0.6
}

// retells reports whether one line of the summary has most of a text's topics.
func (s summary) retells(text string) bool {
	topics := s.topicsOf(text)
	return s.quotes(text) || len(topics) > 1 && s.lineShare(topics) >= 0.7
}

// touches reports whether the summary as a whole has most of a text's topics.
func (s summary) touches(text string) bool {
	return s.quotes(text) || len(s.where) > 0 && s.share(s.topicsOf(text)) >= 0.75
}

// translates reports whether a text in another script has names in ASCII, such
// as a version, and the summary has them all. They survive its translation.
func (s summary) translates(text string) bool {
	beyond := func(r rune) bool {
		return r > unicode.MaxLatin1 && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
	}
	names := slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }), func(word string) bool { return len(word) < 3 })
	return strings.ContainsFunc(text, beyond) && len(names) > 0 &&
		!slices.ContainsFunc(names, func(name string) bool { return !s.names(strings.Trim(name, ".,:()")) })
}

// names reports whether the summary has a command, a name or a number as a
// whole, and not just as the start of a longer one.
func (s summary) names(text string) bool {
	part := normal(text)
	return s.lower.MayContain(part) && hasWhole(s.lower.Text, part)
}

// numbers reports whether the summary has an issue's number, as "#7", "PR 7" or within "#5-#9".
func (s summary) numbers(number string) bool {
	n, err := strconv.Atoi(number)
	return s.names("#"+number) || s.names("pr "+number) || err == nil && slices.ContainsFunc(s.spans, func(span [2]int) bool { return span[0] <= n && n <= span[1] })
}

func spansIn(text string) (spans [][2]int) {
	leading := func(text string) (n int, rest string) {
		rest = strings.TrimLeft(text, "0123456789")
		n, _ = strconv.Atoi(text[:len(text)-len(rest)]) // 0 is no issue's number
		return n, rest
	}
	for rest, found := text, true; found; {
		var from int
		_, rest, found = strings.Cut(rest, "#")
		if from, rest = leading(rest); from > 0 && (strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "–")) {
			to, _ := leading(strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(rest, "-"), "–"), "#"))
			spans = append(spans, [2]int{from, to})
		}
	}
	return spans
}

func hasWhole(text, part string) bool {
	isWord := func(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' }
	for at := 0; part != ""; at++ {
		n := strings.Index(text[at:], part)
		if n < 0 {
			break
		}
		at += n
		after := [2]byte{' ', ' '}
		copy(after[:], text[at+len(part):])
		joined := isWord(after[0]) || part[0] != '#' && strings.ContainsRune(":-/", rune(after[0])) && isWord(after[1]) && !strings.Contains(path.Ext(part), ".")
		if !joined && (at == 0 || !isWord(text[at-1]) || !isWord(part[0])) {
			return true
		}
	}
	return false
}
