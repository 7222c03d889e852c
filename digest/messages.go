package digest

import (
	"slices"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/transcript"
)

// The sizes of a quotation, in bytes.
const (
	maxRequest = 600
	maxMessage = 280
	// minMessage is the least that says something without the reply before it.
	minMessage = 10
)

// messages offers what the user said, and a subagent's task. Nothing here reads
// the wording: what a message is follows from its place in the conversation.
func (b *builder) messages() {
	request := -1
	for i, s := range b.Said {
		if s.Place == transcript.Prompt || s.Place == transcript.Command || s.Place == transcript.MidTurn {
			request = i
		}
	}
	first, later, nextQuoted := len(b.candidates), map[string]bool{}, false
	for i, s := range slices.Backward(b.Said) {
		c, direct := b.message(s, i == request, nextQuoted)
		flat := prose.Flat(s.Text)
		key := prose.Flat(s.About) + "\x00" + flat
		// An answer as short as "yes" is in any summary, so its question must be too.
		quoted := b.summary.quotes(c.Quote) && (len(flat) >= minMessage || b.summary.quotes(s.About))
		b.offer(c, key,
			b.present(s.Origin),
			saidAgain.when(later[key]),
			tooShort.when(len(flat) < minMessage && s.Place != transcript.Answer && s.Place != transcript.Rejection),
			inSummary.when(quoted),
			offered.when(!direct && !b.Handoff && (s.Offered || b.answered && !s.Passed)))
		later[key], nextQuoted = true, quoted
	}
	slices.Reverse(b.candidates[first:])
}

// message words one. direct says that it is shown whether or not a summariser chose lessons.
// With nextQuoted it points to the summary, lest it seem the last word on its subject.
func (b *builder) message(s ledger.Said, latest, nextQuoted bool) (c Candidate, direct bool) {
	c = Candidate{Item: Item{Kind: Said, Record: s.Record(), Quote: ledger.Ends(s.Text, maxMessage)}, rank: rankDirect}
	label := ""
	switch {
	case s.Place == transcript.Task && s.Turn <= 1:
		c.Kind, c.Quote, c.rank = Assignment, s.Text, rankRequest
	case s.Place == transcript.Task:
		c.Kind, label = Assignment, "Later: "
	case latest:
		c.Request, c.Quote, c.rank, label = true, ledger.Ends(s.Text, maxRequest), rankRequest, "Latest: "
	case s.Place == transcript.Rejection:
		label = "On rejecting " + code(s.About) + ": "
	case s.Place == transcript.Answer:
		label = `To the agent's question "` + s.About + `": `
	case s.Place == transcript.Approval:
		c.rank, label = rankMessage, "On allowing "+code(s.About)+": "
	default:
		c.rank = rankMessage
	}
	if s.Place == transcript.Command {
		label += "With " + s.About + ": "
	}
	c.Text = label + `"` + c.Quote + `"`
	if age := b.Now.Turn - s.Turn; age > 0 && c.Kind == Said {
		if c.Text += " (" + count(age, "prompt") + " ago"; nextQuoted {
			c.Text += "; what the user said next is in the summary"
		}
		c.Text += ")"
	}
	return c, c.rank != rankMessage
}
