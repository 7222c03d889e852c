package prose

import (
	"strings"
	"unicode"
)

// weigh judges each sentence by its own wording, and then by its neighbours.
func (m *Message) weigh(long bool) {
	const terse = 70 // bytes; a rule in a long brief is short, and a description is not
	own := make([]words, len(m.Sentences))
	pasted, asked, complained, heading := !m.Whole(), false, false, 0
	for i := range m.Sentences {
		s := &m.Sentences[i]
		w := wordsOf(s.Text)
		own[i] = w
		s.Form, s.Weight = weigh(s.Text, w)
		s.Passing, s.Item = isPassing(s.Text, w), isItem(s.Text)
		s.Refers = i > 0 && !s.Gap && s.Weight >= Restricting && refersBack(w)
		// Beside a paste or in a long text, much that restricts is only description.
		doubtful := pasted || long && len(s.Text) > terse || s.Passing && len(s.Text) > maxSentence/2 && s.Weight < General
		if doubtful && s.Weight > Leaning && (!isAddressed(w) || strings.Contains(s.Text, " -> ")) {
			s.Weight = Leaning
		}
		switch {
		case s.Item && heading >= Restricting: // under "Never do these:", "push to main" is no order
			s.Form, s.Weight = Statement, max(s.Weight, heading)
		case complained && s.Form == Statement && len(s.Text) <= terse && !s.Passing: // "Why did you push? Pushing is my job."
			s.Weight = max(s.Weight, Restricting)
		case asked && s.Weight < General && (w.has("it|its") && !w.has("must") || w.has("in mind") && len(s.Text) > terse):
			s.Form, s.Weight = Errand, 0 // "Can you write the note? Don't give it a date" is about that note alone
		}
		if !s.Item {
			if heading = 0; strings.HasSuffix(s.Text, ":") {
				heading = s.Weight
			}
		}
		complained = w.without(assent).starts("why did you|why are you|why do you|why would you|who told you")
		asked = asked || w.has("can you|could you|can we|could we") && s.Weight < General
	}
	m.Foreign = isForeign(own)
}

func isItem(text string) bool {
	marker, _, spaced := strings.Cut(text, " ")
	return spaced && (marker == "-" || marker == "*" || marker == "•" ||
		len(marker) > 1 && len(marker) <= 3 && strings.ContainsAny(marker[len(marker)-1:], ".)") && strings.TrimFunc(marker[:len(marker)-1], unicode.IsDigit) == "")
}

// refersBack reports whether a sentence's subject lies in the one before, so that
// by itself it would rule on something else.
func refersBack(w words) bool {
	return w.without(assent).firstClause().has("in it|to it|of it|on it|from it|with it|touch it|change it|do that|use that|them|in there|that one")
}

// withContext adds to a choice of sentences those that they cannot do without:
// an item's heading, and what a rule refers to.
func (m Message) withContext(keep func(i int) bool) []bool {
	kept, wantsHeading := make([]bool, len(m.Sentences)), false
	for i := len(kept) - 1; i >= 0; i-- {
		s := m.Sentences[i]
		kept[i] = keep(i) || i+1 < len(kept) && kept[i+1] && m.Sentences[i+1].Refers && !m.Sentences[i+1].Gap
		if s.Item {
			wantsHeading = wantsHeading || kept[i]
		} else if strings.HasSuffix(s.Text, ":") {
			kept[i], wantsHeading = kept[i] || wantsHeading, false
		}
	}
	return kept
}

// Rules returns the clauses of a sentence that are worded as rules.
func Rules(sentence string) (clauses []string) {
	for clause := range strings.SplitSeq(strings.ReplaceAll(sentence, " and ", ", "), ", ") {
		if wording(wordsOf(clause)) >= Restricting {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}
