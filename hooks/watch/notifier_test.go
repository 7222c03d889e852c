package watch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/fsnotify/fsnotify"
)

// fsnotify's Add waits while its reader has events or an error to hand over.
func TestAddThatWaitsForItsEventsToBeTaken(t *testing.T) {
	r := newRig(t)
	r.open = func() (notifier, error) {
		events, failures := make(chan fsnotify.Event), make(chan error)
		first := true
		add := func(dir string) error {
			if first {
				for range 2 * backlog {
					events <- fsnotify.Event{Name: dir, Op: fsnotify.Chmod}
				}
				failures <- errors.New("one")
				failures <- errors.New("another")
			}
			first = false
			return nil
		}
		return notifier{add: add, remove: add, events: events, errors: failures}, nil
	}
	r.add("s.jsonl", record)
	r.start()
	r.awaitArchived("s.jsonl", record)
}

func TestWatchedFoldersAreMovedAndDeleted(t *testing.T) {
	r := newRig(t)
	r.add("s.jsonl", record)
	r.start()
	for i := range 300 {
		dir := filepath.Join(r.Capturer.Root(), "q"+strconv.Itoa(i))
		if err := os.MkdirAll(filepath.Join(dir, "s", "subagents"), 0o700); err != nil {
			t.Fatal(err)
		}
		_ = os.Rename(dir, dir+"-moved") // Windows may refuse while it is watched
		_ = os.RemoveAll(dir + "-moved")
	}
	r.add("s.jsonl", boundary)
	r.awaitArchived("s.jsonl", record+boundary)
}
