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
	switch h.source {
	case "compact":
		r, err = h.afterCompaction(ctx)
	case "resume":
		r = h.afterResume(ctx)
	case "startup", "clear":
		r = h.briefing()
	}
	r.context = h.startCues(ctx, r.context)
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
