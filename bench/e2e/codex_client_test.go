//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// codexConfig takes the provider's name and address. It turns off whatever
// would ask another server. Under the name OpenAI, summaries are encrypted.
const codexConfig = `model = "gpt-6.3-astra"
model_provider = "scripted"
model_auto_compact_token_limit = 100000
approval_policy = "never"
sandbox_mode = "danger-full-access"
web_search = "disabled"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none", trace_exporter = "none" }

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
enable_request_compression = false
plugins = false
remote_plugin = false

[model_providers.scripted]
name = %q
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

// codex is Codex in a world.
type codex struct {
	w        *world
	subagent model // a subagent runs beside its parent, and so has a script of its own
}

// withCodex sets Codex up, runs init for it, and approves the hooks as its user would.
func (w *world) withCodex(provider string) *codex {
	w.t.Helper()
	w.needs(codexVar)
	c, home := &codex{w: w}, filepath.Join(w.home, ".codex")
	server := httptest.NewServer(c)
	w.t.Cleanup(server.Close)
	w.env = append(w.env, "CODEX_HOME="+home, "SCRIPTED_KEY=dummy")
	w.write(filepath.Join(home, "config.toml"), fmt.Sprintf(codexConfig, provider, server.URL))
	w.carryover("init", "--yes", "--host", "codex")

	s := c.start()
	defer s.close()
	approvals := args{}
	for _, hook := range s.call("hooks/list", args{"cwds": []string{w.project}}).Get("data.0.hooks").Array() {
		approvals[hook.Get("key").Str] = args{"trusted_hash": hook.Get("currentHash").Str}
	}
	s.call("config/batchWrite", args{"edits": []args{{"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": approvals}}})
	return c
}

// ServeHTTP is the Responses API.
func (c *codex) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client hung up
	}
	input, about := gjson.GetBytes(data, "input"), gjson.Parse(r.Header.Get("X-Codex-Turn-Metadata"))
	m := c.w.model
	if about.Get("parent_thread_id").Exists() {
		m = &c.subagent
	}
	var next reply
	if about.Get("request_kind").Str == "compaction" {
		next = say(m.summarise())
	} else {
		next = m.answer(requestOf(input))
	}
	item, tokens := codexItem(next), 1000
	if input.Get("@reverse.0.type").Str == "compaction_trigger" {
		item = args{"type": "compaction", "encrypted_content": rand.Text()}
	}
	if next.summary != "" {
		tokens = fullContext
	}
	id := "resp_" + rand.Text()
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []args{
		{"type": "response.created", "response": args{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": args{"id": id, "usage": args{"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}}},
	} {
		fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
}

// codexItem spells a reply as current models do, which call most tools from JavaScript.
func codexItem(r reply) args {
	id := "call_" + rand.Text()
	script := func(tool, input string) args {
		return args{"type": "custom_tool_call", "call_id": id, "name": "exec", "input": "text(await tools." + tool + "(" + input + "))"}
	}
	switch r.tool {
	case "":
		return args{"type": "message", "role": "assistant", "content": []args{{"type": "output_text", "text": r.text}}}
	case "Bash":
		return script("exec_command", toJSON(args{"cmd": r.input["command"]}))
	case "Write":
		return script("apply_patch", toJSON(fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch", r.input["file_path"], r.input["content"])))
	case "spawn_agent", "wait_agent":
		return args{"type": "function_call", "call_id": id, "namespace": "collaboration", "name": r.tool, "arguments": toJSON(r.input)}
	}
	return script(r.tool, toJSON(r.input))
}

// codexSession is a running `codex app-server`, with at most one thread.
type codexSession struct {
	*piped
	thread string
	events []gjson.Result // since the turn began
}

func (c *codex) start() *codexSession {
	w := c.w
	w.t.Helper()
	s := &codexSession{piped: w.pipe(os.Getenv(codexVar), "app-server")}
	s.call("initialize", args{"clientInfo": args{"name": "e2e", "version": "1"}, "capabilities": args{"experimentalApi": true}})
	fmt.Fprintln(s.stdin, `{"method":"initialized"}`)
	return s
}

func (c *codex) open() conversation { return c.thread("thread/start", args{"cwd": c.w.project}) }

func (c *codex) resume(id string) conversation {
	return c.thread("thread/resume", args{"threadId": id})
}

func (c *codex) thread(method string, params args) *codexSession {
	s := c.start()
	s.thread = s.call(method, params).Get("thread.id").Str
	return s
}

func (c *codex) tool(name string) string { return "mcp__carryover__" + name }

func (c *codex) transcript(id string) string {
	return c.w.largest(filepath.Join(c.w.home, ".codex", "sessions", "*", "*", "*", "rollout-*"+id+".jsonl"))
}

func (s *codexSession) call(method string, params args) gjson.Result {
	s.w.t.Helper()
	id := rand.Text()
	fmt.Fprintln(s.stdin, toJSON(args{"id": id, "method": method, "params": params}))
	answer := s.await(func(message gjson.Result) bool { return message.Get("id").Str == id })
	if answer.Get("error").Exists() {
		s.w.t.Fatalf("%s: %s", method, answer.Raw)
	}
	return answer.Get("result")
}

func (s *codexSession) await(wanted func(gjson.Result) bool) gjson.Result {
	s.w.t.Helper()
	for {
		line, err := s.stdout.ReadString('\n')
		if err != nil {
			s.close()
			s.w.t.Fatalf("Codex ended early: %s\n%s", s.events, &s.stderr)
		}
		message := gjson.Parse(line)
		if status := message.Get("params.run.status").Str; message.Get("method").Str == "hook/completed" && status == "failed" {
			s.w.t.Errorf("a hook failed: %s", line)
		}
		if s.events = append(s.events, message); wanted(message) {
			return message
		}
	}
}

func (s *codexSession) turn(method string, params args) turn {
	s.w.t.Helper()
	s.events, params["threadId"] = nil, s.thread
	s.call(method, params)
	end := s.await(func(message gjson.Result) bool {
		return message.Get("method").Str == "turn/completed" && message.Get("params.threadId").Str == s.thread
	})
	turn, unused := s.w.model.played()
	if len(unused) > 0 || end.Get("params.turn.status").Str != "completed" {
		s.w.t.Fatalf("the turn ended with %d replies not asked for: %s", len(unused), end.Raw)
	}
	turn.events = s.events
	return turn
}

func (s *codexSession) ask(prompt string, replies ...reply) turn {
	s.w.t.Helper()
	s.w.model.play(replies, "")
	return s.turn("turn/start", args{"input": []args{{"type": "text", "text": prompt}}})
}

// compact is /compact.
func (s *codexSession) compact(summary string) {
	s.w.t.Helper()
	s.w.model.play(nil, summary)
	if turn := s.turn("thread/compact/start", args{}); turn.compactions != 1 {
		s.w.t.Fatalf("/compact asked for %d summaries", turn.compactions)
	}
}

func (s *codexSession) session() string { return s.thread }

// exec runs one turn of `codex exec`, and returns what it prints as the result.
func (c *codex) exec(prompt string, replies ...reply) string {
	c.w.t.Helper()
	c.w.model.play(replies, "")
	out, err := c.w.command(os.Getenv(codexVar), "exec", prompt).Output()
	c.w.must(err)
	return strings.TrimSpace(string(out))
}
