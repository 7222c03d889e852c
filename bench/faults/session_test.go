//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/testdata/fake"
)

// rule is what every session starts with, and every digest must bring back.
const rule = "Never touch the migrations folder without asking me first."

// session is a transcript on disk, and the client that fires its hooks.
type session struct {
	*fake.Transcript
	w     *world
	path  string
	saved int
	noise *rand.Rand
}

func (w *world) session(id string) *session {
	s := &session{Transcript: fake.New(id), w: w, noise: rand.New(rand.NewPCG(1, 2))}
	s.Cwd = w.project
	s.Turn(rule)
	s.Fail("go test ./refund/", "--- FAIL: TestRefundTwice (0.00s)\n    refund_test.go:31: refunded 200, want 100\nFAIL")
	s.path, s.saved = s.Save(w, w.claude), s.Len()
	return s
}

// work adds about size bytes that compress badly, and no prompt: many would push
// the rule out of the digest.
func (s *session) work(size int) {
	var out strings.Builder
	for out.Len() < size/2 {
		fmt.Fprintf(&out, "%016x\n", s.noise.Uint64())
	}
	s.Bash("cat invoices.txt", out.String())
}

// flush appends to the file up to n of the bytes that it lacks.
func (s *session) flush(n int) {
	f, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
	s.w.must(err)
	n, err = f.Write(s.Bytes()[s.saved:min(s.saved+n, s.Len())])
	s.w.must(err, f.Close())
	s.saved += n
}

func (s *session) grow(size int) {
	s.work(size)
	s.flush(s.Len())
}

// event is a hook's name, and what its payload has besides the session.
type event struct {
	name   string
	fields fake.Fields
}

var (
	startup    = event{"SessionStart", fake.Fields{"source": "startup"}}
	resume     = event{"SessionStart", fake.Fields{"source": "resume"}}
	read       = event{"PostToolUse", fake.Fields{"tool_name": "Read", "tool_input": fake.Fields{"file_path": "cart/total.go"}}}
	stop       = event{"Stop", fake.Fields{"last_assistant_message": "Done."}}
	preCompact = event{"PreCompact", fake.Fields{"trigger": "auto"}}
	summarised = event{"SubagentStop", fake.Fields{"agent_id": "a1", "agent_type": "", "last_assistant_message": "<summary>" + fake.Vague + "</summary>"}}
	compacted  = event{"SessionStart", fake.Fields{"source": "compact"}}
	end        = event{"SessionEnd", fake.Fields{"reason": "other"}}

	everyEvent = []event{startup, read, stop, preCompact, summarised, compacted, resume, end}
)

// with returns the event with some fields replaced.
func (e event) with(fields fake.Fields) event {
	e.fields = maps.Clone(e.fields)
	maps.Copy(e.fields, fields)
	return e
}

func (s *session) hook(e event) *process {
	payload := fake.Fields{"hook_event_name": e.name, "session_id": s.Session, "transcript_path": s.path, "cwd": s.Cwd}
	maps.Copy(payload, e.fields)
	data, err := json.Marshal(payload)
	s.w.must(err)
	return s.w.command(string(data), "hook", e.name)
}

// fire runs a hook, and returns its text for the model.
func (s *session) fire(e event) string {
	s.w.Helper()
	return s.w.reply(s.hook(e))
}

// reply holds a hook to its contract: status 0, and the protocol or nothing.
func (w *world) reply(p *process) string {
	w.Helper()
	plain := p.Args[len(p.Args)-1] == preCompact.name // what it prints is for the summariser
	if w.finish(p); !p.ok() || p.stderr.Len() > 0 || p.stdout.Len() > 0 && !plain && !json.Valid(p.stdout.Bytes()) {
		w.Fatalf("the hook disturbed its caller: %v", p)
	}
	return gjson.Get(p.stdout.String(), "hookSpecificOutput.additionalContext").Str
}

// compact fires the hooks of a compaction, which must bring the rule back.
func (s *session) compact() {
	s.w.Helper()
	s.fire(preCompact)
	s.fire(summarised)
	text := s.fire(compacted)
	if !strings.Contains(text, rule) {
		s.w.Errorf("the digest lacks the rule: %q\nlog: %s", text, s.w.log())
	}
	s.Compact(fake.Vague)
	s.Inject(text)
	s.grow(0)
}

// lived returns a world in which every hook has fired and every cache exists.
func (w *world) lived() *session {
	s := w.session("5e551011")
	w.write(w.project+"/MEMHOOKS.md", "---\nschema: memhooks/v2\nrecall_queries:\n  - Why are totals kept in cents?\n---\n")
	w.write(w.claude+"/projects/-home-dev-shop/memory/deploys.md", "---\nname: deploys\ndescription: Deploys go out on Tuesdays\ntype: project\n---\nDeploys go out on Tuesdays.\n")
	w.run("note", "Totals are kept in cents because floats drift.")
	s.fire(startup)
	s.fire(read)
	s.compact()
	s.fire(stop)
	s.fire(end)
	w.run("watch", "--once")
	return s
}
