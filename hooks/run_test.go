package hooks

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/internal/deadline"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript"
)

func TestBadCallsAreSilentAndLogged(t *testing.T) {
	const start = `{"hook_event_name":"SessionStart","source":"compact",`
	for want, c := range map[string]struct {
		args  []string
		stdin string
	}{
		"(0 bytes) is not a JSON object": {},
		"(2 bytes) is not a JSON object": {stdin: "[]"},
		"(9 bytes) is not a JSON object": {stdin: `{"a":"\xf`},
		"nests deeper":                   {stdin: `{"a":` + strings.Repeat("[", 200_000)},
		`no host is called "vim"`:        {args: []string{"--host", "vim", "Stop"}, stdin: "{}"},
		`unknown event "BeforeTool"`:     {args: []string{"--host=codex"}, stdin: `{"hook_event_name":"BeforeTool"}`},
		`unknown event "PreCompact"`:     {args: []string{"--host", "gemini", "PreCompact"}, stdin: "{}"},
		`unknown event "Unheard"`:        {stdin: `{"hook_event_name":"Unheard"}`},
		"unknown arguments":              {args: []string{"--loud"}, stdin: "{}"},
		"but called for":                 {args: []string{"Stop"}, stdin: start + `"a":1}`},
		"not a regular file":             {stdin: start + `"session_id":7,"transcript_path":"` + os.DevNull + `"}`},
		"no transcript":                  {stdin: start + `"session_id":"../../x"}`},
	} {
		r := newRig(t)
		stdin, out := strings.NewReader(c.stdin), new(strings.Builder)
		Run(r.env, c.args, stdin, out)
		if out.Len() > 0 || stdin.Len() > 0 || !strings.Contains(r.logged(), want) {
			t.Errorf("%s: printed %q, left %d bytes, logged %q", want, out, stdin.Len(), r.logged())
		}
	}
}

func TestAHugePayloadIsDrained(t *testing.T) {
	stdin := strings.NewReader(strings.Repeat(" ", maxPayload+9))
	if _, err := drain(stdin); err == nil || !strings.Contains(err.Error(), "over the limit") || stdin.Len() > 0 {
		t.Errorf("left %d bytes, and gave %v", stdin.Len(), err)
	}
}

func TestPanicsAndDeadlinesAreErrors(t *testing.T) {
	if _, err := deadline.Within(time.Minute, func(context.Context) (int, error) { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("a panic gave %v", err)
	}
	stuck, release := io.Pipe()
	defer func() { _ = release.Close() }()
	if _, err := deadline.Within(time.Millisecond, func(context.Context) ([]byte, error) { return drain(stuck) }); err == nil {
		t.Error("a stdin that never ends gave no error")
	}
}

func TestEachEventHasAHandlerThatGivesUpBeforeTheClient(t *testing.T) {
	for _, host := range transcript.Hosts() {
		p := protocolOf(host)
		for _, e := range EventsOf(host) {
			for _, arg := range []string{"", e.Arg()} {
				if arg == "" && e.Cues { // a bare hook is the event's other entry
					continue
				}
				if h, ok := handlerFor(p.translate(e.Name), arg, p.habits()); !ok || h.deadline >= time.Duration(e.Timeout)*time.Second {
					t.Errorf("%s, %s %s: handler %v, deadline %v", host, e.Name, arg, ok, h.deadline)
				}
			}
		}
	}
}

func TestTheKillSwitch(t *testing.T) {
	r := newRig(t)
	r.env.Environ = append(r.env.Environ, "CARRYOVER_DISABLE=1")
	r.Turn(grams)
	r.expect(r.digest(fake.Vague), "!carryover")
	if _, err := os.Stat(r.env.Store.Dir); err == nil {
		t.Error("a store was made")
	}
}

func TestTheDigestNeedsNoStore(t *testing.T) {
	write := func(r *rig, name, content string) error {
		return errors.Join(os.MkdirAll(r.env.Store.Dir, 0o700), os.WriteFile(r.env.Store.Path(name), []byte(content), 0o600))
	}
	for name, c := range map[string]struct {
		spoil   func(r *rig) error
		entries int // that the store's folder may hold afterwards, or -1
		logged  string
	}{
		"a file in its place": {spoil: func(r *rig) error { return os.WriteFile(r.env.Store.Dir, nil, 0o600) }},
		"a relative path":     {spoil: func(r *rig) error { r.env.Store.Dir = "relative"; return nil }},
		"a newer format":      {spoil: func(r *rig) error { return write(r, "format", "carryover store 99\n") }, entries: 1},
		"a broken config":     {spoil: func(r *rig) error { return write(r, "config.yaml", "archive: [") }, entries: -1, logged: "config.yaml"},
		"a full disk": {entries: -1, spoil: func(r *rig) error {
			err := r.env.Store.Create()
			r.env.Store.Fault = func(string, string) error { return errors.New("no space left on device") }
			return err
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Turn(grams)
			if err := c.spoil(r); err != nil {
				t.Fatal(err)
			}
			r.expect(r.digest(fake.Vague), grams)
			r.expect(r.logged(), c.logged)
			if entries, _ := filepath.Glob(r.env.Store.Path("*")); c.entries >= 0 && len(entries) != c.entries {
				t.Errorf("the store holds %q", entries)
			}
		})
	}
}

func TestAStopBeforeTheTranscriptExistsIsNoError(t *testing.T) {
	r := newRig(t)
	r.path = filepath.Join(r.env.ClaudeDir, "projects", "-home-dev-shop", r.Session+".jsonl")
	if out := r.fire("Stop"); out != "" || r.logged() != "" {
		t.Errorf("printed %q and logged %q", out, r.logged())
	}
}
