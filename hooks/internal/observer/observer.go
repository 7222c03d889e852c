// Package observer tells the user's own executables about carryover's writes.
//
// An observer lies in the store's hooks folder and nowhere else. It is started
// detached, with one line on stdin, and nothing that it does comes back: no
// method here waits or fails. Call one after the write that it announces is
// durable. docs/observers.md is the contract.
package observer

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/internal/detach"
	"github.com/carryover/carryover/transcript/store"
)

const (
	version = 1

	timeline   = "on-timeline-written"
	checkpoint = "on-checkpoint-written"
	learning   = "on-learning-written"

	// guard is in the environment of all that an observer starts, and turns
	// observers off there, so one that calls carryover cannot loop.
	guard = "CARRYOVER_OBSERVER=1"
)

// Notifier starts observers. With no observer in place, a call costs one stat.
// The zero value starts none.
type Notifier struct {
	Store store.Store
	Env   []string // this process's environment, which observers inherit
}

// Kind says what an Event announces.
type Kind string

// The kinds of event.
const (
	Capture    Kind = "capture"
	Compaction Kind = "compaction"
	Nudge      Kind = "nudge"
	SessionEnd Kind = "session_end"
)

// Event is one line of the timeline.
type Event struct {
	Kind    Kind      `json:"event"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Session string    `json:"session"`
	Agent   string    `json:"agent,omitempty"`
	Bytes   int64     `json:"bytes,omitempty"`  // Capture: how many were new
	Missed  bool      `json:"missed,omitempty"` // Compaction: it got no digest
}

// Note is a note that was recorded.
type Note struct {
	ID       string    `json:"id"`
	Time     time.Time `json:"time"`
	Text     string    `json:"text"`
	Project  string    `json:"project"`
	Path     string    `json:"path,omitempty"` // the folder that it is about
	Session  string    `json:"session,omitempty"`
	Source   string    `json:"source,omitempty"`
	Replaces string    `json:"replaces,omitempty"`
	Kind     string    `json:"kind,omitempty"`
	Moment   string    `json:"moment,omitempty"`
	Quote    string    `json:"quote,omitempty"`
}

// Timeline announces an event to on-timeline-written.
func (n Notifier) Timeline(e Event) {
	n.notify(timeline, func(w io.Writer) error {
		e.Time = e.Time.UTC()
		mask(&e.Project, &e.Session, &e.Agent)
		return json.NewEncoder(w).Encode(struct {
			Version int `json:"v"`
			Event
		}{version, e})
	})
}

// Checkpoint announces the path of a saved digest to on-checkpoint-written.
func (n Notifier) Checkpoint(path string) {
	n.notify(checkpoint, func(w io.Writer) error {
		_, err := io.WriteString(w, path+"\n")
		return err
	})
}

// Learning announces a note to on-learning-written.
func (n Notifier) Learning(note Note) {
	n.notify(learning, func(w io.Writer) error {
		note.Time = note.Time.UTC()
		mask(&note.Text, &note.Project, &note.Path, &note.Session, &note.Moment, &note.Quote)
		return json.NewEncoder(w).Encode(struct {
			Version int `json:"v"`
			Note
		}{version, note})
	})
}

func mask(fields ...*string) {
	for _, field := range fields {
		*field = redact.Clean(*field)
	}
}

func (n Notifier) notify(name string, input func(io.Writer) error) {
	if n.Store.Dir == "" || slices.Contains(n.Env, guard) {
		return
	}
	path, err := find(n.Store, name)
	if path == "" {
		return
	}
	if err == nil {
		err = n.start(path, input)
	}
	if err != nil {
		// Not an error of ours, and doctor names an observer that cannot run.
		n.Store.Log(time.Now(), "debug", "observer "+name+" did not start: "+err.Error())
	}
}

// start gives the observer a file and not a pipe, so that it can read late or
// never, and nobody has to stay and feed it.
func (n Notifier) start(path string, input func(io.Writer) error) error {
	dir := n.Store.Path("cache")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	stdin, err := os.CreateTemp(dir, ".tmp-*")
	if err != nil {
		return err
	}
	defer func() {
		stdin.Close()
		_ = os.Remove(stdin.Name()) // Windows refuses while it is in use, and a sweep takes it later
	}()
	if err := input(stdin); err != nil {
		return err
	}
	if _, err := stdin.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return detach.Program{Path: path, Env: append(slices.Clip(n.Env), guard), Dir: n.Store.Dir, Stdin: stdin}.Start()
}

// find returns the path of an observer, which is empty if there is none, and
// why it cannot run.
func find(s store.Store, name string) (string, error) {
	path := s.Path("hooks", name)
	if runtime.GOOS == "windows" { // its name ends in one of PATHEXT
		path, _ = exec.LookPath(path)
		return path, nil
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return path, err
	case !info.Mode().IsRegular() || info.Mode()&0o111 == 0:
		return path, errors.New("not an executable file")
	}
	return path, nil
}

// Installed is an observer that the user has put in place.
type Installed struct {
	Name string
	Path string
	Err  error // why it cannot run
}

// List returns the observers that are in place.
func List(s store.Store) []Installed {
	var list []Installed
	for _, name := range []string{timeline, checkpoint, learning} {
		if path, err := find(s, name); path != "" {
			list = append(list, Installed{name, path, err})
		}
	}
	return list
}
