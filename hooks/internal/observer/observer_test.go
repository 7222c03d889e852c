//go:build unix

package observer_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/testdata/sandbox"
)

func newNotifier(t *testing.T) observer.Notifier {
	return observer.Notifier{Store: sandbox.Store(t), Env: sandbox.Env(t.TempDir())}
}

func install(t *testing.T, n observer.Notifier, name, script string, mode os.FileMode) {
	t.Helper()
	if err := os.MkdirAll(n.Store.Path("hooks"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(n.Store.Path("hooks", name), []byte(script), mode); err != nil {
		t.Fatal(err)
	}
}

// heard installs an observer that blocks on a FIFO, calls announce, and only
// then reads the FIFO: a notifier that waited would never get there.
func heard(t *testing.T, name, script string, announce func(observer.Notifier)) string {
	t.Helper()
	n := newNotifier(t)
	if err := syscall.Mkfifo(n.Store.Path("out"), 0o600); err != nil {
		t.Fatal(err)
	}
	install(t, n, name, "#!/bin/sh\nexec >out\n"+script+"\nexit 1\n", 0o700)
	announce(n)
	got := make(chan string, 1)
	go func() {
		data, _ := os.ReadFile(n.Store.Path("out"))
		got <- string(data)
	}()
	select {
	case text := <-got:
		if left, _ := os.ReadDir(n.Store.Path("cache")); len(left) > 0 {
			t.Errorf("left %v", left)
		}
		return text
	case <-time.After(time.Minute):
		t.Fatal("the observer did not run")
		return ""
	}
}

func TestEachObserverGetsItsLine(t *testing.T) {
	at := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	secret := "ghp_" + strings.Repeat("aB3", 12)
	for name, c := range map[string]struct {
		announce func(observer.Notifier)
		want     string
	}{
		"on-timeline-written": {
			func(n observer.Notifier) {
				n.Timeline(observer.Event{Kind: observer.Nudge, Time: at, Project: "/shop", Session: "s1"})
			},
			`{"v":1,"event":"nudge","time":"2026-03-01T09:00:00Z","project":"/shop","session":"s1"}` + "\n",
		},
		"on-checkpoint-written": {func(n observer.Notifier) { n.Checkpoint("/store/a digest.md") }, "/store/a digest.md\n"},
		"on-learning-written": {
			func(n observer.Notifier) { n.Learning(observer.Note{ID: "n1", Time: at, Text: "two\nlines " + secret}) },
			`{"v":1,"id":"n1","time":"2026-03-01T09:00:00Z","text":"two\nlines [redacted `,
		},
	} {
		got := heard(t, name, "[ -f /dev/stdin ] && cat", c.announce)
		if !strings.HasPrefix(got, c.want) || strings.Count(got, "\n") != 1 || strings.Contains(got, secret) {
			t.Errorf("%s got %q", name, got)
		}
	}
}

func TestObserverThatCallsUsStartsNoOther(t *testing.T) {
	env := heard(t, "on-checkpoint-written", "env", func(n observer.Notifier) { n.Checkpoint("x") })
	for inner, want := range map[string]bool{env: false, "PATH=/bin": true} {
		n := newNotifier(t)
		n.Env = strings.Split(inner, "\n")
		install(t, n, "on-checkpoint-written", "not a program", 0o700) // an attempt shows in the log
		n.Checkpoint("x")
		if _, err := os.Stat(n.Store.LogPath()); (err == nil) != want {
			t.Errorf("with the environment %q: %v", inner, err)
		}
	}
}

func TestAbsentOrBrokenObserver(t *testing.T) {
	n := newNotifier(t)
	before, _ := os.ReadDir(n.Store.Dir)
	n.Timeline(observer.Event{})
	observer.Notifier{}.Timeline(observer.Event{})
	if after, _ := os.ReadDir(n.Store.Dir); len(after) != len(before) || observer.List(n.Store) != nil {
		t.Errorf("with no observer, the store went from %v to %v", before, after)
	}
	install(t, n, "on-learning-written", "#!/bin/sh\n", 0o600)
	n.Learning(observer.Note{})
	if list := observer.List(n.Store); len(list) != 1 || list[0].Err == nil {
		t.Errorf("an observer that is not executable is listed as %v", list)
	}
}
