package main

import (
	"context"
	"errors"

	"github.com/carryover/carryover/hooks/capture"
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
	return []derived{derivedNotes(), derivedIndex()}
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
