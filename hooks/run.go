package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/internal/deadline"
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

// remindArg stands in place of the event for the hooks that tell reminders,
// since `hook PostToolUse` means folder cues.
const remindArg = "remind"

// handlerFor returns the hook of an event that was registered with an argument, or with none.
func handlerFor(event, arg string) (handler, bool) {
	const callDeadline = 3 * time.Second
	if arg == remindArg || event == "PreToolUse" || event == "PostToolUseFailure" {
		return handler{(*hook).remind, callDeadline}, event == "PreToolUse" || event == "PostToolUse" || event == "PostToolUseFailure"
	}
	switch event {
	case "PreCompact":
		return handler{(*hook).preCompact, 20 * time.Second}, true
	case "SubagentStop":
		return handler{(*hook).subagentStop, 4 * time.Second}, true
	case "SessionStart":
		return handler{(*hook).sessionStart, 10 * time.Second}, true
	case "PostToolUse":
		if arg == "" {
			return handler{(*hook).remindWithCues, callDeadline}, true
		}
		return handler{(*hook).postToolUse, callDeadline}, true
	case "UserPromptSubmit":
		return handler{(*hook).userPromptSubmit, 4 * time.Second}, true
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
	defer deadline.Rescue(&err)
	p, err := parsePayload(transcript.ClaudeCode, data, env.getenv)
	if err != nil {
		return "hook", err
	}
	switch {
	case len(args) > 1 || len(args) == 1 && strings.HasPrefix(args[0], "-"):
		return "hook", fmt.Errorf("unknown arguments %q; the form is `carryover hook [EVENT]`", args)
	case len(args) == 1 && args[0] == remindArg:
	case len(args) == 1 && p.event != "" && p.event != args[0]:
		return "hook", fmt.Errorf("registered as %q, but called for %q", args[0], p.event)
	case len(args) == 1:
		p.event = args[0]
	}
	handler, ok := handlerFor(p.event, strings.Join(args, ""))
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
