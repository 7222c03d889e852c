package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

// Errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not in the archive")
	ErrAmbiguous = errors.New("ambiguous")
	ErrForgotten = errors.New("forgotten")
)

// Session is what the archive holds of one session.
type Session struct {
	ID       string
	Project  string    // transcript.Project of Cwd, when it was first captured
	Cwd      string    // empty if no record names one
	Source   string    // where the transcript was at the last capture
	Started  time.Time // the first record's time; zero if it has none
	Modified time.Time // the last change to any of its files
	Captured time.Time // the last capture that added something
	Size     int64     // bytes in the newest generation of every file
	Stored   int64     // bytes of its segments and manifest
	Files    []File    // the transcript first, then by name

	folder
	redactions store.Redactions // set for a writer
	order      int64            // the highest in the manifest
}

// File is one file of a session.
type File struct {
	// Name is the path from the project's folder, with slashes: "ID.jsonl",
	// "ID/subagents/agent-1.jsonl", "ID/tool-results/a.txt" or "memory/a.md".
	// For another host it starts with the host's name; see [transcript.BundleFile].
	Name        string
	Generations []Generation // oldest first; never empty

	merged []Generation // from another machine, and the start of one of Generations
}

// Newest returns the generation that was captured last.
func (f File) Newest() Generation { return f.Generations[len(f.Generations)-1] }

// File returns the file of that name.
func (s Session) File(name string) (File, bool) {
	if len(s.Files) == 0 {
		return File{}, false
	}
	if s.Files[0].Name == name {
		return s.Files[0], true
	}
	i, found := slices.BinarySearchFunc(s.Files[1:], name, func(f File, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return File{}, false
	}
	return s.Files[1+i], true
}

// Generation returns the generation, of any file, whose id starts with prefix.
func (s Session) Generation(prefix string) (Generation, error) {
	var found []Generation
	for _, f := range s.Files {
		for _, g := range f.chains() {
			if strings.HasPrefix(g.ID, prefix) {
				found = append(found, g)
			}
		}
	}
	switch len(found) {
	case 0:
		return Generation{}, fmt.Errorf("generation %q of session %s is %w", prefix, s.ID, ErrNotFound)
	case 1:
		return found[0], nil
	}
	return Generation{}, fmt.Errorf("%q is %w: %d generations of session %s start with it", prefix, ErrAmbiguous, len(found), s.ID)
}

// chains returns every generation, with those that a merge made redundant first.
func (f File) chains() []Generation { return slices.Concat(f.merged, f.Generations) }

// IDs returns the ids of the archived sessions, sorted. It reads no manifest.
func IDs(s store.Store) ([]string, error) {
	ids, err := namesIn(s.Path("archive"))
	if err != nil {
		return nil, err
	}
	forgotten, err := namesIn(s.Path("forgotten"))
	return slices.DeleteFunc(ids, func(id string) bool {
		_, found := slices.BinarySearch(forgotten, id)
		return found
	}), err
}

// List returns every session, the most recently changed first. One that cannot
// be read is left out and named in the error.
func List(s store.Store) ([]Session, error) {
	ids, err := IDs(s)
	var sessions []Session
	for _, id := range ids {
		switch session, loadErr := Load(s, id); {
		case loadErr == nil:
			sessions = append(sessions, session)
		case !errors.Is(loadErr, ErrNotFound):
			err = errors.Join(err, loadErr)
		}
	}
	slices.SortStableFunc(sessions, func(a, b Session) int { return b.Modified.Compare(a.Modified) })
	return sessions, err
}

// Load returns the session with exactly that id. Of a damaged manifest it
// gives what is intact, and Session.Damage names the rest.
func Load(s store.Store, id string) (Session, error) {
	if Forgotten(s, id) {
		return Session{}, fmt.Errorf("session %s is %w: it was %w", id, ErrNotFound, ErrForgotten)
	}
	session, err := load(s, id)
	if err != nil || len(session.Files) > 0 {
		if session.Source == "" && session.Cwd == "" {
			session.recoverOrigin()
		}
		return session, err
	}
	if damage := session.Damage(); len(damage) > 0 {
		return session, damage[0]
	}
	return session, fmt.Errorf("session %q is %w", id, ErrNotFound)
}

// Find returns the one session whose id is prefix or starts with it.
func Find(s store.Store, prefix string) (Session, error) {
	ids, err := IDs(s)
	if err != nil {
		return Session{}, err
	}
	id, err := Complete(prefix, ids)
	if errors.Is(err, ErrNotFound) && Forgotten(s, prefix) {
		return Load(s, prefix)
	}
	if err != nil {
		return Session{}, err
	}
	return Load(s, id)
}

// Complete returns the one id that is prefix or starts with it.
func Complete(prefix string, ids []string) (string, error) {
	var found []string
	for _, id := range ids {
		if id == prefix {
			return id, nil
		}
		if prefix != "" && strings.HasPrefix(id, prefix) && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("session %q is %w", prefix, ErrNotFound)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("%q is %w: %d sessions start with it, such as %s and %s", prefix, ErrAmbiguous, len(found), found[0], found[1])
}

// namesIn lists the session ids in a folder that need not exist.
func namesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, entry := range entries {
		if store.Name(entry.Name()) == entry.Name() {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

func sessionDir(s store.Store, id string) string { return s.Path("archive", store.Name(id)) }

func lockName(id string) string { return "archive-" + shortHash(store.Name(id)) }
