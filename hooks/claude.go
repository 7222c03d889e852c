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

func (claudeProtocol) parse(fields gjson.Result, getenv func(string) string) (p payload) {
	var tool, input string
	for key, value := range fields.ForEach {
		switch key.Str {
		case "hook_event_name":
			p.event = value.Str
		case "session_id":
			p.session = value.Str
		case "transcript_path":
			p.transcript = value.Str
		case "cwd":
			p.cwd = value.Str
		case "agent_id":
			p.agent = value.Str
		case "agent_type":
			p.agentType = value.Str
		case "source":
			p.source = value.Str
		case "trigger":
			p.manual = value.Str == "manual"
		case "prompt":
			p.prompt = value.Str
		case "last_assistant_message":
			p.lastReply = value.Str
		case "stop_hook_active":
			p.continuing = value.Bool()
		case "background_tasks":
			p.background = slices.ContainsFunc(value.Array(), claudeTaskRuns)
		case "tool_name":
			tool = value.Str
		case "tool_input":
			input = value.Raw
		case "tool_response":
			p.output = func() string { return claudeOutput(value) }
		case "error":
			p.output, p.failed = value.String, true
		}
	}
	if input != "" {
		p.call = transcript.ClaudeCode.Call(tool, input)
	}
	if tool == "mcp__carryover__lesson" || tool == "mcp__plugin_carryover_carryover__lesson" {
		p.lesson = lessonIn(input)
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
	type specific struct {
		Event    string `json:"hookEventName"`
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
	}
	out := struct {
		Specific *specific `json:"hookSpecificOutput,omitempty"`
		Decision string    `json:"decision,omitempty"`
		Reason   string    `json:"reason,omitempty"`
		Message  string    `json:"systemMessage,omitempty"`
	}{Message: r.message}
	switch {
	case r.deny != "":
		out.Specific = &specific{Event: p.event, Context: r.context, Decision: "deny", Reason: r.deny}
	// A block is shown as a problem, but older clients go on for nothing else.
	case r.nudge != "" && !atLeast(r.client, 2, 1, 163):
		out.Decision, out.Reason = "block", r.nudge
	case r.nudge != "" || r.context != "":
		out.Specific = &specific{Event: p.event, Context: cmp.Or(r.nudge, r.context)}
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
