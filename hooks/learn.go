package hooks

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/gate"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// learned is a proposal, with what the project's notes made of it.
type learned struct {
	digest.Proposal
	notes.Learned
	retired notes.Note // by a drop
	err     error
}

func (h *hook) lessonMode() gate.Mode { return h.mode("CARRYOVER_LESSONS", h.config().Lessons) }

// lessonsLast reports whether a lesson may outlive this session. In a headless
// one the prompts are a program's, which may pass on a stranger's text.
func (h *hook) lessonsLast(headless bool) bool {
	mode := h.lessonMode()
	return mode == gate.Always || mode != gate.Off && !headless && !h.isHeadless()
}

// verify checks a ledger's new proposals against its transcript.
func (h *hook) verify(ctx context.Context, s subject, l *digest.Ledger) []digest.Proposal {
	if !l.Unverified() || h.lessonMode() == gate.Off {
		return nil
	}
	f, err := transcript.Open(s.path)
	if err != nil {
		h.warn(err)
		return nil
	}
	defer f.Close()
	list, err := l.Verify(ctx, io.NewSectionReader(h.redactions().View(f), 0, l.Offset()))
	if !errors.Is(err, context.DeadlineExceeded) { // then the next hook does it
		h.warn(err)
	}
	return list
}

// keep makes notes of the lessons that last, and retires those that the user withdrew.
func (h *hook) keep(l *digest.Ledger, proposals []digest.Proposal) (list []learned) {
	dropped := sync.OnceValue(h.droppedItems)
	for _, p := range proposals {
		item := learned{Proposal: p}
		switch {
		case p.Refusal == "" && p.Kind != "drop" && dropped()(p.ID):
			item.err = notes.ErrDropped
		case !p.Lasting || !h.live() || !h.lessonsLast(l.Headless()) || h.home() == "":
		case p.Kind == "drop":
			item.retired, item.err = notes.Retire(h.capturer(), h.home(), p.Moment, p.Time)
		default:
			item.Learned, item.err = notes.Learn(h.capturer(), notes.Note{
				Kind: notes.Kind(p.Kind), Moment: notes.Moment(p.Moment), Quote: p.Quote, Text: p.Text,
				Project: h.home(), Session: h.session, Record: address(h.session, p.Record), Said: p.Time,
			})
		}
		expected := []error{notes.ErrDropped, notes.ErrUnknown, notes.ErrPin, notes.ErrEarlier}
		if !slices.ContainsFunc(expected, func(e error) bool { return errors.Is(item.err, e) }) {
			h.warn(item.err)
		}
		list = append(list, item)
	}
	return list
}

// address spells a record's place for `carryover show`.
func address(session, record string) string {
	const short, shortSession = 8, 13 // ids that start with a time share their first 8 digits
	if !strings.HasPrefix(record, "@") {
		record = record[:min(len(record), short)]
	}
	return session[:min(len(session), shortSession)] + ":" + record
}

// lessonMark is the file that says that a summary's lessons have been dealt with.
func (h *hook) lessonMark(s subject, after string) string {
	return h.path("lessons", s.name()+"."+store.Name(cmp.Or(after, "first")))
}

// catchUp verifies the summaries that are in the transcript, and keeps the
// lessons of any that went by without our hooks.
func (h *hook) catchUp(ctx context.Context, s subject, l *digest.Ledger) {
	for list := h.verify(ctx, s, l); len(list) > 0; {
		after, n := list[0].After, 1
		for n < len(list) && list[n].After == after {
			n++
		}
		if _, err := os.Lstat(h.lessonMark(s, after)); err != nil {
			h.keepSummaryLessons(s, l, after, true, list[:n])
		}
		list = list[n:]
	}
}

// learnFromSummary takes in the summary of the compaction that is under way.
func (h *hook) learnFromSummary(ctx context.Context, s subject, l *digest.Ledger, summary string) {
	if h.lessonMode() == gate.Off {
		if h.live() { // a sweep does not have this session's variables
			h.claim(h.lessonMark(s, l.Boundary()))
		}
		return
	}
	if summary == "" {
		return
	}
	soon, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	l.ProposeSummary(summary)
	if list := h.verify(soon, s, l); !l.Unverified() {
		h.keepSummaryLessons(s, l, l.Boundary(), digest.HasKeep(summary), list)
	}
}

func (h *hook) keepSummaryLessons(s subject, l *digest.Ledger, after string, answered bool, proposals []digest.Proposal) {
	if !h.live() {
		return
	}
	list := h.keep(l, proposals)
	first, err := h.Store.Claim(h.lessonMark(s, after))
	if h.warn(err); !first {
		return
	}
	entry := journal.Entry{Kind: journal.Lessons, Agent: s.agent, After: after, Answered: answered, Items: len(keptOf(list))}
	for _, item := range list {
		if item.Refusal != "" {
			entry.Refused++
		}
	}
	h.record(entry)
	h.learned = append(h.learned, list...)
}

// learnFrom verifies and keeps the lessons in a reply to our own question.
func (h *hook) learnFrom(ctx context.Context, s subject, text string) ([]learned, error) {
	if !strings.Contains(text, "|") || h.lessonMode() == gate.Off {
		return nil, nil
	}
	l, err := h.ledger(ctx, s, pace{limit: 1500 * time.Millisecond})
	if err != nil || l.Propose(text) == 0 {
		return nil, err
	}
	list := h.keep(l, h.verify(ctx, s, l))
	h.saveLedger(s, l) // for those that bind this session
	h.learned = append(h.learned, list...)
	return list, nil
}

func keptOf(list []learned) (kept []notes.Note) {
	for _, item := range list {
		if item.New {
			kept = append(kept, item.Note)
		}
	}
	return kept
}

// keptLines tells the person what has been kept, and what else this hook learned.
func (h *hook) keptLines(kept []notes.Note, noun string) (text string) {
	var named []string
	for _, n := range kept {
		named = append(named, n.ID+` "`+notes.Fit(cmp.Or(n.Text, n.Quote), 80)+`"`)
	}
	if len(kept) > 0 {
		text = "carryover kept " + wording.Count(len(kept), noun) + ": " + strings.Join(named, ", ") + ". `carryover drop ID` removes one."
	}
	for _, item := range h.learned {
		if item.retired.ID != "" && item.err == nil {
			text = joinLines(text, "carryover retired the lesson "+item.retired.ID+`, since you said "`+notes.Fit(item.Quote, 80)+`".`)
		}
		if item.Twice {
			text = joinLines(text, item.HoldOffer(cmp.Or(h.program(), "carryover")))
		}
	}
	return text
}

// CatchUp keeps the lessons of summaries that went by without our hooks. A sweep
// says which sessions have some.
func CatchUp(ctx context.Context, env Env) error {
	due, err := journal.LessonsDue(env.Store)
	for _, d := range due {
		h := newHook(env, payload{event: "sweep", session: d.Session, transcript: d.Transcript, cwd: d.Project})
		if h.live() {
			if _, readErr := h.ledger(ctx, subject{d.Agent, d.Transcript}, pace{limit: time.Hour}); !errors.Is(readErr, os.ErrNotExist) {
				err = errors.Join(err, readErr)
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = errors.Join(err, d.Done())
	}
	return err
}
