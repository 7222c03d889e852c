package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/bench/demo"
	"github.com/carryover/carryover/bench/retro"
	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/cues"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/install/doctor"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

var freeze = flag.Bool("freeze", false, "record the JSON shapes of this source as those of a release")

// A shape gives the JSON type of each field by its path, as in
// "status .hooks.scopes[]".
type shape map[string]string

// addValue adds the fields of a decoded JSON value.
func (s shape) addValue(path string, value any) {
	switch v := value.(type) {
	case map[string]any:
		s[path] = "object"
		for key, member := range v {
			s.addValue(path+"."+key, member)
		}
	case []any:
		s[path] = "array"
		for _, element := range v {
			s.addValue(path+"[]", element)
		}
	case string:
		s[path] = "string"
		if _, err := time.Parse(time.RFC3339, v); err == nil {
			s[path] = "time"
		}
	case float64:
		s[path] = "number"
	case bool:
		s[path] = "boolean"
	}
}

// addType adds every field that a value of type t can print.
func (s shape) addType(path string, t reflect.Type) {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Time]():
		s[path] = "time"
	case t.Kind() == reflect.Pointer:
		s.addType(path, t.Elem())
	case t.Kind() == reflect.Slice:
		s[path] = "array"
		s.addType(path+"[]", t.Elem())
	case t.Kind() == reflect.Struct:
		s[path] = "object"
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				s.addType(path, field.Type)
			case name != "" && name != "-":
				s.addType(path+"."+name, field.Type)
			}
		}
	case zero.CanInt():
		s[path] = "integer"
	default:
		s[path] = t.Kind().String()
	}
}

// keeps fails for each field of the golden file that s lacks or gives another
// type. Further fields are welcome.
func (s shape) keeps(t *testing.T, name string) {
	t.Helper()
	golden := filepath.Join("../../testdata/release", name)
	if *freeze {
		var lines bytes.Buffer
		for _, path := range slices.Sorted(maps.Keys(s)) {
			fmt.Fprintf(&lines, "%s\t%s\n", path, s[path])
		}
		writeFixture(t, golden, lines.String())
	}
	want, err := os.ReadFile(golden)
	if err != nil || len(want) == 0 {
		t.Fatalf("%s is empty or unread: %v", golden, err)
	}
	for line := range strings.Lines(string(want)) {
		if path, kind, _ := strings.Cut(strings.TrimSpace(line), "\t"); s[path] != kind {
			t.Errorf("%s was released as %s, and is now %q", path, kind, s[path])
		}
	}
}

func writeFixture(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// The exported types that reports are made of. This covers the fields that are
// printed only where they apply, and the tags, which apidiff does not compare.
func TestReleasedJSONTypes(t *testing.T) {
	got := shape{}
	for _, value := range []any{
		archive.Problem{}, capture.Summary{}, cues.Diagnostic{}, cues.Item{}, cues.Silence{}, demo.Result{},
		digest.Candidate{}, digest.Item{}, doctor.Finding{}, journal.Entry{}, notes.Changes{}, notes.Item{},
		notes.Note{}, recall.Excerpt{}, recall.Hit{}, retro.Report{}, transcript.Counts{},
	} {
		got.addType(fmt.Sprintf("%T ", value), reflect.TypeOf(value))
	}
	got.keeps(t, "types.txt")
}

// A tour runs commands in a home of its own, and gathers the shapes that they print.
type tour struct {
	t          *testing.T
	home, shop string
	got        shape
}

func (r *tour) run(stdin string, args ...string) []byte {
	r.t.Helper()
	cmd := exec.Command("carryover", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.shop, sandbox.Env(r.home), strings.NewReader(stdin)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && len(out) == 0 { // a report of faults comes with exit code 1
		r.t.Fatalf("carryover %q: %v\n%s", args, err, &stderr)
	}
	return out
}

// report files what a command prints under name.
func (r *tour) report(name, stdin string, args ...string) []byte {
	r.t.Helper()
	out := r.run(stdin, args...)
	var value any
	if err := json.Unmarshal(out, &value); err != nil {
		r.t.Fatalf("carryover %q: %v\n%s", args, err, out)
	}
	r.got.addValue(name+" ", value)
	return out
}

// json reports on a command with --json.
func (r *tour) json(args ...string) []byte {
	r.t.Helper()
	return r.report(args[0], "", append(args, "--json")...)
}

func (r *tour) payload(fields fake.Fields) string {
	data, err := json.Marshal(fields.With("cwd", r.shop))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

// Every report, from the real commands.
func TestReleasedJSONReports(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &tour{t, home, filepath.Join(home, "shop"), shape{}}
	writeFixture(t, filepath.Join(r.shop, ".git", "HEAD"), "ref: refs/heads/main\n")
	if err := os.Mkdir(filepath.Join(home, ".claude"), 0o700); err != nil {
		t.Fatal(err)
	}
	r.run("", "init", "--yes")
	r.json("demo")
	r.notes()
	path := r.session()
	r.json("status")
	r.json("doctor", "--managed", filepath.Join(home, "managed"))
	r.json("digest", "aaaa1111", "--explain")
	r.json("digest", "aaaa1111", "--delivered")
	r.json("retro", path)
	r.json("notes", "--deliveries")
	r.json("show", gjson.GetBytes(r.json("recall", "floats", "penny"), "hits.0.address").Str)
	r.cues()
	r.archive(path)

	// Which items a digest holds is no promise, so neither are the fields that only some items have.
	maps.DeleteFunc(r.got, func(path, _ string) bool {
		return strings.HasPrefix(path, "digest ") && slices.Contains([]string{".quote", ".request", ".command", ".status"}, filepath.Ext(path))
	})
	r.got.keeps(t, "reports.txt")
}

// session plays a session with a subagent and a compaction through the hooks,
// and returns the path of its transcript.
func (r *tour) session() string {
	claude := filepath.Join(r.home, ".claude")
	s := fake.New("aaaa1111")
	s.Cwd = r.shop
	s.Turn("We keep totals in cents because floats lost a penny.")
	s.User("Make refunds safe to retry.")
	s.Fail("go test ./refund/", "--- FAIL: TestRefundTwice (0.00s)\nFAIL")
	path := s.Save(r.t, claude)
	sub := s.Subagent("a1")
	sub.Turn("Find where refunds are stored.")
	sub.Save(r.t, claude)
	hook := func(event string, fields fake.Fields) []byte {
		return r.run(r.payload(fields.With("session_id", s.Session).With("transcript_path", path).With("hook_event_name", event)), "hook", event)
	}
	hook("SessionStart", fake.Fields{"source": "startup"})
	hook("PreCompact", fake.Fields{"trigger": "auto"})
	hook("SubagentStop", fake.Fields{"agent_id": "c1", "agent_type": "", "last_assistant_message": "<summary>" + fake.Vague + "</summary>"})
	reply := hook("SessionStart", fake.Fields{"source": "compact"})
	s.Compact(fake.Vague)
	s.Inject(gjson.GetBytes(reply, "hookSpecificOutput.additionalContext").Str)
	s.Turn("Show the refund on the receipt.")
	s.Save(r.t, claude)
	r.json("watch", "--once")

	writeFixture(r.t, filepath.Join(filepath.Dir(path), "memory", "approvals.md"), "Refunds need two approvals.\n")
	r.json("reconcile")
	r.json("pending", "--done", gjson.GetBytes(r.json("pending"), "items.0.id").Str)
	return path
}

func (r *tour) notes() {
	id := gjson.GetBytes(r.json("note", "Prices are in euros"), "note.id").Str
	r.json("note", "Prices are integer cents", "--replaces", id)
	r.json("note", "Prices are integer cents")
	id = gjson.GetBytes(r.json("note", "Deploy to staging first"), "note.id").Str
	r.json("notes")
	r.json("show", "note:"+id)
	r.json("notes", "--remove", id)
}

func (r *tour) cues() {
	writeFixture(r.t, filepath.Join(r.shop, "MEMHOOKS.md"), `---
schema: memhooks/v2
scope: shop
sensitivity: public
exclude: [drafts]
tags: [money]
entities: [{name: Cart, type: module, salience: 0.5}]
resources: [{name: total.go, kind: file, salience: 0.5}]
backends: {notes: {depth: 2}}
recall_queries:
  - Why are totals kept in cents?
  - Who feeds the zebra?
  - {query: "Which bugs came back?", priority: 0.5, tags: [bugs], when: {roles: [reviewer]}}
---
Tax is rounded last.
`)
	writeFixture(r.t, filepath.Join(r.home, ".carryover", "config.yaml"), "cues: {sensitivity: [public]}\n")
	r.report("cues explain", "", "cues", "explain", "--json")
	r.report("cues explain --answers", "", "cues", "explain", "--answers", "--json")
	r.report("cues handoff", r.payload(fake.Fields{"hook_event_name": "pre_llm_call"}), "cues", "handoff")
	r.report("cues remove", "", "cues", "remove", "--query", "Who feeds the zebra?", "--dry-run")
	r.report("cues prune", "", "cues", "prune", "--dry-run")
	writeFixture(r.t, filepath.Join(r.shop, "MEMHOOKS.md"), "---\nschema: memhooks/v2\nrecall_querys: []\n---\n")
	r.report("cues validate", "", "cues", "validate", "--json")
	r.report("cues validate --format sarif", "", "cues", "validate", "--format", "sarif")
}

func (r *tour) archive(path string) {
	r.json("sessions")
	if err := os.RemoveAll(filepath.Dir(path)); err != nil {
		r.t.Fatal(err)
	}
	r.json("restore", "aaaa1111")
	segments, err := filepath.Glob(filepath.Join(r.home, ".carryover", "archive", "aaaa1111", "main.*.zst"))
	if err != nil || len(segments) == 0 {
		r.t.Fatalf("no segment to damage: %v", err)
	}
	if err := os.Remove(segments[0]); err != nil {
		r.t.Fatal(err)
	}
	r.json("verify")
	r.json("forget", "aaaa1111", "--yes")
}
