// Package deadline keeps a hook's work from outlasting its time, or ending the process.
package deadline

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// GaveUp is the error of work that took too long.
func GaveUp(limit time.Duration) error { return fmt.Errorf("gave up after %v", limit) }

// Within runs work, and gives up on it after a time or if it panics.
func Within[T any](limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() { done <- r }()
		defer Rescue(&r.err)
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, GaveUp(limit)
	}
}

// Rescue must be deferred in every goroutine of a hook: a panic would exit with
// status 2, which tells Claude Code to block the compaction or the stop.
func Rescue(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}
