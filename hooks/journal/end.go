package journal

import (
	"bytes"

	"github.com/carryover/carryover/transcript/store"
)

// MarkEnded notes that a session is the last to have ended in its project, so
// that LastEnd need not read every journal.
func MarkEnded(s store.Store, project, session string) error {
	return s.WriteCache(endedPath(s, project), []byte(store.Name(session)+"\n"))
}

// LastEnd returns the End of the last session in a project, or a zero Entry.
func LastEnd(s store.Store, project string) (last Entry) {
	session, err := store.ReadFile(endedPath(s, project), 1<<10)
	if err != nil {
		return last
	}
	entries, _ := Read(s, string(bytes.TrimSpace(session))) // it may have been forgotten
	for _, e := range entries {
		if e.Kind == End {
			last = e
		}
	}
	return last
}

func endedPath(s store.Store, project string) string {
	return s.Path("cache", "ended", store.Name(project))
}
