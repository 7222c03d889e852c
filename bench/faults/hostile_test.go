//go:build linux

package faults

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
)

func TestHostileIDsStayInTheStore(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.lived()
	root := filepath.Dir(w.home)
	outside, format := w.snapshot(root), w.read(w.store+"/format")
	for _, id := range []string{"../../x", "../../../../../x", root + "/x", "..", "a\x00b\n", strings.Repeat("x", 5000)} {
		for _, field := range []string{"session_id", "agent_id"} {
			for _, e := range everyEvent {
				s.fire(e.with(fake.Fields{field: id}))
			}
		}
		if !strings.Contains(id, "\x00") { // which no argument can hold
			for _, args := range [][]string{{"forget", "--yes"}, {"restore"}, {"sessions"}, {"show"}, {"notes", "--remove"}} {
				if p := w.try(append(args, id)...); p.ok() {
					t.Errorf("%v", p)
				}
			}
		}
	}
	w.unchanged(root, outside, w.store)
	w.walk(w.store, func(path string, entry fs.DirEntry) {
		if entry.Name() == "x" || strings.HasSuffix(entry.Name(), "-..") {
			t.Errorf("an id became the path %s", path)
		}
	})
	if w.read(w.store+"/format") != format {
		t.Error("the store's format changed")
	}
	w.sound(s)
}

// plant puts one of each special file in dir, named by pattern, and returns their paths.
func (w *world) plant(dir, pattern, target string) (paths []string) {
	name := func(kind string) string {
		paths = append(paths, filepath.Join(dir, strings.Replace(pattern, "*", kind, 1)))
		return paths[len(paths)-1]
	}
	w.must(os.MkdirAll(dir, 0o700), syscall.Mkfifo(name("fifo"), 0o600), os.Symlink("/dev/zero", name("device")))
	loop := name("loop")
	w.must(os.Symlink(loop, loop), os.Symlink(dir, name("up")), os.Symlink("nowhere", name("dangling")), os.Symlink(target, name("link")))
	return paths
}

func TestLinksLoopsAndFIFOs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.lived()
	private := w.home + "/private.jsonl"
	secret := fake.New("private")
	secret.Turn("The vault opens with zanzibar.")
	w.write(private, secret.String())
	project, beside := filepath.Dir(s.path), strings.TrimSuffix(s.path, ".jsonl")
	w.plant(w.store+"/spool", "*.json", private)
	w.write(w.store+"/spool/private.json", `{"v":1,"transcript":"`+private+`"}`)
	w.plant(beside+"/subagents", "agent-*.jsonl", private)
	w.plant(beside+"/tool-results", "*.txt", private)
	w.plant(project+"/memory", "*.md", private)
	w.must(syscall.Mkfifo(w.claude+"/projects/fifo", 0o600), os.Symlink("loop", w.claude+"/projects/loop"))
	transcripts := w.plant(project, "*.jsonl", private)

	stopWatching := w.watch()
	w.plant(w.claude+"/projects/-later", "*.jsonl", private)
	for _, e := range everyEvent {
		s.fire(e)
		for _, path := range transcripts[:len(transcripts)-1] { // a hook may be given a link to a real one
			s.fire(e.with(fake.Fields{"transcript_path": path, "session_id": strings.TrimSuffix(filepath.Base(path), ".jsonl")}))
		}
	}
	stopWatching()
	for _, line := range []string{"doctor", "digest", "retro", "reconcile", "pending", "sessions"} {
		w.try(line)
	}
	s.grow(0)
	s.compact()
	w.sound(s)
	if found := w.run("recall", "--all", "vault", "opens") + w.run("notes", "--all"); strings.Contains(found, "zanzibar") {
		t.Errorf("a link was followed out of the projects folder:\n%s", found)
	}
	if left, _ := filepath.Glob(w.store + "/spool/*"); len(left) > 0 {
		t.Errorf("the spool keeps %q", left)
	}
	if log := w.log(); strings.Contains(log, "gave up after 20s") || strings.Contains(log, "gave up after 10s") {
		t.Errorf("a hook blocked:\n%s", log)
	}
	if w.read(private) != secret.String() {
		t.Error("the target of a link was changed")
	}
}

// Everything was written while the clock stood ten years ahead.
func TestClockWasInTheFuture(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s, future := w.lived(), time.Now().AddDate(10, 0, 0)
	s.Now = future
	s.grow(4 << 10)
	w.allowSweeps()
	s.fire(preCompact)
	s.fire(summarised.with(fake.Fields{"last_assistant_message": "<summary>" + rule + "</summary>"}))
	s.fire(end)
	w.quiesce()
	w.walk(w.home, func(path string, _ fs.DirEntry) { w.must(os.Chtimes(path, future, future)) })

	s.Now = time.Now()
	s.Turn("From now on, always write prices in euros.")
	s.grow(0)
	if text := s.fire(compacted); !strings.Contains(text, rule) || !strings.Contains(text, "prices in euros") {
		t.Errorf("the digest believes a summary from the future, or misses the present: %q", text)
	}
	w.quiesce()
	w.archived(s) // by the sweep that the hook started
	w.write(w.store+"/config.yaml", "archive:\n  max_age: 30d\n")
	w.sound(s)
}

func TestClosedStreams(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.lived()
	reader, deaf, err := os.Pipe()
	w.must(err, reader.Close())
	defer deaf.Close()
	for _, e := range everyEvent {
		p := s.hook(e)
		p.Stdout, p.Stderr = deaf, deaf
		w.reply(p)
	}
	if !strings.Contains(w.log(), "broken pipe") {
		t.Errorf("no hook met the closed pipe:\n%s", w.log())
	}
	// With nothing open in their place, a file of ours could be taken for a stream.
	for _, closing := range []string{">&-", "<&- >&- 2>&-"} {
		w.wrapper = []string{"/bin/sh", "-c", `exec "$@" ` + closing, "sh"}
		for _, e := range everyEvent {
			s.grow(0)
			s.fire(e)
		}
		w.try("watch", "--once")
	}
	w.wrapper = nil
	w.sound(s)
}

func TestPastALimitAHookSkipsAndLogs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.session("5e551011")
	for cause, payload := range map[string]string{
		"over the limit of 64 MiB":     `{"x":"` + strings.Repeat("x", 64<<20) + `"}`,
		"nests deeper than 500 levels": `{"x":` + strings.Repeat("[", 1<<20),
	} {
		if w.reply(w.command(payload, "hook", "Stop")); !strings.Contains(w.log(), cause) {
			t.Errorf("the log lacks %q:\n%s", cause, w.log())
		}
	}
	// A record may nest to any depth, wherever it does.
	deep := strings.Repeat(`{"a":[`, 100_000) + strings.Repeat("]}", 100_000)
	for _, record := range []string{
		`{"type":"user","origin":%,"toolUseResult":%,"message":{"content":[{"type":"tool_result","content":[%]}]}}`,
		`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":%}]}}`,
		`{"type":"attachment","attachment":%}`,
		`{"type":"system","subtype":"compact_boundary","compactMetadata":%}`,
	} {
		s.WriteString(strings.ReplaceAll(record, "%", deep) + "\n")
	}
	s.grow(0)
	s.fire(stop)
	s.compact()
	w.sound(s)
}

func TestALinePastTheLimitCostsOnlyItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.session("5e551011")
	w.must(os.Truncate(s.path, 257<<20)) // a hole, which takes no disk
	s.WriteString("\n")
	s.Turn("From now on, always write prices in euros.")
	s.grow(0)
	if text := s.fire(compacted); !strings.Contains(text, rule) || !strings.Contains(text, "prices in euros") {
		t.Errorf("the digest lacks what stood around the line: %q", text)
	}
	if !strings.Contains(w.log(), "skipped 1 line") {
		t.Errorf("the log lacks the skip:\n%s", w.log())
	}
}
