package hooks

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// geminiProtocol is Gemini CLI's.
type geminiProtocol struct{}

// PreCompress is left out: it fires before every request, whether or not a
// compaction follows.
func (geminiProtocol) events() []Event {
	return []Event{
		{Name: "SessionStart", Timeout: 15},
		{Name: "BeforeAgent", Timeout: 15},
		{Name: "BeforeTool", Timeout: 5, Remind: true},
		{Name: "AfterTool", Timeout: 15, Remind: true},
		{Name: "AfterAgent", Timeout: 10},
		{Name: "SessionEnd", Timeout: 5},
		{Name: "AfterTool", Matcher: "^(read_file|write_file|replace)$", Timeout: 5, Cues: true},
	}
}

// Text from a headless SessionStart joins the prompt, and a resume drops both.
func (geminiProtocol) habits() habits {
	return habits{shellMark: "GEMINI_CLI", writesFirst: true, noEarlyContext: true, unsignedCalls: true, hidesHeadless: true, noMemory: true}
}

func (geminiProtocol) translate(event string) string {
	switch event {
	case "BeforeAgent":
		return "UserPromptSubmit"
	case "BeforeTool":
		return "PreToolUse"
	case "AfterTool":
		return "PostToolUse"
	case "AfterAgent":
		return "Stop"
	}
	return event
}

func (geminiProtocol) parse(fields gjson.Result, _ func(string) string) payload {
	f := fields.Map()
	p := commonPayload(transcript.Gemini, f, "mcp_carryover_lesson")
	p.source, p.lastReply = f["source"].Str, f["prompt_response"].Str
	if response, ran := f["tool_response"]; ran {
		p.failed = response.Get("error").IsObject()
		p.output = func() string { return geminiOutput(response) }
	}
	return p
}

// geminiOutput returns what the model is given, which is a string or parts.
func geminiOutput(response gjson.Result) (text string) {
	for _, part := range response.Get("llmContent").Array() {
		text += cmp.Or(part.Str, part.Get("text").Str) + "\n"
	}
	return text + response.Get("error.message").Str
}

func (geminiProtocol) encode(p payload, r reply) ([]byte, error) {
	out := output{Message: r.message}
	switch {
	case r.deny != "":
		out.Decision, out.Reason = "deny", r.deny
	case r.nudge != "":
		// The client records it as it does a prompt. Our reader tells them apart by these words.
		out.Decision, out.Reason = "block", "Stop hook feedback: "+r.nudge
	case r.context != "":
		out.Specific = &specificOutput{Event: p.hostEvent, Context: r.context}
	}
	return jsonLine(out)
}

// The client spells < and > in four units each. A text shares 40,000 units with a
// command's output, of which the middle is cut, so a quarter is safe at the end.
func (geminiProtocol) fits(context string) bool {
	return wording.Units(context)+len("lt;")*(strings.Count(context, "<")+strings.Count(context, ">")) <= 9500
}

// Only the terminal keeps a history of what was typed, beside the project's chats.
func (geminiProtocol) headless(p payload) bool {
	typed, _ := store.ReadFile(filepath.Join(filepath.Dir(filepath.Dir(p.transcript)), "logs.json"), 64<<20) // without it, nobody has typed
	return !filepath.IsAbs(p.transcript) || !bytes.Contains(typed, []byte(`"`+p.session+`"`))
}

func (geminiProtocol) instructions(hostDir string, p payload) []string {
	return slices.Concat(readIn(hostDir, "GEMINI.md"), readUpwards(p.cwd, "GEMINI.md", "AGENTS.md"))
}
