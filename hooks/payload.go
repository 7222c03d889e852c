package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript"
)

// The limits of a payload. PostToolUse carries whole files, and the deepest
// real payload has a dozen levels.
const (
	maxPayload = 64 << 20
	maxNesting = 500
)

// payload is a doorbell: it says where to look. Each host's protocol fills it in.
type payload struct {
	host                     transcript.Host
	hostEvent, event         string // by the host's name for it, and by Claude Code's
	session, transcript, cwd string
	agent, agentType         string // empty for the session itself, and on old clients
	agentsOwn                bool   // a subagent's transcript is its own, and not its parent's
	startDir                 string // where the session was started, if the host says
	headless                 bool   // the host says that nobody attends the session

	source     string // of a start: startup, resume, fork, clear or compact
	manual     bool   // the user asked for the compaction
	prompt     string // as it was typed
	lastReply  string // at a stop
	continuing bool   // a hook has already continued this turn
	background bool   // tasks are still running

	calls  []transcript.Call // one, or one for each file of a patch
	callID string            // the same before and after, if the host gives one
	output func() string     // of the call; nil before it has run
	failed bool
	lesson string // the line that a call of our own tool `lesson` proposes
}

// commonPayload reads the keys that the hosts share. lessonTools are the host's
// names for our own tool.
func commonPayload(host transcript.Host, f map[string]gjson.Result, lessonTools ...string) payload {
	p := payload{
		host: host, hostEvent: f["hook_event_name"].Str, session: f["session_id"].Str, transcript: f["transcript_path"].Str,
		cwd: f["cwd"].Str, callID: f["tool_use_id"].Str, prompt: f["prompt"].Str, continuing: f["stop_hook_active"].Bool(),
	}
	tool, input := f["tool_name"].Str, f["tool_input"].Raw
	if input != "" {
		p.calls = host.Calls(tool, input)
	}
	if slices.Contains(lessonTools, tool) {
		p.lesson = lessonIn(input)
	}
	return p
}

// label names the event in the log, and in the marks of the hooks that have fired.
func (p payload) label() string {
	if p.host == transcript.ClaudeCode || p.hostEvent == "" {
		return p.event
	}
	return p.host.String() + "-" + p.hostEvent
}

// call returns the first of the calls, or the zero Call.
func (p payload) call() transcript.Call {
	if len(p.calls) == 0 {
		return transcript.Call{}
	}
	return p.calls[0]
}

// drain reads stdin to its end, so that the client's write never fails.
func drain(stdin io.Reader) ([]byte, error) {
	if data, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1)); len(data) <= maxPayload {
		return data, err
	}
	_, err := io.Copy(io.Discard, stdin)
	return nil, errors.Join(fmt.Errorf("the payload is over the limit of %d MiB", maxPayload>>20), err)
}

func parsePayload(host transcript.Host, data []byte, getenv func(string) string) (payload, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if isTooDeep(data) {
		return payload{}, fmt.Errorf("the payload nests deeper than %d levels", maxNesting)
	}
	fields := gjson.ParseBytes(data)
	if !fields.IsObject() || !gjson.ValidBytes(data) {
		return payload{}, fmt.Errorf("the payload (%d bytes) is not a JSON object", len(data))
	}
	return protocolOf(host).parse(fields, getenv), nil
}

// isTooDeep guards gjson's validation, which recurses: a stack overflow cannot
// be recovered from.
func isTooDeep(data []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= maxNesting; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > maxNesting
}
