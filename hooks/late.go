package hooks

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/journal"
)

const lateLimit = 3500 * time.Millisecond

// lateDigest is what a compaction that went by without our hook should have got.
type lateDigest struct {
	text  string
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
	g := h.gate(path)
	return g.SawNoMiss() && !compactedSince(path, g.Offset())
}

// lateDigest makes one for the session's newest compaction, if that was missed.
// A digest looks behind earlier boundaries, so it stands in for theirs too.
func (h *hook) lateDigest(ctx context.Context, path string) lateDigest {
	if h.habits().writesFirst { // its next prompt or call brings the digest
		return lateDigest{}
	}
	ctx, cancel := context.WithTimeout(ctx, lateLimit)
	defer cancel()
	list, err := journal.Compactions(ctx, h.Store, h.session, path)
	if h.warn(err); err != nil || len(list) == 0 || list[len(list)-1].Outcome != journal.Missed {
		return lateDigest{}
	}
	c := list[len(list)-1].Compaction
	s := subject{path: path}
	l, err := h.ledger(ctx, s, pace{limit: lateLimit})
	if h.warn(err); err != nil {
		return lateDigest{}
	}
	const nudgeRoom = 3000
	fits := func(text string) bool { return h.protocol().fits(text + strings.Repeat(" ", nudgeRoom)) }
	d := h.digest(ctx, s, l, digest.Options{Summary: c.Summary, Late: true, Fits: fits})
	if d.Text == "" {
		// It was a miss all the same, which doctor should know.
		_, err = journal.RecordMisses(ctx, h.Store, h.session, path, h.project(), h.Now())
		h.warn(err)
	}
	entry := journal.Entry{Kind: journal.Late, Transcript: path, After: c.After, ID: d.ID, Items: len(d.Items), Detail: contents(d)}
	return lateDigest{d.Text, entry, c.Offset}
}

// deliverLate reports whether this process is the one to hand a late digest over.
func (h *hook) deliverLate(late lateDigest) bool {
	if late.text == "" {
		return false
	}
	first, err := h.Store.Claim(h.path("gate", "late-"+strconv.FormatInt(late.at, 10)))
	if h.warn(err); first {
		h.record(late.entry)
		h.saveDigest(h.digestName(late.entry.ID), late.text)
	}
	return first
}
