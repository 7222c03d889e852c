package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/transcript"
)

// How much of the person's words a digest shows. Messages without enough
// evidence get a number of spare lines.
const (
	spareLines      = 10
	liveLines       = 4    // of what was said since the request
	bindingBytes    = 2400 // and general wording may go on to generalBytes
	generalBytes    = 5000
	quoteBytes      = 420
	requestBytes    = 700
	assignmentBytes = 1500
)

// choice is what is to become of one message.
type choice struct {
	evidence
	quote     prose.Message
	objection string
	request   bool
}

func (b *builder) words() {
	choices := make([]choice, len(b.Said))
	request := b.request()
	for i, s := range b.Said {
		c := &choices[i]
		c.request = i == request || s.Place == transcript.Task && s.Turn <= 1
		if c.objection = cmp.Or(b.finished(s), b.preserved(s.Origin)); c.objection == "" || c.request && s.Only(prose.Errand, prose.Order) && !isPublishing(s.String()) {
			c.evidence = b.evidenceFor(i)
			c.quote, c.objection = b.unsaid(s, *c)
		}
	}
	b.ration(choices)
	b.keepAmendments(choices)
	for i, s := range b.Said {
		b.offer(b.saidCandidate(s, choices[i]), s.Origin, choices[i].objection)
	}
}

// request returns the index of the message that set the present work going.
func (b *builder) request() int {
	const steering = 3 // after more messages than this, the turn is about something else
	for i, s := range slices.Backward(b.Said) {
		if i < len(b.Said)-1-steering || s.Turn < b.Now.Turn-1 && s.Place != transcript.Task && s.Window < b.Now.Window {
			break
		}
		if s.Place == transcript.Prompt || s.Place == transcript.Command || s.Place == transcript.Task {
			return i
		}
	}
	return -1
}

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
			known[i] = b.summary.quotes(x.Text) || b.summary.abridges(x.Text)
		case c.request:
			known[i] = b.summary.touches(x.Text) || retold && (x.Passing || x.Form != prose.Statement && x.Form != prose.Order || i < len(s.Sentences)-1)
		default:
			known[i] = b.summary.retells(x.Text) || b.summary.abridges(x.Text) || x.Passing && b.summary.touches(x.Text)
		}
		// "Use that, then" says nothing without the sentence before it.
		known[i] = known[i] || !c.request && i > 0 && known[i-1] && x.Weight < prose.General && x.Passing && carries(s, i-1)
		news = news || !known[i] && (c.request && x.Form != prose.Nudge || carries(s, i))
	}
	if s.Place == transcript.Answer && !news {
		news = !b.summary.touches(s.About)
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
		return c.request || carries(s, i) || !s.Long && !invitesWork(x, i)
	}), limit), ""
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

// fit drops the lightest sentences, from the end, until a message is short enough.
func fit(m prose.Message, limit int) prose.Message {
	for len(m.Sentences) > 1 && len(m.String()) > limit {
		lightest := len(m.Sentences) - 1
		for i, s := range slices.Backward(m.Sentences) {
			if s.Weight < m.Sentences[lightest].Weight {
				lightest = i
			}
		}
		m = m.Keep(func(i int) bool { return i != lightest })
	}
	return m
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
			c.objection = when(spare >= spareLines || !b.couldBind(b.Said[i], *c), "little suggests that it still binds")
		}
		if c.objection == "" {
			size += len(c.quote.String())
			if c.score < binding {
				spare++
			}
		}
	}
}

// couldBind reports whether a message without enough evidence has at least the
// shape of a rule, which is short and holds at any time. When little has been
// said, doubt is cheap, and less will do.
func (b *builder) couldBind(s ledger.Said, c choice) bool {
	const short, few = 120, 6
	timeless := !slices.ContainsFunc(c.quote.Sentences, func(x prose.Sentence) bool { return x.Passing || x.Form == prose.Question })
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
		if choices[i].objection != "" || choices[i].score < binding {
			continue
		}
		for j := len(b.Said) - 1; j > i; j-- {
			if later := b.Said[j]; amends(later, rule) {
				if choices[j].objection != "" {
					choices[j] = choice{quote: later.Message, request: choices[j].request, evidence: evidence{signs: []string{"it may change an earlier rule"}}}
				}
				choices[j].score = max(choices[j].score, choices[i].score)
				break
			}
		}
	}
}

func (b *builder) saidCandidate(s ledger.Said, c choice) Candidate {
	if c.objection != "" {
		c.quote = fit(s.Message, quoteBytes)
	}
	quote := c.quote.String()
	item := Item{Kind: Said, Quote: quote, Request: c.request, Text: b.introduce(s, c.request) + `"` + quote + `"`}
	if s.Times > 1 {
		item.Text += " (said " + count(s.Times, "time") + ")"
	}
	if !c.quote.Whole() {
		item.Text += b.address(s.Origin)
	}
	if s.Place == transcript.Task {
		item.Kind, item.Quote = Assignment, ""
	}
	if c.request {
		return Candidate{Item: item, Reason: "the latest request", priority: priorityRequest}
	}
	return Candidate{Item: item, Reason: c.String(), priority: prioritySaid + max(c.score, 0)}
}

func (b *builder) introduce(s ledger.Said, request bool) string {
	var intro string
	switch {
	case s.Place == transcript.Task:
		return ""
	case s.Place == transcript.Answer:
		return `Asked "` + s.About + `": `
	case s.Place == transcript.Command:
		intro = "with " + s.About
	case s.About != "":
		intro = "on rejecting " + s.About
	case s.Asked != "" && len(s.Topics) <= 8 && slices.ContainsFunc(s.Sentences, func(x prose.Sentence) bool { return x.Passing && x.Weight < prose.General }):
		intro = `after the agent asked "` + s.Asked + `"` // to which its "it" refers
	}
	switch {
	case request && s.Turn == b.Now.Turn && !b.Resting:
		return strings.TrimSuffix("Current request, "+intro, ", ") + ": "
	case request && s.Turn < b.Now.Turn:
		return strings.TrimSuffix("Latest request in words (only short prompts have followed), "+intro, ", ") + ": "
	case request:
		return strings.TrimSuffix("Latest request (the agent has replied since), "+intro, ", ") + ": "
	case intro != "":
		return strings.ToUpper(intro[:1]) + intro[1:] + ": "
	}
	return ""
}
