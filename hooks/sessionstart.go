package hooks

import (
	"context"
	"strings"
)

// sessionStart injects the digest after a compaction.
func (h *hook) sessionStart(ctx context.Context) (r reply, err error) {
	if h.text("source") == "compact" {
		r, err = h.afterCompaction(ctx)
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
