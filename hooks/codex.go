package hooks

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript"
)

// codexProtocol is Codex's, which has Claude Code's names for events and keys.
type codexProtocol struct{}

// The table may only grow at its end: Codex stops running a hook that was
// edited or moved, until the user has approved it again.
func (codexProtocol) events() []Event {
	return []Event{
		{Name: "PreCompact", Timeout: 30},
		{Name: "SessionStart", Timeout: 15},
		{Name: "UserPromptSubmit", Timeout: 15},
		{Name: "PreToolUse", Timeout: 5, Remind: true},
		{Name: "PostToolUse", Timeout: 15, Remind: true},
		{Name: "Stop", Timeout: 10},
		{Name: "SessionEnd", Timeout: 3}, // Codex allows no more
		{Name: "PostToolUse", Matcher: "apply_patch", Timeout: 5, Cues: true},
	}
}

func (codexProtocol) habits() habits {
	return habits{shellMark: transcript.Codex.SessionVariable(), writesFirst: true, noMemory: true}
}

func (codexProtocol) translate(event string) string { return event }

// Codex sets no variable, so any that is there is of a host that it runs inside.
func (codexProtocol) parse(fields gjson.Result, _ func(string) string) payload {
	f := fields.Map()
	p := commonPayload(transcript.Codex, f, "mcp__carryover__lesson")
	p.agent, p.agentsOwn = f["agent_id"].Str, true
	p.source, p.lastReply = f["source"].Str, f["last_assistant_message"].Str
	if response, ran := f["tool_response"]; ran {
		p.output = response.String // with no sign of a failure
	}
	return p
}

// One key that Codex does not know would void the whole reply.
func (codexProtocol) encode(p payload, r reply) ([]byte, error) {
	out := output{Message: r.message}
	switch {
	case r.deny != "":
		out.Specific = &specificOutput{Event: p.hostEvent, Decision: "deny", Reason: r.deny}
	case r.nudge != "":
		out.Decision, out.Reason = "block", r.nudge
	case r.context != "":
		out.Specific = &specificOutput{Event: p.hostEvent, Context: r.context}
	}
	return jsonLine(out)
}

// Beyond 10,000 bytes, the model gets both ends and a path.
func (codexProtocol) fits(context string) bool { return len(context) <= 9500 }

func (codexProtocol) headless(p payload) bool {
	first, err := transcript.FirstRecord(p.transcript)
	return err != nil || first.Headless
}

func (codexProtocol) instructions(hostDir string, p payload) []string {
	names := []string{"AGENTS.md", "AGENTS.override.md"}
	return slices.Concat(readIn(hostDir, names...), readUpwards(p.cwd, names...))
}
