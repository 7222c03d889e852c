package rank

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// snippetSize is in bytes, which is nearer than characters to what a text costs
// on a screen and in a model's context.
const snippetSize = 300

// Snippet returns the stretch of a match that holds the most of the query, on
// one line, with "…" where it was cut.
func (r *Ranker) Snippet(m Match) string {
	text := m.Text
	if len(text) <= snippetSize {
		return text
	}
	from, to := r.bestSpan(m)
	start := min(max(from-(snippetSize-(to-from))/3, 0), len(text)-snippetSize)
	end := start + snippetSize
	// Cut at a space if one is near, and at any rate between characters.
	if i := strings.IndexByte(text[start:min(start+24, from)], ' '); i >= 0 && start > 0 {
		start += i + 1
	}
	if i := strings.LastIndexByte(text[:end], ' '); i >= max(end-24, to) && end < len(text) {
		end = i
	}
	for !utf8.RuneStart(text[start]) {
		start++
	}
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	snippet := text[start:end]
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(text) {
		snippet += "…"
	}
	return snippet
}

// bestSpan returns the first run of spots that fits in a snippet and has the
// rarest terms.
func (r *Ranker) bestSpan(m Match) (from, to int) {
	best := 0.0
	for i, first := range m.spots {
		var set uint64
		sum := 0.0
		for j, s := range m.spots[i:] {
			if j > 0 && s.end-first.start > snippetSize*3/4 {
				break
			}
			for fresh := s.set &^ set; fresh != 0; fresh &= fresh - 1 {
				sum += r.rarity[bits.TrailingZeros64(fresh)]
			}
			if set |= s.set; sum > best*1.001 {
				best, from, to = sum, first.start, min(s.end, first.start+snippetSize)
			}
		}
	}
	return from, to
}
