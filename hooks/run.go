package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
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

// Run is `carryover hook [EVENT]`, with args after "hook". Without env.Exit, work
// that misses its deadline is left behind, so the caller should exit soon after.
func Run(env Env, args []string, stdin io.Reader, stdout io.Writer) {
	data, err := withDeadline(env, "hook", payloadWait, func(context.Context) ([]byte, error) { return drain(stdin) })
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
	p, err := parsePayload(transcript.ClaudeCode, data, env.getenv)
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
	r, err := withDeadline(env, p.event, handler.deadline, func(ctx context.Context) (reply, error) {
		h := newHook(env, p)
		if h.writable {
			h.warn(journal.MarkFired(h.Store, p.event, h.Now()))
		}
		return handler.run(h, ctx)
	})
	return p.event, errors.Join(err, r.print(stdout, p))
}
