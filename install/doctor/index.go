package doctor

import (
	"context"
	"errors"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/transcript/store"
)

// checkIndex never fails: the index is a cache, so nothing is lost with it.
func (e *exam) checkIndex(ctx context.Context) {
	switch status, err := recall.Check(ctx, e.Store); {
	case errors.Is(err, store.ErrNewer):
		e.warn("upgrade carryover", "Recall cannot use the index: %v.", err)
	case errors.Is(err, recall.ErrDamaged):
		e.warn("run `carryover recall --rebuild`", "%v.", err)
	case err != nil:
		e.warn("run `carryover recall --rebuild`", "The index cannot be read: %v.", err)
	case status.Sessions == 0:
	case status.Missing > 0:
		e.ok("Sessions indexed: %d of %d. The next sweep or search adds the rest.", status.Sessions-status.Missing, status.Sessions)
	default:
		e.ok("Sessions indexed: %d. Every page is intact.", status.Sessions)
	}
}
