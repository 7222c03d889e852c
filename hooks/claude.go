package hooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
)

// claudeProtocol is Claude Code's. Its events are in Events.
type claudeProtocol struct{}

func (claudeProtocol) events() []Event               { return Events() }
func (claudeProtocol) habits() habits                { return habits{shellMark: "CLAUDECODE"} }
func (claudeProtocol) translate(event string) string { return event }
func (claudeProtocol) headless(p payload) bool       { return p.headless }

func (claudeProtocol) parse(fields gjson.Result, getenv func(string) string) payload {
	f := fields.Map()
	p := commonPayload(transcript.ClaudeCode, f, "mcp__carryover__lesson", "mcp__plugin_carryover_carryover__lesson")
	p.agent, p.agentType = f["agent_id"].Str, f["agent_type"].Str
	p.source, p.manual, p.lastReply = f["source"].Str, f["trigger"].Str == "manual", f["last_assistant_message"].Str
	p.background = slices.ContainsFunc(f["background_tasks"].Array(), claudeTaskRuns)
	if response, ran := f["tool_response"]; ran {
		p.output = func() string { return claudeOutput(response) }
	}
	if failure, failed := f["error"]; failed {
		p.output, p.failed = failure.String, true
	}
	p.startDir = getenv("CLAUDE_PROJECT_DIR")
	p.headless = claudeIsHeadless(getenv("CLAUDE_CODE_SESSION_ATTENDED"), getenv("CLAUDE_CODE_ENTRYPOINT"))
	return p
}

func claudeTaskRuns(task gjson.Result) bool {
	return !slices.Contains([]string{"completed", "failed", "killed", "stopped"}, task.Get("status").Str)
}

// claudeOutput returns what a command printed, or any other tool's whole response.
func claudeOutput(response gjson.Result) string {
	if stdout := response.Get("stdout"); stdout.Exists() {
		return stdout.Str + "\n" + response.Get("stderr").Str
	}
	return response.String()
}

// claudeIsHeadless reads two variables, of which older clients set only the second.
func claudeIsHeadless(attended, entrypoint string) bool {
	if attended != "" {
		return attended == "0" || attended == "false"
	}
	return strings.HasPrefix(entrypoint, "sdk") || strings.Contains(entrypoint, "action") || entrypoint == "mcp"
}

func (claudeProtocol) encode(p payload, r reply) ([]byte, error) {
	if r.request != "" {
		return []byte(r.request + "\n"), nil // PreCompact's output joins the summariser's instructions as it is
	}
	out := output{Message: r.message}
	switch {
	case r.deny != "":
		out.Specific = &specificOutput{Event: p.hostEvent, Context: r.context, Decision: "deny", Reason: r.deny}
	// A block is shown as a problem, but older clients go on for nothing else.
	case r.nudge != "" && !atLeast(r.client, 2, 1, 163):
		out.Decision, out.Reason = "block", r.nudge
	case r.nudge != "" || r.context != "":
		out.Specific = &specificOutput{Event: p.hostEvent, Context: cmp.Or(r.nudge, r.context)}
	}
	return jsonLine(out)
}

// From 10,000 UTF-16 units on, the model gets a preview and a path.
func (claudeProtocol) fits(context string) bool { return wording.Units(context) <= 9500 }

// claudeSummary returns the part of the summariser's reply that reaches the model.
func claudeSummary(message string) (string, bool) {
	message = strings.TrimSpace(message)
	// The analysis may itself speak of these tags.
	_, rest, _ := strings.Cut(message, "</analysis>")
	if start := strings.Index(rest, "<summary>"); start >= 0 && strings.HasPrefix(message, "<analysis>") {
		message = rest[start:]
	}
	start, end := strings.Index(message, "<summary>"), strings.LastIndex(message, "</summary>")
	if start < 0 || end < start || strings.Contains(message[:start], "<details") || start > 0 && !strings.HasSuffix(message, "</summary>") {
		return "", false
	}
	// A Keep section may stand after the closing tag.
	summary := strings.TrimSpace(message[start+len("<summary>"):end] + message[end+len("</summary>"):])
	return summary, summary != ""
}

func (claudeProtocol) instructions(hostDir string, p payload) []string {
	return slices.Concat(readIn(hostDir, "CLAUDE.md", "rules/*.md"), readIn(notes.MemoryFolder(p.transcript), "*.md"),
		readUpwards(p.cwd, "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/*.md", ".claude/rules/*/*.md"))
}
