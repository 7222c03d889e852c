package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// maxLook is how much of a file's end is searched for a boundary at a time.
const maxLook = 32 << 20

// changes holds the sessions that have changed since they were last captured.
type changes struct {
	store    store.Store
	sessions map[string]*activity // by the transcript's path
}

type activity struct {
	last    time.Time
	written map[string]bool  // transcripts to search for a boundary
	seen    map[string]int64 // how far each has been searched
}

// touch notes a change to a file of the session that has that transcript.
func (c *changes) touch(session, path string, now time.Time) {
	a := c.sessions[session]
	if a == nil {
		a = &activity{written: map[string]bool{}, seen: map[string]int64{}}
		c.sessions[session] = a
	}
	a.last = now
	if strings.HasSuffix(path, ".jsonl") {
		a.written[path] = true
	}
}

// takeDue returns the sessions that have a new boundary, and then those that
// have been quiet; and forgets them.
func (c *changes) takeDue(now time.Time, quiet time.Duration) []string {
	var urgent, rested []string
	for session, a := range c.sessions {
		switch {
		case c.cannotWait(session, a):
			urgent = append(urgent, session)
		case now.Sub(a.last) >= quiet:
			rested = append(rested, session)
		default:
			continue
		}
		delete(c.sessions, session)
	}
	return append(urgent, rested...)
}

func (c *changes) takeAll() []string {
	all := slices.Collect(maps.Keys(c.sessions))
	clear(c.sessions)
	return all
}

// cannotWait reports whether a transcript has gained a boundary, or has shrunk.
func (c *changes) cannotWait(session string, a *activity) bool {
	defer clear(a.written)
	for path := range a.written {
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		from, ok := a.seen[path]
		if !ok {
			from = c.archived(session, path)
		}
		a.seen[path] = info.Size()
		if info.Size() < from || info.Size()-from > maxLook || hasBoundary(path, from, info.Size()) {
			return true
		}
	}
	return false
}

// archived returns how much of one of a session's files the archive has.
func (c *changes) archived(session, path string) int64 {
	held, _ := archive.Load(c.store, archive.SessionOf(session))
	for _, f := range held.Files {
		if strings.HasSuffix("/"+f.Name, "/"+filepath.Base(path)) { // transcripts are named after their ids
			return f.Newest().Size
		}
	}
	return 0
}

func hasBoundary(path string, from, to int64) bool {
	f, err := store.Open(path)
	if err != nil {
		return false // the capture reports it
	}
	defer f.Close()
	return archive.HasBoundary(f, from, to)
}
