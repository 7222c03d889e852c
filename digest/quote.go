package digest

import (
	"cmp"
	"slices"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/transcript"
)

// unsaid returns the sentences of a message that are worth showing and that the
// summary lacks.
func (b *builder) unsaid(s ledger.Said, c choice) (prose.Message, string) {
	const context = 25 // a shorter sentence costs less than the "…" and the address would
	known := make([]bool, len(s.Sentences))
	news := false
	retold := c.request && (b.summary.touches(s.String()) || s.Turn < b.Now.Turn && len(s.Sentences) > 0 && b.summary.quotes(s.Sentences[0].Text))
	for i, x := range s.Sentences {
		switch {
		case x.Weight >= prose.Restricting || c.score >= binding && s.Weight() < prose.Restricting:
			lost := func(clause string) bool { return !b.summary.retells(clause) }
			known[i] = b.summary.quotes(x.Text) || b.summary.abridges(x.Text) && !slices.ContainsFunc(prose.Rules(x.Text), lost)
		case c.request:
			known[i] = b.summary.touches(x.Text) || retold && (x.Passing || x.Form != prose.Statement && x.Form != prose.Order || i < len(s.Sentences)-1)
		default:
			known[i] = b.summary.retells(x.Text) || b.summary.abridges(x.Text) || x.Passing && b.summary.touches(x.Text)
		}
		// "Use that, then" says nothing without the sentence before it.
		known[i] = known[i] || !c.request && i > 0 && known[i-1] && x.Weight < prose.General && x.Passing && carries(s, i-1)
		news = news || !known[i] && (c.request && x.Form != prose.Nudge || carries(s, i))
	}
	if s.Place == transcript.Answer { // which means something only beside its question
		news = news || s.Only() || !b.summary.retells(s.About+" "+s.String())
		clear(known)
	}
	if !news {
		return s.Message, inSummary
	}
	limit := quoteBytes
	switch {
	case s.Place == transcript.Task:
		limit = assignmentBytes
	case c.request:
		limit = requestBytes
	}
	return fit(s.Keep(func(i int) bool {
		x := s.Sentences[i]
		if known[i] && (len(x.Text) > context || s.Long) {
			return false
		}
		// Between gaps, a piece of a request has lost what gave it its sense.
		if c.request && x.Weight < prose.Restricting && prose.HasGap(s.Sentences[:i+1]) && prose.HasGap(s.Sentences[i+1:]) {
			return false
		}
		return c.request || carries(s, i) || !s.Long && !invitesWork(x, i)
	}), limit, c.request), ""
}

// invitesWork reports whether an old sentence would read as something to do. An
// order that opens a message stays, to say what its rule was about.
func invitesWork(x prose.Sentence, position int) bool {
	return x.Form == prose.Question && prose.Mentions(x.Text, "can you|could you|can we|could we|would you|thoughts") ||
		x.Form == prose.Errand && (position > 0 || isPublishing(x.Text))
}

// carries reports whether a sentence is one for whose sake its message would be
// kept. Of a long message without telling wording, that can only be the last.
func carries(s ledger.Said, i int) bool {
	switch x := s.Sentences[i]; {
	case s.Only():
		return true // a bare answer
	case s.Weight() >= prose.Restricting:
		return x.Weight >= prose.Restricting
	case s.Long:
		return i == len(s.Sentences)-1 && x.Form != prose.Question && x.Form != prose.Nudge
	default:
		return x.Form != prose.Nudge && (x.Form != prose.Question || s.Only(prose.Question))
	}
}

// fit drops the lightest sentences, from the end, until a message is short
// enough. It can spare the opening, where a request says what it is about.
func fit(m prose.Message, limit int, opening bool) prose.Message {
	order := make([]int, len(m.Sentences))
	for i := range order {
		order[i] = i
	}
	weight := func(i int) int {
		if i == 0 && opening {
			return prose.General + 1
		}
		return m.Sentences[i].Weight
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(weight(j), weight(i)) })
	fitted := m
	for n := len(order) - 1; n > 0 && len(fitted.String()) > limit; n-- {
		fitted = m.Keep(func(i int) bool { return slices.Contains(order[:n], i) })
	}
	return fitted
}
