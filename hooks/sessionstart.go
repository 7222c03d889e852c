package hooks

import (
	"context"
	"strings"
	"time"
)

// sessionStart injects the digest after a compaction, a late one on resuming
// after a missed compaction, and otherwise the briefing.
func (h *hook) sessionStart(ctx context.Context) (r reply, err error) {
	if h.live() && h.agent == "" {
		h.reconcile(ctx, h.transcript, nil, time.Second)
	}
	if !h.habits().noEarlyContext {
		r, err = h.greet(ctx)
	}
	if err == nil && h.live() && h.agent == "" {
		c := h.capturer()
		if h.transcript != "" {
			h.warn(c.Start(h.transcript))
		}
		r.message = strings.TrimSpace(r.message + "\n" + c.Notice())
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
