//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/carryover/carryover/bench/speed/internal/synth"
)

// sweepEvery is how often the watcher sweeps although nothing has changed.
const sweepEvery = 10 * time.Minute

// idleWatcher does not wait for a periodic sweep. It charges each interval
// with all that the watcher used up to its rest, which is one such sweep.
func idleWatcher(b *bench, r *result) error {
	h := b.home("watcher")
	for i := range b.scaled(10_000) {
		id := fmt.Sprintf("%08x-0000-4000-8000-000000000000", i)
		path := fmt.Sprintf("%s/-project-%d/%s.jsonl", h.projects, i%100, id)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		var text strings.Builder
		err := madeUp(id, b.path(fmt.Sprint("project-", i%100)), uint64(i), func(*synth.Session) {})(&text)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text.String()), 0o600)); err != nil {
			return err
		}
	}
	time.Sleep(3 * time.Second) // a file that has only just changed is read again by the next sweep
	if err := h.prepare(b.binary, "watch", "--once"); err != nil {
		return err
	}
	watcher := h.command(b.ctx, b.binary, "watch")
	if err := watcher.Start(); err != nil {
		return err
	}
	period := time.Duration(b.scaled(int(10 * time.Second)))
	settled, _, err1 := usageAfter(period/2, watcher.Process.Pid)
	used, memory, err2 := usageAfter(period, watcher.Process.Pid)
	if err := errors.Join(err1, err2, watcher.Process.Signal(syscall.SIGTERM), watcher.Wait()); err != nil {
		return err
	}
	r.atMost(40, memory, " MB at rest")
	r.atMost(0.5, 100*((used-settled).Seconds()/period.Seconds()+settled.Seconds()/sweepEvery.Seconds()), "% of a core, periodic sweeps included")
	return nil
}

// usageAfter waits, and then reads a process's time on the CPU and its resident
// megabytes. It needs Linux.
func usageAfter(wait time.Duration, pid int) (cpu time.Duration, memory float64, err error) {
	time.Sleep(wait)
	scan := func(path string, into ...any) {
		data, readErr := os.ReadFile(path)
		_, scanErr := fmt.Sscan(string(data), into...)
		err = errors.Join(err, readErr, scanErr)
	}
	var size, pages float64
	scan(fmt.Sprintf("/proc/%d/statm", pid), &size, &pages)
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // only a pattern can fail
	if len(threads) == 0 {
		return 0, 0, errors.New("this row needs Linux's /proc/PID/task/*/schedstat")
	}
	for _, path := range threads {
		var ran time.Duration
		scan(path, &ran)
		cpu += ran
	}
	return cpu, pages * float64(os.Getpagesize()) / mb, err
}
