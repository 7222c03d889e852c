package hooks

import (
	"context"
	"time"
)

// sessionStart injects the digest after a compaction, a late one on resuming
// after a missed compaction, and otherwise the briefing.
func (h *hook) sessionStart(ctx context.Context) (r reply, err error) {
	offer := h.offerLink() // first, since it records whose notes a new worktree has
	if h.live() && h.agent == "" {
		h.reconcile(ctx, h.transcript, nil, time.Second)
	}
	if !h.habits().noEarlyContext {
		r, err = h.greet(ctx)
	}
	r.message = joinLines(r.message, offer)
	if err == nil && h.live() && h.agent == "" {
		c := h.capturer()
		if h.transcript != "" {
			h.warn(c.Start(h.transcript))
		}
		r.message = joinLines(r.message, c.Notice())
		h.warn(c.StartSweep())
	}
	return r, err
}

// greet returns what the model is told at a start.
func (h *hook) greet(ctx context.Context) (r reply, err error) {
	switch {
	case h.source == "startup" || h.source == "clear":
		r = h.briefing()
	case h.habits().writesFirst:
		r, err = h.writtenDigest(ctx, r)
	case h.source == "compact":
		r, err = h.afterCompaction(ctx)
	case h.source == "resume":
		r = h.afterResume(ctx)
	}
	r.context = h.startCues(ctx, r.context)
	return r, err
}
