package digest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
)

const (
	littleSuggests = "little suggests that it still binds"
	// few is how many messages there can be for doubt about each to be cheap.
	few = 6
)

// isHopeless spares a message that couldBind would refuse, whichever of its
// sentences the summary has, the comparison with the summary.
func (b *builder) isHopeless(s ledger.Said, c choice) bool {
	return !c.request && c.score < binding && s.Turn < b.Now.Turn && len(b.Said) > few &&
		(!s.Whole() || !s.Foreign && !slices.ContainsFunc(s.Sentences, func(x prose.Sentence) bool { return !x.Passing && x.Form != prose.Question }))
}

// ration admits messages by their evidence, and among equals the newer first.
func (b *builder) ration(choices []choice) {
	var order []int
	for i, c := range slices.Backward(choices) {
		// What was said since the request is part of it.
		live := b.Said[i].Turn == b.Now.Turn && i >= len(choices)-liveLines
		if c.objection == "" && len(c.quote.Sentences) == 0 {
			choices[i].objection = "nothing in it outlasts its turn"
		} else if c.objection == "" && !c.request && !live {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(choices[j].score, choices[i].score) })
	spare, size := 0, 0
	for _, i := range order {
		c := &choices[i]
		switch {
		case c.score >= prose.General:
			c.objection = when(size > generalBytes, noRoom)
		case c.score >= binding:
			c.objection = when(size > bindingBytes, noRoom)
		default:
			c.objection = when(spare >= spareLines || !b.couldBind(b.Said[i], *c), littleSuggests)
			if c.objection == "" && b.isRestated(i, choices) {
				c.objection = "another line shows it"
			}
		}
		if c.objection == "" {
			size += len(c.quote.String())
			if c.score < binding {
				spare++
			}
		}
	}
}

// isRestated reports whether a later message that binds makes the same point.
func (b *builder) isRestated(i int, choices []choice) bool {
	topics := b.Said[i].Topics
	for j := i + 1; j < len(choices); j++ {
		if choices[j].objection == "" && choices[j].score >= binding && len(topics) >= 4 && topics.Shares(b.Said[j].Topics, (len(topics)+1)/2) {
			return true
		}
	}
	return false
}

// couldBind reports whether a message without enough evidence has at least the
// shape of a rule, which is short and holds at any time. When little has been
// said, doubt is cheap, and less will do.
func (b *builder) couldBind(s ledger.Said, c choice) bool {
	const short = 120
	timeless := !slices.ContainsFunc(c.quote.Sentences, func(x prose.Sentence) bool { return x.Passing || x.Form == prose.Question })
	if words := strings.Fields(s.String()); len(words) > 2 && len(slices.Compact(words)) == 1 {
		return false // "faster faster faster" urged something on
	}
	if s.Foreign && s.Weight() == 0 && strings.ContainsFunc(c.quote.String(), unicode.IsDigit) && b.summary.translates(c.quote.String()) {
		return false
	}
	if s.Foreign { // whose wording we cannot weigh
		return s.Whole() && !s.Long || len(b.Said) <= few
	}
	if len(b.Said) <= few {
		return !s.Only(prose.Question)
	}
	// Among many messages, one that only remarks on "the" thing in hand is rarely a rule.
	remark := c.score <= 0 && len(b.Said) > 3*few && (len(s.Topics) < 2 || prose.Remarks(c.quote.String()))
	ending := s.Long && len(c.quote.String()) <= short/2 && (b.summary.quotes(s.Sentences[0].Text) || b.summary.abridges(s.Sentences[0].Text))
	return timeless && !remark && len(c.quote.String()) <= short && s.Whole() && (c.quote.Whole() || ending)
}

// keepAmendments shows, below each rule, the last word on its subject, even if
// the summary has that word.
func (b *builder) keepAmendments(choices []choice) {
	for i, rule := range b.Said {
		if choices[i].objection != "" || choices[i].request || choices[i].score < binding && rule.Weight() < prose.Restricting {
			continue
		}
		for j := len(b.Said) - 1; j > i; j-- {
			if later := &b.Said[j]; amends(later, &b.Said[i], j-i) {
				if choices[j].objection != "" {
					choices[j] = choice{quote: later.Message, request: choices[j].request, evidence: evidence{signs: []string{"it may change an earlier rule"}}}
				}
				choices[j].score = max(choices[j].score, choices[i].score)
				break
			}
		}
	}
}

// amends reports whether a later message may change what an earlier one ruled.
// Showing the rule without it would be showing a falsehood.
func amends(later, rule *ledger.Said, distance int) bool {
	if later.Long || later.Only(prose.Question) {
		return false
	}
	if !later.Retracts && !later.Retools && !later.Lifts && !rule.Topics.Shares(later.Topics, len(rule.Topics)/2) {
		return false // as nearly all do, sooner
	}
	shared := rule.Topics.Shared(later.Topics)
	share := float64(shared) / float64(max(len(rule.Topics), 1))
	// A retraction need not name what it retracts, nor a change of tool the old tool.
	if later.Retracts && (distance <= 3 || shared > 0) || later.Retools && rule.Uses {
		return true
	}
	return shared >= 2 && share >= 0.6 || (share >= 0.25 || shared >= 3) && later.Lifts
}
