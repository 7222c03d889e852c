package main

import (
	"context"
	"errors"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/notes"
)

// derived is something that is made from sessions and lies outside their
// archive and their store.SessionDir, and so has to follow them.
type derived struct {
	// refresh runs after every sweep and every capture by the watcher. It also
	// drops what rests on a session that has left the archive: a bound or a
	// merged store can take one away without a call of erase. progress may be
	// called as work goes on.
	refresh func(ctx context.Context, c capture.Capturer, progress func(label string, done, total int64)) error
	// erase removes from the disk all that rests on one forgotten session.
	erase func(ctx context.Context, c capture.Capturer, session string) error
}

// allDerived lists them in the order in which they are refreshed.
func allDerived() []derived {
	return []derived{derivedRedactions(), derivedLessons(), derivedNotes(), derivedIndex()}
}

func refreshDerived(ctx context.Context, c capture.Capturer, progress func(label string, done, total int64)) (err error) {
	for _, d := range allDerived() {
		err = errors.Join(err, d.refresh(ctx, c, progress))
	}
	return err
}

// refreshQuietly is refreshDerived for when nobody is looking.
func refreshQuietly(c capture.Capturer) func(context.Context) error {
	return func(ctx context.Context) error { return refreshDerived(ctx, c, func(string, int64, int64) {}) }
}

func eraseDerived(ctx context.Context, c capture.Capturer, session string) (err error) {
	for _, d := range allDerived() {
		err = errors.Join(err, d.erase(ctx, c, session))
	}
	return err
}

// derivedLessons keeps the lessons of summaries that no hook saw. They are notes, and go with those.
func derivedLessons() derived {
	return derived{
		refresh: func(ctx context.Context, c capture.Capturer, _ func(string, int64, int64)) error {
			return hooks.CatchUp(ctx, hookEnv(c))
		},
		erase: func(context.Context, capture.Capturer, string) error { return nil },
	}
}

// derivedNotes keeps notes in step with sweeps, the watcher and forget.
func derivedNotes() derived {
	return derived{
		refresh: func(ctx context.Context, c capture.Capturer, _ func(string, int64, int64)) error {
			scans := notes.Known(c.Store, "") // where a hook has fired, or the user has asked
			if capture.Accepted(c.Store) {
				scans = notes.Discover(c, "")
			}
			_, err := notes.Reconcile(ctx, c, scans...)
			return errors.Join(err, notes.Tidy(ctx, c.Store))
		},
		erase: func(ctx context.Context, c capture.Capturer, _ string) error { return notes.Tidy(ctx, c.Store) },
	}
}

// derivedIndex keeps the index in step with sweeps, the watcher and forget.
func derivedIndex() derived {
	return derived{
		refresh: func(ctx context.Context, c capture.Capturer, progress func(label string, done, total int64)) error {
			if err := recall.Prune(ctx, c.Store); err != nil {
				return err
			}
			_, err := ops.UpdateIndex(ctx, c.Store, recall.Options{}, progress)
			return err
		},
		erase: func(ctx context.Context, c capture.Capturer, _ string) error { return recall.Prune(ctx, c.Store) },
	}
}
