package digest

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/internal/lesson"
	"github.com/carryover/carryover/transcript"
)

// The words in which a model is asked for lessons. They may change with any release.
const (
	// LessonRequest is for a summariser.
	LessonRequest = lesson.Request
	// LessonForm says how one line is written.
	LessonForm = lesson.Form
)

const (
	maxLessons = 96
	// proofReach is how far above its line a quote is looked for, in bytes.
	proofReach = 32 << 20
)

// Proposal is a lesson that a model proposed, and what the verifier made of it.
// Its texts are masked.
type Proposal struct {
	ID     string // of its item in a digest
	Kind   string // rule, trap or drop
	Moment string // of a drop, the id that it names
	Quote  string
	Text   string    // the model's own wording
	Record string    // where the quote stands: a uuid, or "@" and an offset
	Time   time.Time // of that record
	// Refusal says why it was refused, and is empty if it is proven.
	Refusal string
	// Lasting says that it is proven, and may bind later sessions too.
	Lasting bool
	// After names its compaction by the uuid of the boundary before.
	After string
}

// proposal is a line as the ledger holds it.
type proposal struct {
	lesson.Proposal
	After     string
	Summary   int  // counts the summaries up to its own; 0 if it is from a reply
	Settled   bool // Verify has returned it
	Withdrawn bool // the user's later words took it back
}

func (p proposal) proven() bool  { return p.Verdict == lesson.Proven }
func (p proposal) lasting() bool { return p.proven() && p.Moment != lesson.Session && !p.Pasted }

// id goes by the quote alone, so that a lesson which was dropped stays away under another moment.
func (p proposal) id() string { return itemID(Lesson, strings.TrimRight(lesson.Bare(p.Quote), ".。")) }

func (p proposal) public() Proposal {
	out := Proposal{ID: p.id(), Kind: string(p.Kind), Moment: p.Moment, Quote: p.Quote, Text: p.Text, Record: p.Record, Time: p.Time, Lasting: p.lasting(), After: p.After}
	if !p.proven() {
		out.Refusal = p.Verdict.String()
	}
	return out
}

// lessons is a conversation's proposals, in order.
type lessons struct {
	List      []proposal
	Summaries int
}

// addSummary takes in a summary whose boundary is at an offset.
func (l *Ledger) addSummary(summary string, before int64) {
	list, answered := lesson.InSummary(summary)
	l.lessons.Summaries++
	l.facts.CloseWindow(answered)
	// Refusals matter only beside their own summary.
	l.lessons.List = slices.DeleteFunc(l.lessons.List, func(p proposal) bool { return p.Verdict > lesson.Proven && p.Settled })
	l.add(list, before, l.lessons.Summaries)
}

func (l *Ledger) add(list []lesson.Proposal, before int64, summary int) {
	all := l.lessons.List
	for _, p := range list {
		p.Before = before
		all = append(all, proposal{Proposal: p, After: l.facts.Boundary, Summary: summary})
	}
	// Those that are notes by now go first.
	for len(all) > maxLessons {
		i := max(0, slices.IndexFunc(all, proposal.lasting))
		all = slices.Delete(all, i, i+1)
	}
	l.lessons.List = all
}

// HasKeep reports whether a summary answers the LessonRequest, even with no lesson.
func HasKeep(summary string) bool {
	_, answered := lesson.InSummary(summary)
	return answered
}

// ProposeSummary takes in the lessons of a summary that the host has not yet
// written to the transcript. The ledger will meet that summary again, so do not
// save it afterwards.
func (l *Ledger) ProposeSummary(summary string) {
	if l.facts.ClosingSummary == "" { // or else it is on disk already
		l.addSummary(summary, l.Offset())
	}
}

// Propose takes in the lessons in a reply to our own question, and counts them.
func (l *Ledger) Propose(reply string) int {
	list := lesson.InReply(reply)
	l.add(list, l.Offset(), 0)
	return len(list)
}

// Unverified reports whether there are proposals that Verify has not returned.
func (l *Ledger) Unverified() bool {
	return slices.ContainsFunc(l.lessons.List, func(p proposal) bool { return !p.Settled })
}

// Verify checks the proposals that are new against the transcript, and returns
// them. r is the transcript from its start, and is not read if there are none.
func (l *Ledger) Verify(ctx context.Context, r io.Reader) ([]Proposal, error) {
	var open []*lesson.Proposal
	for i := range l.lessons.List {
		if p := &l.lessons.List[i]; p.Verdict == lesson.Unchecked {
			open = append(open, &p.Proposal)
		}
	}
	if len(open) > 0 {
		v, from := lesson.NewVerifier(open), max(0, open[0].Before-proofReach)
		if from == 0 && l.parent.Path != "" {
			l.searchParent(ctx, v)
		}
		if err := search(ctx, r, from, open[len(open)-1].Before, v.Visit); err != nil {
			return nil, err
		}
		v.Finish(from == 0 && l.parent.Path == "" && !l.facts.Delegated)
	}
	return l.lessons.settle(), nil
}

// searchParent shows the verifier what a fork's parent held up to the fork.
func (l *Ledger) searchParent(ctx context.Context, v *lesson.Verifier) {
	if f, err := transcript.Open(l.parent.Path); err == nil {
		defer f.Close()
		_ = search(ctx, io.NewSectionReader(f, 0, l.parent.Size), max(0, l.parent.Size-proofReach), l.parent.Size, func(r *transcript.Record) { // what is not read proves nothing
			r.Offset -= l.parent.Size
			v.Visit(r)
		})
	}
}

func search(ctx context.Context, r io.Reader, from, to int64, visit func(*transcript.Record)) (err error) {
	if seeker, ok := r.(io.Seeker); ok {
		_, err = seeker.Seek(from, io.SeekStart)
	} else {
		_, err = io.CopyN(io.Discard, r, from)
	}
	c := transcript.Cursor{Terse: true}
	if from > 0 {
		c.Jump(from)
	}
	return errors.Join(err, c.Advance(ctx, io.LimitReader(r, to-from), visit))
}

// settle returns the proposals that it has not returned before, and applies
// them: a repeated lesson stays one, and a drop withdraws the lesson that it names.
func (s *lessons) settle() (fresh []Proposal) {
	var list []proposal
	for _, p := range s.List {
		if p.Settled {
			list = append(list, p)
			continue
		}
		p.Settled = true
		// A summary may repeat a line whose proof has moved out of reach.
		old := slices.IndexFunc(list, func(x proposal) bool { return x.proven() && x.Kind == p.Kind && x.Moment == p.Moment && p.repeats(x) })
		if old >= 0 && !p.proven() && p.Summary > 0 {
			continue
		}
		if old < 0 {
			list = append(list, p)
		}
		if fresh = append(fresh, p.public()); p.Kind == lesson.Drop && p.proven() {
			for i := range list {
				list[i].Withdrawn = list[i].Withdrawn || list[i].id() == p.Moment && list[i].Offset < p.Offset
			}
		}
	}
	s.List = list
	return fresh
}

func (p proposal) repeats(old proposal) bool {
	return p.Same(old.Proposal) || !p.proven() && p.Quote != "" && strings.Contains(lesson.Bare(old.Quote), lesson.Bare(p.Quote))
}
