package capture_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// world is a Capturer whose clock is a minute ahead, so that new files have settled.
type world struct {
	capture.Capturer
	t        *testing.T
	now      time.Time
	warnings []string
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, now: time.Now().Add(time.Minute)}
	w.Capturer = capture.Capturer{Store: sandbox.Store(t), ClaudeDir: t.TempDir(), Env: sandbox.Env("/home/dev"), Now: func() time.Time { return w.now }}
	return w
}

func acceptedWorld(t *testing.T) *world {
	w := newWorld(t)
	w.must(capture.Accept(w.Store))
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) write(path, content string) string {
	w.t.Helper()
	w.must(store.Disk{}.WriteCache(path, []byte(content)))
	return path
}

// session saves a transcript that was last written so long ago.
func (w *world) session(id, cwd string, age time.Duration) string {
	w.t.Helper()
	tr := fake.New(id)
	tr.Cwd = cwd
	tr.Turn("Add the coupon field")
	path := tr.Save(w.t, w.ClaudeDir)
	w.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	return path
}

func (w *world) sweep() capture.Summary {
	w.t.Helper()
	w.warnings = nil
	summary, err := w.Sweep(w.t.Context(), capture.Options{Warn: func(err error) { w.warnings = append(w.warnings, err.Error()) }})
	w.must(err)
	return summary
}

func (w *world) holds(want ...string) {
	w.t.Helper()
	if got, err := archive.IDs(w.Store); err != nil || !slices.Equal(got, want) {
		w.t.Fatalf("the archive holds %v, want %v (%v, %v)", got, want, err, w.warnings)
	}
}

func (w *world) status() capture.Status {
	w.t.Helper()
	status, err := capture.ReadStatus(w.Store)
	w.must(err)
	return status
}

func TestUntilConsentOnlyHookedSessionsAreArchived(t *testing.T) {
	w := newWorld(t)
	started, cut := w.session("started", "/shop", 0), w.session("cut", "/shop", 0)
	w.session("earlier", "/shop", 0)
	w.sweep()
	w.holds()
	w.must(w.Start(started))
	w.must(w.Cut(t.Context(), cut, ""))
	w.holds("cut")
	w.sweep()
	w.holds("cut", "started")
	w.must(capture.Accept(w.Store))
	w.sweep()
	w.holds("cut", "earlier", "started")
	if status := w.status(); !status.Accepted || status.Sessions != 3 || status.Bytes == 0 || w.now.Sub(status.LastSweep).Abs() > 2*time.Second {
		t.Errorf("%+v", status)
	}
}

func TestNoticeComesOnce(t *testing.T) {
	w := newWorld(t)
	if first, second := w.Notice(), w.Notice(); !strings.Contains(first, "raw") || second != "" {
		t.Errorf("%q, then %q", first, second)
	}
	off := newWorld(t)
	off.write(off.Store.ConfigPath(), "archive: {enabled: false}")
	if got := acceptedWorld(t).Notice() + off.Notice(); got != "" {
		t.Errorf("after init, or with the archive off: %q", got)
	}
}

func TestEndLosesNothing(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	w := newWorld(t)
	path := w.session("s", "/shop", 0)
	w.must(w.End(ended, path, ""))
	w.holds()
	if w.status().Spooled != 1 {
		t.Fatal("no spool record")
	}
	w.sweep()
	w.holds("s")
	w.must(w.End(t.Context(), path, ""))
	if w.status().Spooled != 0 {
		t.Error("a finished capture left its spool record")
	}
}

func TestFailureAtEveryStepOfEndAndSweep(t *testing.T) {
	for step, reached := 0, true; reached; step++ {
		w := acceptedWorld(t)
		path := w.session("s", "/shop", 0)
		w.session("t", "/shop", 0)
		left := step
		w.Store.Fault = func(string, string) error {
			if left--; left < 0 {
				return syscall.ENOSPC
			}
			return nil
		}
		err := w.End(t.Context(), path, "")
		w.sweep()
		if reached = left < 0; reached != (err != nil || len(w.warnings) > 0) {
			t.Fatalf("step %d: the failure was reported as %v, %v", step, err, w.warnings)
		}
		w.Store.Fault = nil
		w.sweep()
		w.holds("s", "t")
		for _, id := range []string{"s", "t"} {
			if report, err := archive.Verify(t.Context(), w.Store, id); err != nil || report.Bytes == 0 || len(report.Problems) > 0 || w.status().Spooled > 0 {
				t.Fatalf("step %d: %+v, %v, %+v", step, report, err, w.status())
			}
		}
	}
}

func TestSpoolIsOnlyADoorbell(t *testing.T) {
	w := newWorld(t)
	w.session("inside", "/shop", 0)
	outside := filepath.ToSlash(w.write(filepath.Join(w.ClaudeDir, "a", "b", "outside.jsonl"), "private\n"))
	w.write(w.Store.Path("spool", "outside.json"), `{"v":1,"transcript":"`+outside+`"}`)
	w.write(w.Store.Path("spool", "up.json"), `{"v":1,"transcript":"`+filepath.ToSlash(w.Root())+`/../up.jsonl"}`)
	w.write(w.Store.Path("spool", "torn.json"), `{"v":1,"tra`)
	newer := w.write(w.Store.Path("spool", "newer.json"), `{"v":2}`)
	w.sweep()
	w.holds()
	if left, _ := filepath.Glob(w.Store.Path("spool", "*")); len(w.warnings) != 3 || !slices.Equal(left, []string{newer}) {
		t.Errorf("left %v, with the warnings %q", left, w.warnings)
	}
}

func TestConfigKeepsSessionsOut(t *testing.T) {
	for config, want := range map[string][]string{
		"archive: {enabled: false}":               nil,
		"archive: {exlude: [~/private]}":          nil,
		"archive: {exclude: [~/private]}":         {"like", "old"},
		"archive: {max_age: 30d}":                 {"below", "like", "prompt"},
		"gate: never\narchive: {exclude: [/old]}": {"below", "like", "prompt"},
	} {
		for _, viaHook := range []bool{false, true} {
			w := acceptedWorld(t)
			w.write(w.Store.ConfigPath(), config)
			for _, path := range []string{
				w.session("below", "/home/dev/private/sub", 0), w.session("like", "/home/dev/private2", 0), w.session("old", "/old", 40*24*time.Hour),
				w.write(filepath.Join(w.Root(), "-home-dev-private", "prompt.jsonl"), `{"type":"queue-operation","content":"no folder yet"}`),
			} {
				if viaHook {
					_ = w.End(t.Context(), path, "") // a fault in the config is reported, and tested elsewhere
				}
			}
			if !viaHook {
				w.sweep()
			}
			w.holds(want...)

			w.must(os.Remove(w.Store.ConfigPath()))
			w.sweep()
			w.holds("below", "like", "old", "prompt")
		}
	}
}

func TestBoundsRemoveTheOldestAndTheyStayOut(t *testing.T) {
	w := acceptedWorld(t)
	for i, id := range []string{"a", "b", "c", "d"} {
		w.session(id, "/shop", time.Duration(4-i)*24*time.Hour)
	}
	w.sweep()
	w.write(w.Store.ConfigPath(), "archive: {max_age: 84h}")
	w.sweep()
	w.holds("b", "c", "d")

	w.write(w.Store.ConfigPath(), "archive: {max_size: "+strconv.FormatInt(w.status().Bytes-1, 10)+"B}")
	w.sweep()
	w.holds("c", "d")
	if summary := w.sweep(); summary.Captured+summary.Expired > 0 {
		t.Errorf("the next sweep did %+v", summary)
	}
	w.write(w.Store.ConfigPath(), "archive: {max_size: 1B}")
	w.sweep()
	w.holds("d")
}

func TestForgottenStaysForgotten(t *testing.T) {
	w := acceptedWorld(t)
	path := w.session("s", "/shop", 0)
	sub := fake.New("s").Subagent("old")
	sub.User("An old client kept this beside the sessions")
	w.write(filepath.Join(filepath.Dir(path), "agent-old.jsonl"), sub.String())
	memory := w.write(filepath.Join(filepath.Dir(path), "memory", "a.md"), "fact")
	w.sweep()
	w.holds("s")
	w.must(w.Forget(t.Context(), "s"))
	_, err := w.Memory(t.Context(), "s", memory, "/shop")
	w.must(errors.Join(err, w.Start(path), w.End(t.Context(), path, "")))
	if left, _ := filepath.Glob(w.Store.Path("s*", "*")); len(left) > 0 {
		t.Errorf("stored %v", left)
	}
	w.sweep()
	w.holds()
}

func TestMemoryKeepsEachVersion(t *testing.T) {
	w := newWorld(t)
	for _, content := range []string{"port 5432\n", "the port is 5433\n"} {
		_, err := w.Memory(t.Context(), "s", w.write(filepath.Join(w.Root(), "p", "memory", "db.md"), content), "/shop")
		w.must(err)
	}
	s, err := archive.Load(w.Store, "s")
	w.must(err)
	if f, _ := s.File("memory/db.md"); len(f.Generations) != 2 || s.Cwd != "/shop" {
		t.Errorf("%+v", s)
	}
}

func TestUnchangedTranscriptIsNotOpened(t *testing.T) {
	w := acceptedWorld(t)
	path := w.session("s", "/shop", time.Hour)
	compared := func() (total int64) {
		_, err := w.Sweep(t.Context(), capture.Options{Progress: func(_, n int64) { total = n }})
		w.must(err)
		return total
	}
	if compared() == 0 || compared() != 0 {
		t.Fatal("want one comparison, and then none")
	}
	for name, harm := range map[string]func(){
		"corrupt stamps": func() { w.write(w.Store.Path("cache", "stamps"), strings.Repeat("\xff", 99)) },
		"no cache":       func() { w.must(os.RemoveAll(w.Store.Path("cache"))) },
		"no archive":     func() { w.must(os.RemoveAll(w.Store.Path("archive"))) },
		"a new subagent": func() { w.write(strings.TrimSuffix(path, ".jsonl")+"/subagents/agent-a.jsonl", "x") },
		"a moved project": func() {
			w.must(os.Rename(filepath.Dir(path), filepath.Dir(path)+"2"))
			path = filepath.Dir(path) + "2/s.jsonl"
		},
	} {
		harm()
		if compared() == 0 || compared() != 0 {
			t.Errorf("after %s: want one comparison, and then none", name)
		}
		w.holds("s")
	}
}

func TestLargeImport(t *testing.T) {
	w := acceptedWorld(t)
	var want []string
	for i := range 150 {
		want = append(want, strconv.Itoa(1000+i))
		w.session(want[i], "/shop", 0)
	}
	// A move to a worktree can leave an older copy behind.
	moved := w.write(filepath.Join(w.Root(), "-a-worktree", "1000.jsonl"), "the later copy\n")
	w.must(os.Chtimes(moved, time.Time{}, w.now))
	var last int64
	summary, err := w.Sweep(t.Context(), capture.Options{Progress: func(done, total int64) {
		if done < last || done > total {
			t.Errorf("progress went from %d to %d of %d", last, done, total)
		}
		last = done
	}})
	w.holds(want...)
	if s, _ := archive.Load(w.Store, "1000"); err != nil || summary.Captured != 151 || summary.Bytes != last || s.Source != moved {
		t.Errorf("%+v, %v, with the later copy at %s", summary, err, s.Source)
	}
}

func TestMissedDigestIsRecordedOnce(t *testing.T) {
	w := acceptedWorld(t)
	tr := fake.New("s")
	w.must(journal.MarkInstalled(w.Store, tr.Now.Add(-time.Hour)))
	tr.Turn("One")
	tr.Compact(fake.Vague)
	tr.Save(t, w.ClaudeDir)
	if got := w.sweep().Missed; got != 1 {
		t.Errorf("the sweep found %d", got)
	}
	tr.Turn("Two")
	tr.Compact(fake.Vague)
	summary, err := w.Update(t.Context(), []string{tr.Save(t, w.ClaudeDir)}, capture.Options{})
	if again := w.sweep(); err != nil || summary.Missed != 1 || again.Missed != 0 {
		t.Errorf("%+v, %v, and then %+v", summary, err, again)
	}
}

func TestRepeatedFailureIsLoggedOnce(t *testing.T) {
	w := newWorld(t)
	log := w.NewLog(nil)
	for _, message := range []string{"write .tmp-123: full", "write .tmp-4567: full", "another"} {
		log.Warn(errors.New(message))
		log.Warn(&os.PathError{Op: "write", Path: message, Err: syscall.ENOSPC})
	}
	if data, err := os.ReadFile(w.Store.LogPath()); strings.Count(string(data), "\n") != 3 {
		t.Errorf("%q, %v", data, err)
	}
}
