package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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
func handlerFor(event, arg string, habits habits) (handler, bool) {
	const callDeadline, digestDeadline = 3 * time.Second, 10 * time.Second
	if arg == remindArg && event != "PreToolUse" && event != "PostToolUse" && event != "PostToolUseFailure" {
		return handler{}, false
	}
	switch event {
	case "PreCompact":
		return handler{(*hook).preCompact, 20 * time.Second}, true
	case "SubagentStop":
		return handler{(*hook).subagentStop, 4 * time.Second}, true
	case "SessionStart":
		return handler{(*hook).sessionStart, digestDeadline}, true
	case "PreToolUse", "PostToolUseFailure":
		return handler{(*hook).remind, callDeadline}, true
	case "PostToolUse":
		run := (*hook).remindWithCues
		if arg == remindArg {
			run = (*hook).remind
		} else if arg != "" {
			return handler{(*hook).postToolUse, callDeadline}, true
		}
		if habits.writesFirst {
			return handler{thenWrittenDigest(run), digestDeadline}, true
		}
		return handler{run, callDeadline}, true
	case "UserPromptSubmit":
		if habits.writesFirst {
			return handler{(*hook).userPromptSubmit, digestDeadline}, true
		}
		return handler{(*hook).userPromptSubmit, 4 * time.Second}, true
	case "Stop":
		return handler{(*hook).stop, 5 * time.Second}, true
	case "SessionEnd":
		return handler{(*hook).sessionEnd, 1300 * time.Millisecond}, true
	}
	return handler{}, false
}

// Run is `carryover hook [--host HOST] [EVENT]`, with args after "hook". Without
// env.Exit, work that misses its deadline is left behind, so the caller should
// exit soon after.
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
	host, arg, err := parseArguments(args)
	if err != nil {
		return "hook", err
	}
	p, err := parsePayload(host, data, env.getenv)
	if err != nil {
		return "hook", err
	}
	if arg != "" && arg != remindArg {
		if p.hostEvent != "" && p.hostEvent != arg {
			return "hook", fmt.Errorf("registered as %q, but called for %q", arg, p.hostEvent)
		}
		p.hostEvent = arg
	}
	protocol := protocolOf(host)
	p.event = protocol.translate(p.hostEvent)
	handler, ok := handlerFor(p.event, arg, protocol.habits())
	if !ok || !slices.ContainsFunc(protocol.events(), func(e Event) bool { return e.Name == p.hostEvent }) {
		return "hook", fmt.Errorf("unknown event %q", p.hostEvent)
	}
	r, err := withDeadline(env, p.label(), handler.deadline, func(ctx context.Context) (reply, error) {
		h := newHook(env, p)
		if h.writable {
			h.warn(journal.MarkFired(h.Store, p.label(), h.Now()))
		}
		// Until the user has agreed, no transcript is read, and no note reaches the host's provider.
		if host != transcript.ClaudeCode && !transcript.NamedFolders(h.Store, h.ClaudeDir).Has(host) {
			return h.unnamed(), nil
		}
		if protocol.habits().unsignedCalls && len(p.calls) > 0 {
			h.findCaller(ctx)
		}
		return handler.run(h, ctx)
	})
	return p.label(), errors.Join(err, r.print(stdout, p))
}

// parseArguments does without the command line's parser, which would take longer than a hook.
func parseArguments(args []string) (host transcript.Host, arg string, err error) {
	rest := args
	if len(rest) > 0 && strings.HasPrefix(rest[0], "--host=") {
		rest = append(strings.SplitN(rest[0], "=", 2), rest[1:]...)
	}
	if len(rest) > 1 && rest[0] == "--host" {
		err, rest = host.UnmarshalText([]byte(rest[1])), rest[2:]
	}
	if arg = strings.Join(rest, ""); len(rest) > 1 || strings.HasPrefix(arg, "-") {
		err = fmt.Errorf("unknown arguments %q; the form is `carryover hook [--host HOST] [EVENT]`", args)
	}
	return host, arg, err
}

func (h *hook) unnamed() reply {
	why := "does nothing in " + h.host.Product() + " until you run `carryover init --host " + h.host.String() + "`."
	if h.debug("it " + why); h.event != "SessionStart" || h.source == "compact" {
		return reply{}
	}
	return reply{message: "carryover " + why}
}
