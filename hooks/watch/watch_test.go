package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const (
	record   = `{"type":"user","cwd":"/shop"}` + "\n"
	boundary = `{"type":"system","subtype":"compact_boundary"}` + "\n"
	never    = time.Hour
)

// rig runs a Watcher in which nothing but what a test sets up can cause a capture.
type rig struct {
	Watcher
	t      *testing.T
	afters atomic.Int32
	warned atomic.Int32
	stop   func()
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	r.Watcher = Watcher{
		Capturer: capture.Capturer{Store: sandbox.Store(t), ClaudeDir: t.TempDir(), Now: time.Now},
		Quiet:    never, every: never,
		After: func(context.Context) error { r.afters.Add(1); return nil },
		Warn:  func(error) { r.warned.Add(1) },
	}
	if err := capture.Accept(r.Capturer.Store); err != nil {
		t.Fatal(err)
	}
	return r
}

// start returns once the first sweep is over.
func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- r.Run(ctx) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			r.t.Error(err)
		}
	})
	r.t.Cleanup(r.stop)
	r.await("the first sweep", func() bool { return r.afters.Load() > 0 })
}

func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// add appends to a file of the project p.
func (r *rig) add(name, text string) {
	r.t.Helper()
	line := []byte(strings.TrimSuffix(text, "\n"))
	if err := (store.Disk{}).AppendLine(filepath.Join(r.Capturer.Root(), "p", name), line, false); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) archived(name string) int {
	id, _, _ := strings.Cut(strings.TrimSuffix(name, ".jsonl"), "/")
	s, _ := archive.Load(r.Capturer.Store, id)
	if f, ok := s.File(name); ok {
		return int(f.Newest().Size)
	}
	return 0
}

func (r *rig) awaitArchived(name, text string) {
	r.t.Helper()
	r.await(name, func() bool { return r.archived(name) == len(text) })
}

func TestBoundaryIsCapturedAtOnceAndTheRestAtTheEnd(t *testing.T) {
	r := newRig(t)
	r.add("s.jsonl", record)
	r.add("talk.jsonl", record)
	r.start()
	r.add("talk.jsonl", record)
	r.add("s.jsonl", boundary)
	r.awaitArchived("s.jsonl", record+boundary)
	r.add("s/subagents/agent-a.jsonl", boundary)
	r.awaitArchived("s/subagents/agent-a.jsonl", boundary)
	if r.archived("talk.jsonl") != len(record) {
		t.Error("a session was captured before its quiet period")
	}
	r.stop()
	if r.archived("talk.jsonl") != 2*len(record) {
		t.Error("what was waiting at the end was not captured")
	}
}

func TestQuietSessionsAndNewFolders(t *testing.T) {
	r := newRig(t)
	r.Quiet = time.Millisecond
	r.start() // with no projects folder yet
	for range 2 {
		r.add("s.jsonl", record)
		r.awaitArchived("s.jsonl", record)
		r.add("s.jsonl", record)
		r.add("s/tool-results/a.txt", "spilled\n")
		r.awaitArchived("s.jsonl", record+record)
		r.awaitArchived("s/tool-results/a.txt", "spilled\n")
		if err := os.RemoveAll(r.Capturer.Root()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOldSessionGetsItsWatchesBack(t *testing.T) {
	r := newRig(t)
	r.add("s/subagents/agent-a.jsonl", record)
	r.start()
	r.add("s.jsonl", boundary)
	r.awaitArchived("s.jsonl", boundary)
	r.add("s/subagents/agent-a.jsonl", boundary)
	r.awaitArchived("s/subagents/agent-a.jsonl", record+boundary)
}

func TestAutoMemoryRunsAfter(t *testing.T) {
	r := newRig(t)
	r.add("memory/a.md", "one\n")
	r.start()
	r.add("memory/a.md", "two\n")
	r.await("a second call of After", func() bool { return r.afters.Load() > 1 })
}

// deaf is a notifier that reports no change.
func deaf(addErr error, errs chan error) func() (notifier, error) {
	return func() (notifier, error) {
		add := func(string) error { return addErr }
		return notifier{add: add, remove: add, errors: errs}, nil
	}
}

func TestOverflowCausesASweep(t *testing.T) {
	r := newRig(t)
	errs := make(chan error)
	r.open = deaf(nil, errs)
	r.add("s.jsonl", record)
	r.start()
	r.add("s.jsonl", record)
	errs <- fsnotify.ErrEventOverflow
	r.awaitArchived("s.jsonl", record+record)
}

func TestWithoutWatchesSweepsGoOnAndWarnOnce(t *testing.T) {
	for name, open := range map[string]func() (notifier, error){
		"no watch left": deaf(syscall.ENOSPC, nil),
		"no file left":  deaf(syscall.EMFILE, nil),
		"no notifier":   func() (notifier, error) { return notifier{}, syscall.EMFILE },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.open, r.every = open, 10*time.Millisecond
			r.add("s.jsonl", record)
			r.start()
			r.add("s.jsonl", record)
			r.awaitArchived("s.jsonl", record+record)
			if r.warned.Load() != 1 {
				t.Errorf("%d warnings", r.warned.Load())
			}
		})
	}
	if got := (&run{Watcher: Watcher{every: never}, folders: folders{blind: true}}).interval(); got != blindEvery {
		t.Errorf("a blind watcher sweeps every %v", got)
	}
}

func TestOneWatcherPerStore(t *testing.T) {
	r := newRig(t)
	r.start()
	if err := r.Run(t.Context()); !errors.Is(err, store.ErrLocked) {
		t.Errorf("a second watcher: %v", err)
	}
	r.stop()
	if status, _ := capture.ReadStatus(r.Capturer.Store); status.Watching {
		t.Error("the lock was left")
	}
}
