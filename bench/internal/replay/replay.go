// Package replay takes a past transcript through the live hook code.
package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Stage is a throwaway home, in which a copy of one transcript grows as it once did.
type Stage struct {
	Home      string
	ClaudeDir string
	Copy      *os.File
	Size      int64 // of the copy so far

	root    string
	source  io.Reader
	session string
	cwd     string
	env     hooks.Env
}

// Open sets the stage for the transcript in r, which stands at its start.
// executable is how the digests are to name carryover.
func Open(r io.Reader, o transcript.Outline, executable string) (*Stage, error) {
	root, err := os.MkdirTemp("", "carryover-replay-")
	if err == nil {
		root, err = filepath.Abs(root)
	}
	if err != nil {
		return nil, fmt.Errorf("making a throwaway store: %w", err)
	}
	s := &Stage{root: root, Home: filepath.Join(root, "home"), source: r, session: "replay", cwd: o.Cwd}
	if o.Session != "" {
		s.session = store.Name(o.Session)
	}
	s.ClaudeDir = filepath.Join(s.Home, ".claude")
	s.env = hooks.Env{Store: store.Store{Dir: filepath.Join(root, "store")}, ClaudeDir: s.ClaudeDir, Executable: executable, Now: time.Now, Replay: true}
	dir := filepath.Join(s.ClaudeDir, "projects", "-replay")
	if err = os.MkdirAll(dir, 0o700); err == nil {
		s.Copy, err = os.OpenFile(filepath.Join(dir, s.session+".jsonl"), os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(root))
	}
	return s, nil
}

// Live lets the hooks keep and tell notes, as they do in the present. They still
// run no git, and start no sweep.
func (s *Stage) Live() error {
	s.env.Replay, s.env.Environ = false, []string{"CARRYOVER_SWEEP=off"}
	return errors.Join(s.env.Store.Create(), s.env.Store.WriteCache(s.env.Store.ConfigPath(), []byte("digest:\n  git: false\n")))
}

// Run fires the hook that precedes a command in a later session of the project.
func (s *Stage) Run(command string) Reply {
	var stdout bytes.Buffer
	data, _ := json.Marshal(payload{Event: "PreToolUse", Session: "later", Cwd: s.cwd, Tool: "Bash", Input: &input{command}}) // strings always encode
	hooks.Run(s.env, nil, bytes.NewReader(data), &stdout)
	return ParseReply(stdout.Bytes())
}

// Close erases the copy and all that was written around it.
func (s *Stage) Close() error { return errors.Join(s.Copy.Close(), os.RemoveAll(s.root)) }

// Reply is what a SessionStart hook printed.
type Reply struct {
	Context string // for the model
	Message string // for the person
}

// ParseReply reads a hook's output as the client does: what is not a JSON
// object is context as it stands.
func ParseReply(stdout []byte) Reply {
	stdout = bytes.TrimSpace(stdout)
	if !bytes.HasPrefix(stdout, []byte("{")) || !json.Valid(stdout) {
		return Reply{Context: string(stdout)}
	}
	return Reply{gjson.GetBytes(stdout, "hookSpecificOutput.additionalContext").Str, gjson.GetBytes(stdout, "systemMessage").Str}
}

// Compact lets the copy grow to just above c's boundary, where it stood when
// the client compacted, and fires the three hooks of a compaction. Compactions
// must come in file order.
func (s *Stage) Compact(c transcript.Compaction) (Reply, error) {
	n, err := io.CopyN(s.Copy, s.source, c.Offset-s.Size)
	if s.Size += n; errors.Is(err, io.EOF) {
		err = errors.New("the transcript shrank while it was replayed")
	}
	if err != nil {
		return Reply{}, err
	}
	var stdout bytes.Buffer
	for _, p := range [][]byte{
		s.payload(payload{Event: "PreCompact", Trigger: c.Trigger}),
		s.payload(payload{Event: "SubagentStop", Agent: "summariser", Reply: "<summary>\n" + c.Summary + "\n</summary>"}),
		s.SessionStart(),
	} {
		stdout.Reset()
		hooks.Run(s.env, nil, bytes.NewReader(p), &stdout)
	}
	// A hook never fails aloud, and its silence must not pass for a result.
	if log, _ := store.ReadFile(s.env.Store.LogPath(), 1<<20); len(log) > 0 {
		first, _, _ := bytes.Cut(log, []byte("\n"))
		return Reply{}, fmt.Errorf("a hook failed: %s", first)
	}
	return ParseReply(stdout.Bytes()), nil
}

// SessionStart returns the payload of the event that follows a compaction.
func (s *Stage) SessionStart() []byte {
	return s.payload(payload{Event: "SessionStart", Source: "compact"})
}

type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Trigger    string `json:"trigger,omitempty"`
	Source     string `json:"source,omitempty"`
	Agent      string `json:"agent_id,omitempty"`
	Reply      string `json:"last_assistant_message,omitempty"`
	Tool       string `json:"tool_name,omitempty"`
	Input      *input `json:"tool_input,omitempty"`
}

type input struct {
	Command string `json:"command"`
}

func (s *Stage) payload(p payload) []byte {
	p.Session, p.Transcript, p.Cwd = s.session, s.Copy.Name(), s.cwd
	data, _ := json.Marshal(p) // strings always encode
	return data
}
