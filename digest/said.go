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
			if c.objection = when(b.isHopeless(s, *c), littleSuggests); c.objection == "" {
				c.quote, c.objection = b.unsaid(s, *c)
			}
		}
	}
	b.ration(choices)
	b.keepAmendments(choices)
	for i, s := range b.Said {
		if objection := choices[i].objection; objection == "" || objection == noRoom || b.Explain {
			b.offer(b.saidCandidate(s, choices[i]), s.Origin, objection)
		}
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

func (b *builder) saidCandidate(s ledger.Said, c choice) Candidate {
	if c.objection != "" {
		c.quote = fit(s.Message, quoteBytes, false)
	}
	quote := c.quote.String()
	item := Item{Kind: Said, Quote: quote, Request: c.request, Text: b.introduce(s, c.request) + `"` + quote + `"`}
	// Without its age, finished business would read as work to do.
	switch turns := b.Now.Turn - s.Turn; {
	case s.Times > 1:
		item.Text += " (said " + count(s.Times, "time") + ")"
	case turns > 1 && !c.request && s.Place != transcript.Task:
		item.Text += " (" + count(turns, "prompt") + " ago)"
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
	case s.Asked != "" && leans(s):
		intro = `after the agent asked "` + s.Asked + `"`
	case s.Told != "" && leans(s) && !request && s.Weight() < prose.General:
		intro = `after the agent said "` + s.Told + `"`
	}
	switch {
	case request && b.Stopped:
		return strings.TrimSuffix("Latest request (the user has stopped the agent since), "+intro, ", ") + ": "
	case request && s.Turn == b.Now.Turn && !b.Resting:
		return strings.TrimSuffix("Current request, "+intro, ", ") + ": "
	case request && s.Turn < b.Now.Turn:
		return strings.TrimSuffix("Latest full request ("+count(b.Now.Turn-s.Turn, "prompt")+" ago), "+intro, ", ") + ": "
	case request:
		return strings.TrimSuffix("Latest request (the agent has replied since), "+intro, ", ") + ": "
	case intro != "":
		return strings.ToUpper(intro[:1]) + intro[1:] + ": "
	}
	return ""
}

// leans reports whether a message is an answer, or has an "it", that means
// something only beside the reply before it.
func leans(s ledger.Said) bool {
	points := func(x prose.Sentence) bool {
		return x.Weight < prose.General && (x.Passing || len(s.Topics) <= 2 && prose.Mentions(x.Text, "it|that"))
	}
	return len(s.Topics) <= 1 || len(s.Topics) <= ledger.TerseTopics && (slices.ContainsFunc(s.Sentences, points) || len(s.Sentences) > 0 && prose.Picks(s.Sentences[0].Text))
}
