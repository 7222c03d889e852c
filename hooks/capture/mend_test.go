package capture_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
)

func (w *world) segments(id string) []string {
	paths, err := filepath.Glob(w.Store.Path("archive", id, "*.zst"))
	w.must(err)
	return paths
}

func TestSweepMendsAnUnchangedTranscript(t *testing.T) {
	for name, harm := range map[string]func(w *world, segment string){
		"missing": func(w *world, segment string) { w.must(os.Remove(segment)) },
		"changed in place, and found by verify": func(w *world, segment string) {
			w.must(os.Truncate(segment, 9))
			w.must(capture.Recheck(w.Store))
		},
	} {
		w := acceptedWorld(t)
		w.session("s", "/shop", time.Hour)
		w.sweep()
		time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
		harm(w, w.segments("s")[0])
		w.sweep()
		if report, err := archive.Verify(t.Context(), w.Store, "s"); err != nil || report.Bytes == 0 || len(report.Problems) > 0 {
			t.Errorf("%s: %+v, %v", name, report, err)
		}
	}
}

func TestMaxSizeCountsBlocks(t *testing.T) {
	w := acceptedWorld(t)
	path := filepath.Join(w.Root(), "p", "old.jsonl")
	for i := range 30 {
		w.must(w.Cut(t.Context(), w.write(path, strings.Repeat("line\n", i+1)), "/shop"))
	}
	w.must(os.Chtimes(w.session("new", "/shop", 0), time.Time{}, w.now))
	w.sweep()
	old, err := archive.Load(w.Store, "old")
	w.must(err)
	if w.status().Bytes < 3*old.Stored {
		t.Skip("this file system packs small files")
	}
	w.write(w.Store.ConfigPath(), "archive: {max_size: "+strconv.FormatInt(2*old.Stored, 10)+"B}")
	w.sweep()
	w.holds("new")
}

func TestSweepServesAnotherProfilesSpoolRecord(t *testing.T) {
	w := newWorld(t)
	other := *w
	other.ClaudeDir = t.TempDir()
	path := other.session("work", "/shop", 0)
	w.write(w.Store.Path("spool", "work.json"), `{"v":1,"transcript":`+strconv.Quote(path)+`}`)
	w.sweep()
	w.holds("work")
	if w.status().Spooled != 0 || len(w.warnings) > 0 {
		t.Errorf("%+v, %v", w.status(), w.warnings)
	}
}

func TestSilentWatcherDoesNotStopSweeps(t *testing.T) {
	w := newWorld(t)
	unlock, err := w.BecomeWatcher(t.Context())
	w.must(err)
	defer unlock()
	w.Executable, w.Env = filepath.Join(t.TempDir(), "absent"), nil // so that starting it fails
	if err := w.StartSweep(); err != nil {
		t.Errorf("beside a live watcher, a sweep was started: %v", err)
	}
	w.now = w.now.Add(time.Hour)
	if err := w.StartSweep(); err == nil {
		t.Error("no sweep was started")
	}
}
