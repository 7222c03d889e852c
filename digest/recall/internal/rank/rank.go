// Package rank orders passages for a query, in two steps. Candidates estimates
// each one's score from the keys of the index alone; Judge gives the true score
// of the few whose text is then read.
//
// A score is BM25+, times the share of the query that the passage holds, times
// the weight of its speaker. That weight is large enough that of two passages
// with the same words, the user's always comes first.
package rank

import (
	"math"
	"math/bits"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/terms"
)

const (
	// BM25's usual constants, and the floor that BM25+ gives a term that is present.
	saturation   = 1.2
	lengthWeight = 0.75
	presence     = 2.0
	// usualLength is fixed, so that notes and passages share one scale.
	usualLength = 60
	// phraseBonus rewards a passage that has the query letter for letter.
	phraseBonus = 1.25
	// strewnShare is how much of an identifier its parts are, when they stand apart.
	strewnShare = 0.7
)

func weightOf(t index.Tier) float64 {
	return [...]float64{index.Tools: 0.75, index.Summaries: 0.9, index.Agents: 1, index.Users: 2.3}[t]
}

// Ranker scores passages for one query.
type Ranker struct {
	query  terms.Query
	phrase string
	number map[string]int
	rarity []float64 // by term
	cutter terms.Cutter
}

// New returns a Ranker for some plain words. Call Weigh before scoring.
func New(text string) *Ranker {
	r := &Ranker{query: terms.Parse(text), number: map[string]int{}}
	for i, term := range r.query.Terms {
		r.number[term] = i
	}
	if r.cutter = terms.NewCutter(r.query.Terms); len(r.query.Terms) > 1 {
		r.phrase = strings.ToLower(oneLine(text))
	}
	return r
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Terms returns the terms of the query.
func (r *Ranker) Terms() []string { return r.query.Terms }

// Weigh takes in how many of so many passages hold each term.
func (r *Ranker) Weigh(holding []float64, passages int) {
	r.rarity = make([]float64, len(holding))
	for i, n := range holding {
		r.rarity[i] = math.Log(1 + (max(float64(passages)-n, 0)+0.5)/(n+0.5))
	}
}

// Match is where a text holds the terms of the query.
type Match struct {
	Text   string // on one line
	Set    uint64
	length int
	spots  []spot
}

// spot is a word of the text, with the set of the query's terms that it gave.
type spot struct {
	start, end int
	set        uint64
}

// Match finds the query's terms in a text.
func (r *Ranker) Match(text string) Match {
	m := Match{Text: oneLine(text)}
	m.length = r.cutter.Each(m.Text, func(term []byte, start, end int) {
		i, ok := r.number[string(term)]
		if !ok {
			return
		}
		if n := len(m.spots); n == 0 || m.spots[n-1].start != start {
			m.spots = append(m.spots, spot{start: start, end: end})
		}
		m.spots[len(m.spots)-1].set |= 1 << i
		m.Set |= 1 << i
	})
	return m
}

// Judge returns the score of a match, and the share of the query's words that
// it holds. Both are zero if it holds none.
func (r *Ranker) Judge(m Match, tier index.Tier) (score, share float64) {
	var counts [terms.MaxQuery]int
	for _, s := range m.spots {
		for set := s.set; set != 0; set &= set - 1 {
			counts[bits.TrailingZeros64(set)]++
		}
	}
	score, share = r.sum(m.Set, 0, func(term int) float64 { return frequency(max(counts[term], 1), m.length) })
	if r.phrase != "" && share == 1 && strings.Contains(strings.ToLower(m.Text), r.phrase) {
		score *= phraseBonus
	}
	return score * weightOf(tier), share
}

func frequency(count, length int) float64 {
	n := float64(count)
	return presence + n*(saturation+1)/(n+saturation*(1-lengthWeight+lengthWeight*float64(length)/usualLength))
}

// sum adds up the words that a set of terms holds. Terms in unknown may be
// held too: they can make up a word, but add nothing to the score.
func (r *Ranker) sum(set, unknown uint64, frequency func(term int) float64) (score, share float64) {
	for _, w := range r.query.Words {
		held, all := set&w.Pieces, float64(bits.OnesCount64(w.Pieces))
		if set&w.Whole != 0 {
			term := bits.TrailingZeros64(w.Whole)
			score, held = score+r.rarity[term]*frequency(term), w.Pieces
		}
		if bits.OnesCount64(held|unknown&w.Pieces) < w.Need {
			continue
		}
		part := float64(bits.OnesCount64(held)) / all
		if w.Whole != 0 && set&w.Whole == 0 {
			part *= strewnShare
		}
		share += part
		for ; held != 0; held &= held - 1 {
			term := bits.TrailingZeros64(held)
			score += r.rarity[term] * frequency(term) / all
		}
	}
	if share == 0 {
		return 0, 0
	}
	share /= float64(len(r.query.Words))
	return score * share, share
}
