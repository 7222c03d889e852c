package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/journal"
)

// payloadWait is how long a hook waits for stdin to end.
const payloadWait = 4 * time.Second

// handler is one event's hook. Its reply is printed even if it also fails.
type handler struct {
	run      func(*hook, context.Context) (reply, error)
	deadline time.Duration // below the Timeout in Events, so that we give up first
}

func handlerFor(event string) (handler, bool) {
	switch event {
	case "PreCompact":
		return handler{(*hook).preCompact, 20 * time.Second}, true
	case "SubagentStop":
		return handler{(*hook).subagentStop, 4 * time.Second}, true
	case "SessionStart":
		return handler{(*hook).sessionStart, 10 * time.Second}, true
	case "PostToolUse":
		return handler{(*hook).postToolUse, 3 * time.Second}, true
	case "Stop":
		return handler{(*hook).stop, 5 * time.Second}, true
	case "SessionEnd":
		return handler{(*hook).sessionEnd, 1300 * time.Millisecond}, true
	}
	return handler{}, false
}

// Run is `carryover hook [EVENT]`, with args after "hook". Work that misses its
// deadline is left behind, so the caller should exit soon after.
func Run(env Env, args []string, stdin io.Reader, stdout io.Writer) {
	data, err := within(payloadWait, func(context.Context) ([]byte, error) { return drain(stdin) })
	if IsOn(env.getenv("CARRYOVER_DISABLE")) {
		return
	}
	event := "hook"
	if err == nil {
		event, err = respond(env, args, data, stdout)
	}
	if err != nil {
		env.log("error", event+": "+err.Error())
	}
}

func respond(env Env, args []string, data []byte, stdout io.Writer) (event string, err error) {
	defer rescue(&err)
	p, err := parsePayload(data)
	if err != nil {
		return "hook", err
	}
	switch {
	case len(args) > 1 || len(args) == 1 && strings.HasPrefix(args[0], "-"):
		return "hook", fmt.Errorf("unknown arguments %q; the form is `carryover hook [EVENT]`", args)
	case len(args) == 1 && p.event != "" && p.event != args[0]:
		return "hook", fmt.Errorf("registered as %q, but called for %q", args[0], p.event)
	case len(args) == 1:
		p.event = args[0]
	}
	handler, ok := handlerFor(p.event)
	if !ok {
		return "hook", fmt.Errorf("unknown event %q", p.event)
	}
	r, err := within(handler.deadline, func(ctx context.Context) (reply, error) {
		h := newHook(env, p)
		if h.writable {
			h.warn(journal.MarkFired(h.Store, p.event, h.Now()))
		}
		return handler.run(h, ctx)
	})
	return p.event, errors.Join(err, r.print(stdout, p.event))
}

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
		return none, fmt.Errorf("gave up after %v", limit)
	}
}

// rescue must be deferred in every goroutine of a hook: a panic would exit with
// status 2, which tells Claude Code to block the compaction or the stop.
func rescue(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}
