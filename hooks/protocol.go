package hooks

import (
	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript"
)

// protocol is how one host talks to its hooks. The hooks themselves know events
// by Claude Code's names, and nothing else of any host.
type protocol interface {
	events() []Event
	habits() habits
	// parse reads a payload, and the variables that the host sets for a hook.
	parse(fields gjson.Result, getenv func(string) string) payload
	// translate returns Claude Code's name for one of the host's events.
	translate(event string) string
	// encode returns what is printed for a reply.
	encode(p payload, r reply) ([]byte, error)
	// fits reports whether the model would be given all of a text.
	fits(context string) bool
	// headless reports whether a program may be giving the session its prompts.
	headless(p payload) bool
	// instructions returns the texts of the files that the host loads by itself.
	instructions(hostDir string, p payload) []string
}

// habits are the ways in which a host differs from Claude Code.
type habits struct {
	// shellMark is a variable that is set in the commands that the host runs.
	shellMark string
	// writesFirst: a compaction is on disk before a hook can answer it, and the
	// summariser takes no request.
	writesFirst bool
	// noEarlyContext: text reaches the model with a prompt or a call's result, but
	// not at a session's start or before a call.
	noEarlyContext bool
	// unsignedCalls: a subagent's calls come as the session's own.
	unsignedCalls bool
	// hidesHeadless: nothing shows whether a nudge would end up in a program's result.
	hidesHeadless bool
	// noMemory: the agent writes no memory files that become notes.
	noMemory bool
}

func protocolOf(host transcript.Host) protocol {
	switch host {
	case transcript.Codex:
		return codexProtocol{}
	case transcript.Gemini:
		return geminiProtocol{}
	}
	return claudeProtocol{}
}

// EventsOf returns a host's table of events, under that host's names for them.
// For any but Claude Code, the command is `carryover hook --host HOST ARG`.
func EventsOf(host transcript.Host) []Event { return protocolOf(host).events() }

// HostSession reports whether a process was started by a host's shell, for the
// agent or for the user, and in which session if the host says so.
func HostSession(getenv func(string) string) (session string, inside bool) {
	for _, host := range transcript.Hosts() {
		if IsOn(getenv(protocolOf(host).habits().shellMark)) {
			return getenv(host.SessionVariable()), true
		}
	}
	return "", false
}

// outsideHosts returns the variables that take back what HostSession goes by.
func outsideHosts() (env []string) {
	for _, host := range transcript.Hosts() {
		env = append(env, protocolOf(host).habits().shellMark+"=")
	}
	return env
}
