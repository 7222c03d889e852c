//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// geminiSettings turn off whatever would ask another server. Naming a model
// spares the router's requests.
const geminiSettings = `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-pro"},
  "tools": {"useRipgrep": false, "shell": {"enableInteractiveShell": false}}
}
`

// geminiFull is more than half of the model's window, at which the client compacts.
const geminiFull = 700_000

// gemini is Gemini CLI in a world.
type gemini struct{ w *world }

// withGemini sets Gemini CLI up with the project as a trusted folder, and runs init for it.
func (w *world) withGemini() gemini {
	w.t.Helper()
	w.needs(geminiVar)
	g, home := gemini{w}, filepath.Join(w.home, ".gemini")
	server := httptest.NewServer(g)
	w.t.Cleanup(server.Close)
	w.env = append(w.env, "GOOGLE_GEMINI_BASE_URL="+server.URL, "GEMINI_API_KEY=dummy",
		"GEMINI_CLI_NO_RELAUNCH=1", "GEMINI_FORCE_FILE_STORAGE=true", "METADATA_SERVER_DETECTION=none")
	w.write(filepath.Join(filepath.Dir(w.project), ".env"), "") // ends the client's upward search for one
	w.write(filepath.Join(home, "settings.json"), geminiSettings)
	w.write(filepath.Join(home, "trustedFolders.json"), toJSON(args{w.project: "TRUST_FOLDER"}))
	w.carryover("init", "--yes", "--host", "gemini")
	return g
}

// ServeHTTP is the Gemini API.
func (g gemini) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client hung up
	}
	contents, next, form := gjson.GetBytes(data, "contents"), say("{}"), "%s"
	w.Header().Set("Content-Type", "application/json")
	switch {
	case strings.HasSuffix(r.URL.Path, ":countTokens"):
		fmt.Fprint(w, `{"totalTokens":100}`)
		return
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		w.Header().Set("Content-Type", "text/event-stream")
		next, form = g.w.model.answer(requestOf(contents)), "data: %s\n\n"
	case strings.Contains(contents.Get("@reverse.0.parts.0.text").Str, "<state_snapshot>"):
		next = say("<state_snapshot>" + g.w.model.summarise() + "</state_snapshot>")
	}
	tokens := 10_000
	if next.summary != "" {
		tokens = geminiFull
	}
	fmt.Fprintf(w, form, toJSON(args{
		"candidates":    []args{{"content": args{"role": "model", "parts": []args{geminiPart(next)}}, "finishReason": "STOP"}},
		"usageMetadata": args{"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
	}))
}

func geminiPart(r reply) args {
	switch r.tool {
	case "":
		return args{"text": r.text}
	case "Bash":
		r.tool = "run_shell_command"
	case "Write":
		r.tool = "write_file"
	}
	return args{"functionCall": args{"name": r.tool, "args": r.input}}
}

// geminiSession is a run of the client for each turn, each resuming the last.
type geminiSession struct {
	w  *world
	id string
}

func (g gemini) open() conversation            { return g.resume("") }
func (g gemini) resume(id string) conversation { return &geminiSession{g.w, id} }

func (g gemini) tool(name string) string { return "mcp_carryover_" + name }

// transcript steps over the stubs that each resume leaves.
func (g gemini) transcript(id string) string {
	return g.w.largest(filepath.Join(g.w.home, ".gemini", "tmp", "*", "chats", "session-*"+id[:8]+".jsonl"))
}

func (s *geminiSession) ask(prompt string, replies ...reply) turn {
	s.w.t.Helper()
	s.w.model.play(replies, "")
	flags := []string{os.Getenv(geminiVar), "--approval-mode", "yolo", "--output-format", "json", "--prompt", prompt}
	if s.id != "" {
		flags = append(flags, "--resume", s.id)
	}
	var stderr bytes.Buffer
	cmd := s.w.command(os.Getenv(nodeVar), flags...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	turn, unused := s.w.model.played()
	if err != nil || len(unused) > 0 || !gjson.ValidBytes(out) {
		s.w.t.Fatalf("%q ended with %d replies not asked for: %v\n%s\n%s", prompt, len(unused), err, out, &stderr)
	}
	s.id, turn.result = gjson.GetBytes(out, "session_id").Str, gjson.GetBytes(out, "response").Str
	return turn
}

func (s *geminiSession) session() string { return s.id }
func (s *geminiSession) close()          {}
