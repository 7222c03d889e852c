//go:build linux

package faults

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/testdata/fake"
)

// watch starts the watcher, and returns the function that ends it.
func (w *world) watch() (stop func()) {
	w.Helper()
	p := w.command("", "watch", "--quiet-period", "10ms")
	p.Stderr = nil
	stderr, err := p.StderrPipe()
	w.must(err, p.Start())
	lines := bufio.NewReader(stderr)
	for line := ""; !strings.HasPrefix(line, "Watching"); {
		line, err = lines.ReadString('\n')
		w.must(err)
	}
	return func() {
		w.Helper()
		w.must(p.Process.Signal(syscall.SIGTERM))
		_, err := io.Copy(&p.stderr, lines)
		if w.must(err); !w.finish(p).ok() {
			w.Errorf("%v", p)
		}
	}
}

func (w *world) allowSweeps() {
	w.env = slices.DeleteFunc(w.env, func(v string) bool { return v == "CARRYOVER_SWEEP=off" })
}

func TestTwentyHooksAndTheWatcherOnAGrowingSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.allowSweeps()
	s := w.session("5e551011")
	stopWatching := w.watch()
	const rounds = 4
	for round := range rounds {
		s.Compact(fake.Vague)
		for range 10 {
			s.work(16 << 10)
		}
		var crowd []*process
		for i := range 20 {
			crowd = append(crowd, s.hook(everyEvent[i%len(everyEvent)]))
			w.must(crowd[i].Start())
			s.flush(7919) // a prime, so that the file mostly ends in half a line
		}
		w.run("note", fmt.Sprintf("Warehouse %d closes early.", round))
		for _, p := range crowd {
			s.flush(1009)
			w.reply(p)
		}
		s.flush(s.Len())
	}
	stopWatching()
	s.compact()
	w.sound(s)
	if n := gjson.Get(w.run("notes", "--json"), "notes.#").Int(); n != rounds {
		t.Errorf("%d notes of %d", n, rounds)
	}
	if listed := w.run("sessions", s.Session, "--json"); strings.Count(listed, `"segments"`) != 1 {
		t.Errorf("a file that only grew has not just one generation:\n%s", listed)
	}
}

func TestOneOfTwentyRegistrationsGivesTheDigest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.session("5e551011")
	digests := 0
	for _, e := range []event{preCompact, summarised, compacted} {
		var crowd []*process
		for i := range 20 {
			crowd = append(crowd, s.hook(e))
			w.must(crowd[i].Start())
		}
		for _, p := range crowd {
			digests += strings.Count(w.reply(p), rule)
		}
	}
	if digests != 1 {
		t.Errorf("%d digests\nlog: %s", digests, w.log())
	}
	w.sound(s)
}

func TestTheSweepThatAHookStartsFinishesAndEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.session("5e551011")
	s.fire(startup)
	s.grow(64 << 10)
	w.allowSweeps()
	w.session("07e4").fire(startup)
	w.quiesce()
	w.archived(s)
	w.sound(s)
}
