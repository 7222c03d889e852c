package hooks

import (
	"context"
	"errors"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/gate"
)

// preCompact asks the summariser for lessons, does the reading while the summary
// is yet to be written, and cuts a segment.
func (h *hook) preCompact(ctx context.Context) (r reply, err error) {
	if h.lessonMode() != gate.Off {
		r.request = digest.LessonRequest
	}
	path, err := h.locate()
	if err != nil || !h.writable {
		return r, err
	}
	s, err := h.subject(ctx, path, h.manual)
	if errors.Is(err, errUnsure) {
		s, err = subject{path: path}, nil // reading ahead does no harm
	}
	// At /compact any output makes the host discard a summary that it has prepared.
	if h.manual && digest.HasKeep(h.waitingSummary(s)) {
		r.request = ""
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
	return r, err
}
