// Package match finds a query's words in a text: how much of the query the text
// holds, and which stretch of it to show.
package match

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/recall/internal/terms"
)

const (
	// strewnShare is how much of an identifier its parts are, when they stand apart.
	strewnShare = 0.7
	// startShare is how much of a word it is to hold a longer one that starts with it.
	startShare = 0.6
)

// Matcher matches texts with one query.
type Matcher struct {
	query  terms.Query
	rarity []float64 // by term
	cutter terms.Cutter
}

// New returns a Matcher for some plain words, all of which count alike.
func New(text string) *Matcher {
	m := &Matcher{query: terms.Parse(text)}
	m.cutter = terms.NewCutter(m.query.Terms)
	m.Weigh(make([]int, len(m.query.Terms)))
	return m
}

// Terms returns the terms of the query.
func (m *Matcher) Terms() []string { return m.query.Terms }

// IsStart reports whether a term also finds those that start with it. A very
// short one, or a short number, would find too many.
func IsStart(term string) bool {
	const shortest, shortestNumber = 4, 7
	return utf8.RuneCountInString(term) >= shortest && (len(term) >= shortestNumber || strings.Trim(term, "0123456789") != "")
}

// Weigh takes in how many passages hold each term, so that a rare one counts more.
func (m *Matcher) Weigh(holding []int) {
	const passages = 5000 // about a project's; only the ratios of the weights matter
	m.rarity = make([]float64, len(holding))
	for i, n := range holding {
		m.rarity[i] = math.Log(1 + passages/float64(n+2))
	}
}

// Set is some terms of the query, with bit i for Terms()[i].
type Set struct {
	whole   uint64
	started uint64 // by a longer term, or whole
}

// With returns the union of two sets.
func (s Set) With(t Set) Set { return Set{s.whole | t.whole, s.started | t.started} }

// spot is a word of a text, with the query's terms that it gave.
type spot struct {
	start, end int
	set        Set
}

func (m *Matcher) spots(text string) (list []spot) {
	m.cutter.Each(text, func(term []byte, start, end int) {
		var set Set
		for i, wanted := range m.query.Terms {
			switch {
			case len(term) < len(wanted) || string(term[:len(wanted)]) != wanted:
			case len(term) == len(wanted):
				set = set.With(Set{1 << i, 1 << i})
			case IsStart(wanted):
				set.started |= 1 << i
			}
		}
		switch n := len(list); {
		case set.started == 0:
		case n > 0 && list[n-1].start == start:
			list[n-1].set = list[n-1].set.With(set)
		default:
			list = append(list, spot{start, end, set})
		}
	})
	return list
}

// In returns the terms that a text holds.
func (m *Matcher) In(text string) (set Set) {
	for _, s := range m.spots(text) {
		set = set.With(s.set)
	}
	return set
}

// Share returns how many of the query's words a set holds, up to 1.
func (m *Matcher) Share(s Set) (share float64) {
	for _, w := range m.query.Words {
		share += s.holds(w) / float64(len(m.query.Words))
	}
	return share
}

// Cover is Share with each word counted by its rarity.
func (m *Matcher) Cover(s Set) float64 {
	held, all := 0.0, math.SmallestNonzeroFloat64
	for _, w := range m.query.Words {
		rarity := 0.0
		for set := w.Whole | w.Pieces; set != 0; set &= set - 1 {
			rarity = max(rarity, m.rarity[bits.TrailingZeros64(set)])
		}
		held, all = held+rarity*s.holds(w), all+rarity
	}
	return held / all
}

func (s Set) holds(w terms.Word) float64 {
	return max(part(s.whole, w), startShare*part(s.started, w))
}

func part(set uint64, w terms.Word) float64 {
	held, all := bits.OnesCount64(set&w.Pieces), bits.OnesCount64(w.Pieces)
	switch {
	case set&w.Whole != 0:
		return 1
	case held < w.Need:
		return 0
	case w.Whole != 0:
		return strewnShare * float64(held) / float64(all)
	}
	return float64(held) / float64(all)
}
