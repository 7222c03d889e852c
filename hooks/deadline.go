package hooks

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// withDeadline is within for a whole step of a hook. If the process may be ended at
// the deadline, work needs no goroutine, whose thread and stack would be a tenth
// of an idle hook's time.
func withDeadline[T any](env Env, event string, limit time.Duration, work func(context.Context) (T, error)) (value T, err error) {
	if env.Exit == nil {
		return within(limit, work)
	}
	watchdog := time.AfterFunc(limit, func() {
		defer env.Exit()
		if !IsOn(env.getenv("CARRYOVER_DISABLE")) {
			env.log("error", event+": "+gaveUp(limit).Error())
		}
	})
	defer func() {
		if !watchdog.Stop() {
			select {} // the process is about to end, and must not print half a reply
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	defer rescue(&err)
	return work(ctx)
}

func gaveUp(limit time.Duration) error { return fmt.Errorf("gave up after %v", limit) }

// within runs work, and gives up on it after a time or if it panics.
func within[T any](limit time.Duration, work func(context.Context) (T, error)) (T, error) {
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
		defer rescue(&r.err)
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, gaveUp(limit)
	}
}

// rescue must be deferred in every goroutine of a hook: a panic would exit with
// status 2, which tells Claude Code to block the compaction or the stop.
func rescue(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}
