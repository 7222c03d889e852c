// Package journal records what the hooks did for each session, so that
// doctor, the gate and the watcher can tell a miss from deliberate silence.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

const (
	version  = 1
	fileName = "journal.jsonl"
	maxSize  = 64 << 20
)

// Kind says what an Entry records.
type Kind string

// The kinds of entry.
const (
	Digest   Kind = "digest"   // a digest was handed to the client
	Silent   Kind = "silent"   // a compaction lost nothing worth a digest
	Missed   Kind = "missed"   // a compaction went by without our hook
	Late     Kind = "late"     // a missed digest was delivered afterwards
	Briefing Kind = "briefing" // notes were handed over at a session's start
	Nudge    Kind = "nudge"    // the gate spoke
	Kept     Kind = "kept"     // the reply to a nudge was read; Items counts the notes that it gave
	Lessons  Kind = "lessons"  // a summary was read for lessons; Items counts those kept
	Resumed  Kind = "resumed"  // a handoff of the session was given
	End      Kind = "end"      // the session ended
)

// Entry is one line of a session's journal.
type Entry struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`
	Session string    `json:"session"`
	Agent   string    `json:"agent,omitempty"`
	Project string    `json:"project,omitempty"`
	// Transcript is where the file was at the time.
	Transcript string `json:"transcript,omitempty"`
	// After names a compaction by the uuid of the boundary before it, which
	// is empty for the first: its own boundary is not on disk when hooks run.
	After string `json:"after,omitempty"`
	// ID is the mark that the delivered text carries, as Mark spells it.
	ID    string `json:"id,omitempty"`
	Items int    `json:"items,omitempty"`
	// Answered and Refused belong to Lessons: the summary had a Keep section, and
	// so many of its lines failed the verifier.
	Answered bool   `json:"answered,omitempty"`
	Refused  int    `json:"refused,omitempty"`
	Detail   string `json:"detail,omitempty"` // one masked line for people
}

// Append adds an entry to its session's journal.
func Append(s store.Store, e Entry) error {
	e.Version = version
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return s.AppendLine(filepath.Join(s.SessionDir(e.Session), fileName), line, false)
}

// Read returns a session's entries, oldest first, without any that it cannot read.
func Read(s store.Store, session string) ([]Entry, error) {
	data, err := store.ReadFile(filepath.Join(s.SessionDir(session), fileName), maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []Entry
	for line := range bytes.Lines(data) {
		var e Entry
		if json.Unmarshal(line, &e) == nil && e.Version == version {
			entries = append(entries, e)
		}
	}
	return entries, err
}

// All returns the entries of every session, session by session.
func All(s store.Store) ([]Entry, error) {
	sessions, err := os.ReadDir(s.Path("sessions"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []Entry
	for _, session := range sessions {
		if session.IsDir() {
			entries, readErr := Read(s, session.Name())
			all, err = append(all, entries...), errors.Join(err, readErr)
		}
	}
	return all, err
}
