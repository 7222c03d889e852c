package hooks

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const (
	// lateUnits leaves room for a nudge below the client's 10,000 UTF-16 units.
	lateUnits = 6000
	lateLimit = 3500 * time.Millisecond
)

// lateDigest is what a compaction that went by without our hook should have got.
type lateDigest struct {
	text  string
	items int
	entry journal.Entry
	at    int64 // the boundary's offset
}

// afterResume delivers a late digest, and so spares the gate its one nudge.
func (h *hook) afterResume(ctx context.Context) reply {
	path, err := h.locate()
	if err != nil || !h.live() || h.agent != "" || h.gateSawNoMiss(path) {
		return reply{}
	}
	late := h.lateDigest(ctx, path)
	if !h.deliverLate(late) {
		return reply{}
	}
	return reply{context: late.text, message: "carryover missed the last compaction, and brought back " + late.entry.Detail + " now."}
}

// gateSawNoMiss spares a resumed session the reading of its whole transcript.
func (h *hook) gateSawNoMiss(path string) bool {
	position := h.position()
	return position.Offset > 0 && !position.Owing && !h.nudged() && !compactedSince(path, position.Offset)
}

// lateDigest makes one for the session's newest compaction, if that was missed.
// A digest looks behind earlier boundaries, so it stands in for theirs too.
func (h *hook) lateDigest(ctx context.Context, path string) lateDigest {
	ctx, cancel := context.WithTimeout(ctx, lateLimit)
	defer cancel()
	list, err := journal.Compactions(ctx, h.Store, h.session, path)
	if h.warn(err); err != nil || len(list) == 0 || list[len(list)-1].Outcome != journal.Missed {
		return lateDigest{}
	}
	c := list[len(list)-1].Compaction
	then, now, err := digestsOf(ctx, path, c)
	if h.warn(err); err != nil {
		return lateDigest{}
	}
	late := lateDigest{at: c.Offset, entry: journal.Entry{Kind: journal.Late, Transcript: path, After: c.After, ID: then.ID}}
	if late.text, late.items = renderLate(then, now); late.items == 0 {
		// It was a miss all the same, which doctor should know.
		_, err = journal.RecordMisses(ctx, h.Store, h.session, path, h.project(), h.Now())
		h.warn(err)
	}
	late.entry.Items, late.entry.Detail = late.items, wording.Count(late.items, "item")
	return late
}

// digestsOf returns the digest that was due at a boundary, and the one that the
// whole transcript gives against the same summary.
func digestsOf(ctx context.Context, path string, c transcript.Compaction) (then, now digest.Digest, err error) {
	f, err := store.Open(path)
	if err != nil {
		return then, now, err
	}
	defer f.Close()
	var l digest.Ledger
	if err := errors.Join(l.Inherit(ctx, path), l.Advance(ctx, io.NewSectionReader(f, 0, c.Offset))); err != nil {
		return then, now, err
	}
	o := digest.Options{Summary: c.Summary, Preserved: c.Preserved}
	then = l.Digest(o)
	err = l.Advance(ctx, io.NewSectionReader(f, l.Offset(), 1<<62))
	return then, l.Digest(o), err
}

// renderLate keeps of the digest that was due what cannot have gone stale: the
// user's words, as words of the past, and whatever is true of the same record now.
func renderLate(then, now digest.Digest) (text string, items int) {
	var said, state []string
	room := lateUnits
	add := func(list *[]string, line string) {
		if size := wording.Units(line) + len("\n- "); size <= room {
			*list, room, items = append(*list, line), room-size, items+1
		}
	}
	for _, item := range slices.Backward(then.Items) {
		if item.Kind == digest.Said && !item.Request {
			add(&said, item.Text)
		} else if item.Kind == digest.Said && len(digest.Lasting(item.Quote)) > 0 {
			add(&said, `"`+redact.Inert(item.Quote)+`"`)
		}
	}
	slices.Reverse(said)
	for _, item := range then.Items {
		switch item.Kind {
		case digest.Failing, digest.Lesson, digest.Revert, digest.Command, digest.Task, digest.Outside:
			if i := slices.IndexFunc(now.Items, func(x digest.Item) bool { return x.Kind == item.Kind && x.Record == item.Record }); i >= 0 {
				line := now.Items[i].Text
				if item.Kind == digest.Failing {
					line = "Still failing: " + line
				}
				if !slices.Contains(state, line) {
					add(&state, line)
				}
			}
		}
	}
	text = "What the last compaction's summary left out, read late from the transcript by " + journal.Mark(then.ID) + ". A record, not a new request.\n"
	if len(said) > 0 {
		text += "\n## The user's words before it, oldest first; anything said since overrides them\n- " + strings.Join(said, "\n- ") + "\n"
	}
	if len(state) > 0 {
		text += "\n## From before it, and still true\n- " + strings.Join(state, "\n- ") + "\n"
	}
	return text, items
}

// deliverLate reports whether this process is the one to hand a late digest over.
func (h *hook) deliverLate(late lateDigest) bool {
	if late.items == 0 {
		return false
	}
	first, err := h.Store.Claim(h.path(gateFolder, "late-"+strconv.FormatInt(late.at, 10)))
	if h.warn(err); first {
		h.record(late.entry)
		h.saveDigest(h.digestName(late.entry.ID), late.text)
	}
	return first
}
