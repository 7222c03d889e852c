//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// reply is one answer of the scripted model: text, or a call of a tool.
type reply struct {
	text    string
	tool    string
	input   args
	summary string // if set, the context is reported as full, and this sums it up
}

// args is a tool's input.
type args map[string]any

func say(text string) reply              { return reply{text: text} }
func call(tool string, input args) reply { return reply{tool: tool, input: input} }
func bash(command string) reply          { return call("Bash", args{"command": command}) }

// delegate starts a subagent. The replies that follow are the subagent's, up
// to and including the first that calls no tool.
func delegate(task string) reply {
	return call("Agent", args{"subagent_type": "general-purpose", "description": "A side task", "prompt": task, "run_in_background": false})
}

// thenCompact makes the client compact, by itself, before its next request.
func (r reply) thenCompact(summary string) reply {
	r.summary = summary
	return r
}

// model is a Messages API that plays a script.
type model struct {
	mu       sync.Mutex
	script   []reply
	summary  string    // the answer to the next request for one
	requests []request // of the conversation, since play
	compacts int       // requests for a summary, since play
}

func (m *model) play(script []reply, summary string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests, m.compacts = script, nil, 0
	if summary != "" {
		m.summary = summary
	}
}

// played returns what happened since play, and the replies not asked for.
func (m *model) played() (turn, []reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return turn{requests: m.requests, compactions: m.compacts}, m.script
}

func (m *model) next(r request) reply {
	switch {
	case r.wantsSummary():
		return say("<analysis>Nothing to add.</analysis>\n<summary>\n" + m.summarise() + "\n</summary>")
	case !r.body.Get(`tools.#(name=="Bash")`).Exists():
		return say("ok") // a title, or another errand of the client's own
	}
	return m.answer(r)
}

func (m *model) summarise() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.compacts++
	return m.summary
}

// answer returns the script's next reply.
func (m *model) answer(r request) reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r)
	if len(m.script) == 0 {
		return say("Done.")
	}
	next := m.script[0]
	m.script = m.script[1:]
	if next.summary != "" {
		m.summary = next.summary
	}
	return next
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client hung up
	}
	body := gjson.ParseBytes(data)
	if !strings.HasSuffix(r.URL.Path, "/messages") {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"input_tokens":100}`)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	m.next(request{body}).stream(w, body.Get("model").Raw)
}

func (r reply) stream(w io.Writer, model string) {
	event := func(kind, fields string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
	}
	tokens := 1000
	if r.summary != "" {
		tokens = fullContext
	}
	usage := fmt.Sprintf(`"usage":{"input_tokens":%d,"output_tokens":20}`, tokens)
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+toJSON(r.text)+`}`, "end_turn"
	if r.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, rand.Text(), r.tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+toJSON(toJSON(r.input))+`}`, "tool_use"
	}
	event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[],%s}`, rand.Text(), model, usage))
	event("content_block_start", `,"index":0,"content_block":`+block)
	event("content_block_delta", `,"index":0,"delta":`+delta)
	event("content_block_stop", `,"index":0`)
	event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},%s`, stop, usage))
	event("message_stop", "")
}

func toJSON[T any](v T) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // a scenario's own mistake
	}
	return string(data)
}
