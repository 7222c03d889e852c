package answer

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// How many words may stand between the first and the last of a subject's.
const (
	near     = 12
	anywhere = math.MaxInt32
)

// fit is how far a text is about a subject of the question.
type fit struct {
	held, of int
	bonus    bool
	specific bool // the subject is more than one plain word
	news     int  // words that are not the subject's
}

// spot is a word of a text that has terms of the question.
type spot struct {
	place int
	set   uint64
}

// fit returns the subject of which a stretch of a text holds the most words,
// if it holds enough.
func (q *Question) fit(text string, reach int) (best fit) {
	spots, length := q.spots(text)
	var all uint64
	for _, s := range spots {
		all |= s.set
	}
	for i, first := range spots {
		var set uint64
		for _, s := range spots[i:] {
			if s.place-first.place <= reach {
				set |= s.set
			}
		}
		for _, s := range q.subjects {
			if held := s.heldBy(set); held >= s.need && held > best.held {
				best = fit{held, len(s.words), all&s.bonus != 0, held > 1 || s.named, length - held}
			}
		}
		if reach == anywhere {
			break
		}
	}
	return best
}

func (s subject) heldBy(set uint64) (held int) {
	for _, word := range s.words {
		if set&word == word {
			held++
		}
	}
	return held
}

// spots also returns the number of words. One part of an identifier is no
// mention: scope_helpers.rs is not about the scope, though maxRetries is about
// "max retries".
func (q *Question) spots(text string) (list []spot, length int) {
	var (
		word    spot
		start   = -1
		counted bool // the word as a whole is a term, or it is no identifier
	)
	flush := func() {
		if word.set != 0 && (counted || bits.OnesCount64(word.set) > 1) {
			list = append(list, word)
		}
	}
	length = q.cutter.Each(text, func(term []byte, from, _ int) {
		if from != start {
			flush()
			word, start = spot{place: word.place + 1}, from
		}
		i := slices.Index(q.terms, string(term))
		if i >= 0 {
			word.set |= 1 << i
		}
		counted = i >= 0 || text[from] >= utf8.RuneSelf // a word's last term is all its parts joined
	})
	flush()
	return list, length
}
