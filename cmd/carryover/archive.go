package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
)

const emptyArchive = "The archive is empty. `carryover watch --once` fills it."

func (a *app) capturer() (capture.Capturer, error) {
	s, err := a.store()
	executable, _ := os.Executable() // without it, hooks start no sweep
	return capture.Capturer{Store: s, ClaudeDir: a.claudeDir, Executable: executable, Env: os.Environ(), Now: a.now}, err
}

// archived returns the session that a SESSION argument names.
func (a *app) archived(prefix string) (archive.Session, error) {
	s, err := a.store()
	if err != nil {
		return archive.Session{}, err
	}
	session, err := archive.Find(s, prefix)
	if errors.Is(err, archive.ErrNotFound) {
		forgotten, _ := archive.ForgottenIDs(s) // then the first error stands
		if id, unknown := archive.Complete(prefix, forgotten); unknown == nil {
			session, err = archive.Find(s, id) // which says that it was forgotten
		}
	}
	return session, sessionHint(err)
}

func sessionHint(err error) error {
	switch {
	case errors.Is(err, archive.ErrAmbiguous):
		return hinted{err, "give more of the id"}
	case errors.Is(err, archive.ErrNotFound) && !errors.Is(err, archive.ErrForgotten):
		return hinted{err, "`carryover sessions` lists the archive, and `carryover watch --once` brings it up to date"}
	}
	return err
}

// shortIDs gives each session the shortest start of its id, from eight
// characters on, that names it alone.
func shortIDs(ids []string) map[string]string {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	short := map[string]string{}
	for i, id := range ids {
		n := min(8, len(id))
		for n < len(id) && (i > 0 && strings.HasPrefix(ids[i-1], id[:n]) || i+1 < len(ids) && strings.HasPrefix(ids[i+1], id[:n])) {
			n++
		}
		short[id] = id[:n]
	}
	return short
}
