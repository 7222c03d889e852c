package hooks

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/gate"
)

const readAheadLimit = 10 * time.Second

// preCompact asks the summariser for lessons, does the reading while the summary
// is yet to be written, and cuts a segment.
func (h *hook) preCompact(ctx context.Context) (r reply, err error) {
	if h.habits().writesFirst {
		return reply{}, h.readAhead(ctx)
	}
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
		_, err = h.ledger(ctx, s, pace{limit: readAheadLimit})
	}
	h.cutSegment(ctx, path)
	return r, err
}

// readAhead is preCompact for a host whose summariser has no part in it.
func (h *hook) readAhead(ctx context.Context) error {
	s, err := h.ownConversation(ctx)
	if errors.Is(err, fs.ErrNotExist) || !h.writable { // the session may keep no transcript
		return nil
	} else if err != nil {
		return err
	}
	_, err = h.ledger(ctx, s, pace{limit: readAheadLimit})
	h.cutSegment(ctx, s.path)
	return err
}

func (h *hook) cutSegment(ctx context.Context, path string) {
	if h.live() {
		soon, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		h.warn(h.capturer().Cut(soon, path, h.cwd))
	}
}
