//go:build unix

package capture_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carryover/carryover/transcript/archive"
)

func TestLinksAndFIFOsAreSkipped(t *testing.T) {
	w := acceptedWorld(t)
	path := w.session("s", "/shop", 0)
	project, beside := filepath.Dir(path), strings.TrimSuffix(path, ".jsonl")
	private := w.write(filepath.Join(t.TempDir(), "private.txt"), "private\n")
	w.write(beside+"/tool-results/a.txt", "spilled")
	w.must(os.MkdirAll(w.Store.Path("spool"), 0o700))
	for _, dir := range []string{w.Root(), project, beside + "/tool-results", w.Store.Path("spool")} {
		w.must(errors.Join(
			syscall.Mkfifo(dir+"/fifo.jsonl", 0o600), os.Symlink(private, dir+"/link.jsonl"),
			os.Symlink("loop", dir+"/loop"), os.Symlink(".", dir+"/self"),
		))
	}
	w.must(os.Symlink(filepath.Dir(private), project+"/t"))
	w.write(project+"/t.jsonl", "its folder is a link\n")
	w.must(errors.Join(w.End(t.Context(), project+"/fifo.jsonl", ""), w.End(t.Context(), project+"/link.jsonl", "")))

	summary := w.sweep()
	w.holds("s", "t")
	for id, want := range map[string]int{"s": 2, "t": 1} {
		if s, err := archive.Load(w.Store, id); err != nil || len(s.Files) != want {
			t.Errorf("%s has the files %+v, %v", id, s.Files, err)
		}
	}
	if _, err := os.Stat(private); err != nil || summary.Failed > 0 || w.status().Spooled > 0 {
		t.Errorf("%v, %+v, %+v", err, summary, w.status())
	}
}

func TestProjectFolderMayBeALink(t *testing.T) {
	w := acceptedWorld(t)
	project := filepath.Dir(w.session("s", "/shop", 0))
	elsewhere := filepath.Join(t.TempDir(), "kept-with-the-code")
	w.must(errors.Join(os.Rename(project, elsewhere), os.Symlink(elsewhere, project)))
	w.sweep()
	w.holds("s")
}

func TestWhenAHookStartsASweep(t *testing.T) {
	w := newWorld(t)
	w.Executable = filepath.Join(t.TempDir(), "missing") // so each attempt is an error
	starts := func(want bool, when string) {
		t.Helper()
		if err := w.StartSweep(); errors.Is(err, os.ErrNotExist) != want {
			t.Errorf("%s: %v", when, err)
		}
	}
	starts(false, "with CARRYOVER_SWEEP=off")
	w.Env = nil
	starts(true, "at first")
	starts(false, "again at once")
	w.now = w.now.AddDate(10, 0, 0)
	starts(true, "much later")
	w.now = time.Now()
	starts(true, "once the clock is put right")
	w.write(w.Store.Path("spool", "s.json"), "{}")
	starts(true, "with a spool record")
	unlock, err := w.BecomeWatcher(t.Context())
	w.must(err)
	defer unlock()
	starts(false, "beside a watcher")
	if !w.status().Watching {
		t.Error("the status shows no watcher")
	}
}

func TestSweepHoldsNoPipeAndRunsAtLowPriority(t *testing.T) {
	w := newWorld(t)
	w.Env = []string{"PATH=/usr/bin:/bin"}
	fifo := w.Store.Path("out")
	w.Executable = w.write(filepath.Join(t.TempDir(), "carryover"), "#!/bin/sh\nexec >out\necho $1 $(nice)\n")
	var pipe [2]int // as the client might pass one on: not closed on exec
	w.must(errors.Join(os.Chmod(w.Executable, 0o700), syscall.Mkfifo(fifo, 0o600), syscall.Pipe(pipe[:])))
	defer syscall.Close(pipe[0]) //nolint:errcheck // only read from
	w.must(errors.Join(w.StartSweep(), syscall.Close(pipe[1])))

	// The program is stuck at the FIFO, so the pipe ends only if it has no copy.
	ended := make(chan struct{})
	go func() {
		_, _ = syscall.Read(pipe[0], make([]byte, 1))
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Error("the sweep holds its caller's pipe")
	}
	if got, err := os.ReadFile(fifo); !strings.HasPrefix(string(got), "sweep") || runtime.GOOS == "linux" && string(got) != "sweep 19\n" {
		t.Errorf("it printed %q, %v", got, err)
	}
}
