package hooks

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/store"
)

// rig is a scratch home with one session, at which a test fires hooks.
type rig struct {
	*fake.Transcript
	t    *testing.T
	env  Env
	path string
}

func newRig(t *testing.T) *rig {
	home := t.TempDir()
	env := Env{Store: store.Store{Dir: filepath.Join(home, ".carryover")}, ClaudeDir: filepath.Join(home, ".claude"), Environ: sandbox.Env(home), Now: time.Now}
	return &rig{Transcript: fake.New("s1"), t: t, env: env}
}

func (r *rig) save() *rig {
	r.path = r.Save(r.t, r.env.ClaudeDir)
	return r
}

// fire runs a hook and returns its stdout.
func (r *rig) fire(event string, more ...fake.Fields) string { return r.fireAs(nil, event, more...) }

// fireAs is fire for a hook that was registered with arguments.
func (r *rig) fireAs(args []string, event string, more ...fake.Fields) string {
	payload := fake.Fields{"hook_event_name": event, "session_id": r.Session, "transcript_path": r.path, "cwd": r.Cwd}
	for _, fields := range more {
		maps.Copy(payload, fields)
	}
	data, err := json.Marshal(payload)
	if err != nil {
		r.t.Error(err)
	}
	var out strings.Builder
	Run(r.env, args, bytes.NewReader(data), &out)
	return out.String()
}

func (r *rig) summarise(summary string) {
	message := "<analysis>I will use <summary> tags.</analysis>\n<summary>\n" + summary + "\n</summary>"
	if out := r.fire("SubagentStop", fake.Fields{"agent_id": "writer" + summary, "agent_type": "", "last_assistant_message": message}); out != "" {
		r.t.Errorf("SubagentStop printed %q", out)
	}
}

// start fires the SessionStart of a compaction, and returns what the model gets.
func (r *rig) start(more ...fake.Fields) string {
	return gjson.Get(r.fire("SessionStart", append(more, fake.Fields{"source": "compact"})...), "hookSpecificOutput.additionalContext").Str
}

// digest fires a compaction's hooks in the client's order.
func (r *rig) digest(summary string, more ...fake.Fields) string {
	if out := r.save().fire("PreCompact", more...); out != "" && out != digest.LessonRequest+"\n" {
		r.t.Errorf("PreCompact printed %q", out)
	}
	r.summarise(summary)
	return r.start(more...)
}

func (r *rig) logged() string {
	data, _ := os.ReadFile(r.env.Store.LogPath())
	return string(data)
}

// expect checks that text holds each of words, and none of those that start with "!".
func (r *rig) expect(text string, words ...string) {
	r.t.Helper()
	for _, w := range words {
		if lacking, negated := strings.CutPrefix(w, "!"); strings.Contains(text, lacking) == negated {
			r.t.Errorf("want %q of:\n%s", w, text)
		}
	}
}
