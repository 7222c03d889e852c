// Package handoff writes what a new session needs in order to carry on an
// earlier one.
//
// [Sessions.Latest] or [Sessions.Find] chooses the session, by a glance at both
// ends of each transcript. [Session.Handoff] and [Session.Outline] then
// read all of it. Nothing here writes a file, and all text is masked.
package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

// longestWait tells a session that waits for an answer from one that was cut off at the call.
const longestWait = time.Minute

// ErrNone is the error of a project that has no session to carry on.
var ErrNone = errors.New("no earlier session")

// Session is a session that can be handed off.
type Session struct {
	ID      string
	Project string
	Cwd     string    // where it started
	Title   string    // the host's, or else the start of its first prompt; on one line
	Branch  string    // the last that a record names
	Active  time.Time // when it last was
	// Worked says that it edited a file, was compacted, or took several steps.
	Worked bool

	path     string             // of the live transcript, or else
	archived archive.Generation // its newest copy
	store    store.Store        // whose redactions hold for the live transcript too
}

// Sessions is the live and the archived sessions, less the forgotten ones.
type Sessions struct {
	Store   store.Store
	Folders transcript.Folders
}

// Choice says which sessions Latest chooses among.
type Choice struct {
	Project string
	Except  string    // the id of the session that asks, if it is known
	Since   time.Time // none that was last written before this
	Now     time.Time
}

// Latest returns a project's latest session that worked, and failing that the
// latest in which the user said anything. It passes over one that is waiting
// for carryover's answer just now, since that is the one that asks.
func (all Sessions) Latest(ctx context.Context, c Choice) (Session, error) {
	var idle []Session
	here := links.Of(all.Store, c.Project)
	for _, s := range all.list(c.Since) {
		if s.ID == c.Except || archive.Forgotten(all.Store, s.ID) || !s.place() || !slices.Contains(here, s.Project) {
			continue
		}
		written := s.Active
		g, err := s.glance(ctx)
		switch {
		case ctx.Err() != nil:
			return Session{}, ctx.Err()
		case err != nil, g.waiting && c.Now.Sub(written) < longestWait:
		case s.Worked:
			return s, nil
		case g.prompt != "":
			idle = append(idle, s)
		}
	}
	if len(idle) == 0 {
		return Session{}, ErrNone
	}
	return idle[0], nil
}

// Find returns the one session whose id starts like this. The error wraps
// archive.ErrNotFound or archive.ErrAmbiguous.
func (all Sessions) Find(ctx context.Context, start string) (Session, error) {
	id, err := all.Complete(start)
	if err != nil {
		return Session{}, err
	}
	s := Session{ID: id, store: all.Store}
	if s.path, err = all.Folders.Locate(id); err != nil || archive.Forgotten(all.Store, id) {
		if s, err = all.archived(id); err != nil {
			return s, err
		}
	}
	s.place()
	_, err = s.glance(ctx)
	return s, err
}

// Complete returns the id of the one session that starts like this.
func (all Sessions) Complete(start string) (string, error) {
	archived, err := archive.IDs(all.Store)
	ids := map[string]bool{}
	for _, id := range archived {
		ids[id] = true
	}
	for _, f := range all.Folders.Sessions() {
		ids[f.ID] = true
	}
	id, unknown := archive.Complete(start, slices.Sorted(maps.Keys(ids)))
	if unknown != nil {
		return "", cmp.Or(err, unknown)
	}
	return id, nil
}

// list returns the sessions, the last written first, as yet unread.
func (all Sessions) list(since time.Time) (list []Session) {
	live := map[string]bool{}
	for _, f := range all.Folders.Sessions() {
		if !live[f.ID] && f.Modified.After(since) {
			list = append(list, Session{ID: f.ID, Active: f.Modified, path: f.Path, store: all.Store})
		}
		live[f.ID] = true
	}
	ids, _ := archive.IDs(all.Store) // the live ones are still worth having
	for _, id := range ids {
		if live[id] {
			continue
		}
		// A folder is written after what it holds, so its time spares most manifests.
		if info, err := os.Stat(all.Store.Path("archive", id)); err == nil && info.ModTime().After(since) {
			if s, err := all.archived(id); err == nil && s.Active.After(since) {
				list = append(list, s)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Session) int { return b.Active.Compare(a.Active) })
	return list
}

func (all Sessions) archived(id string) (Session, error) {
	session, err := archive.Load(all.Store, id)
	if err != nil {
		return Session{}, err
	}
	return sessionOf(session)
}

// Describe returns what the two ends of an archived session's transcript show.
// With an error, it has what was read before.
func Describe(ctx context.Context, archived archive.Session) (Session, error) {
	s, err := sessionOf(archived)
	if err == nil {
		_, err = s.glance(ctx)
	}
	return s, err
}

func sessionOf(session archive.Session) (Session, error) {
	file, ok := session.Transcript()
	if !ok {
		return Session{}, fmt.Errorf("the archive has files of session %s, but not its transcript", session.ID)
	}
	return Session{ID: session.ID, Project: session.Project, Cwd: session.Cwd, Active: file.Newest().Modified, archived: file.Newest()}, nil
}

// place finds a live session's project, and reports whether the session has one.
func (s *Session) place() bool {
	if s.path != "" {
		first, _ := transcript.FirstRecord(s.path) // without one, it has no folder
		s.Cwd, s.Project = first.Cwd, transcript.Project(first.Cwd)
	}
	return s.Project != ""
}

// read passes the transcript to use, and reports whether bytes of it are lost.
func (s Session) read(use func(file io.ReaderAt, size int64) error) (damaged bool, err error) {
	if s.path == "" {
		file := s.archived.OpenPastDamage()
		defer file.Close()
		err := use(file, s.archived.Size)
		return len(file.Holes()) > 0, err
	}
	file, err := transcript.Open(s.path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	size, err := file.Size()
	if err != nil {
		return false, err
	}
	redactions, _ := s.store.Redactions() // doctor reports one that cannot be read
	return false, use(redactions.View(file), size)
}
