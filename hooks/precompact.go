package hooks

import (
	"context"
	"errors"
	"time"
)

// preCompact does the reading while the summary is yet to be written, and cuts
// a segment. It prints nothing, since its output would reach the summariser.
func (h *hook) preCompact(ctx context.Context) (reply, error) {
	path, err := h.locate()
	if err != nil || !h.writable {
		return reply{}, err
	}
	s, err := h.subject(ctx, path, h.manual)
	if errors.Is(err, errUnsure) {
		s, err = subject{path: path}, nil // reading ahead does no harm
	}
	h.warn(h.openCompaction(s))
	if err == nil {
		_, err = h.ledger(ctx, s, pace{limit: 10 * time.Second})
	}
	if h.live() {
		soon, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		h.warn(h.capturer().Cut(soon, path, h.cwd))
	}
	return reply{}, err
}
