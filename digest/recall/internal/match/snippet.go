package match

import (
	"strings"
	"unicode/utf8"
)

// Snippet is the stretch of a text to show.
type Snippet struct {
	Text string // on one line, with "…" where it was cut
	Set  Set
	Last bool // it reaches the end of the text
}

// Snippet returns about size bytes of a text, which hold the most of the query.
// It starts with a line or a sentence, and gives its room to what follows the
// query's words, since that is where an answer mostly stands. Bytes are nearer
// than characters to what a text costs on a screen and in a model's context.
func (m *Matcher) Snippet(text string, size int) Snippet {
	text = squeezed(text)
	spots := m.spots(text)
	start, end := 0, len(text)
	if len(text) > size {
		from, to := m.bestSpan(spots, size*9/10)
		start = opening(text, max(min(from-size*3/10, len(text)-size), 0), from)
		end = closing(text, min(max(to, start+size*7/8), len(text)), min(start+size, len(text)))
	}
	s := Snippet{Text: strings.ReplaceAll(strings.TrimSpace(text[start:end]), "\n", " "), Last: end == len(text)}
	for _, spot := range spots {
		if start <= spot.start && spot.start < end {
			s.Set = s.Set.With(spot.set)
		}
	}
	if start > 0 {
		s.Text = "…" + s.Text
	}
	if !s.Last {
		s.Text += "…"
	}
	return s
}

// squeezed leaves one space between words, and one line break between lines.
func squeezed(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// bestSpan returns the first run of spots, of at most size bytes, that covers
// the most of the query.
func (m *Matcher) bestSpan(spots []spot, size int) (from, to int) {
	best := 0.0
	for i, first := range spots {
		var set Set
		for j, s := range spots[i:] {
			if j > 0 && s.end-first.start > size {
				break
			}
			if set.With(s.set) == set {
				continue
			}
			if set = set.With(s.set); m.Cover(set) > best {
				best, from, to = m.Cover(set), first.start, min(s.end, first.start+size)
			}
		}
	}
	return from, to
}

// opening returns the first start of a sentence between two places, or else of
// a word, or else of a character.
func opening(text string, from, to int) int {
	if from == 0 {
		return 0
	}
	start := to + 1
	for _, gap := range [...]string{"\n", ". ", "。"} {
		if i := strings.Index(text[from-1:to], gap); i >= 0 {
			start = min(start, from-1+i+len(gap))
		}
	}
	if start <= to {
		return start
	}
	if i := strings.IndexByte(text[from:to], ' '); i >= 0 {
		return from + i + 1
	}
	for !utf8.RuneStart(text[from]) {
		from++
	}
	return from
}

// closing returns the last end of a word between two places, or else of a character.
func closing(text string, from, to int) int {
	if to == len(text) {
		return to
	}
	if i := strings.LastIndexAny(text[min(from, to):to], " \n"); i >= 0 {
		return from + i
	}
	for !utf8.RuneStart(text[to]) {
		to--
	}
	return to
}
