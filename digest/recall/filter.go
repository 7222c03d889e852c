package recall

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/recall/internal/terms"
)

// Filter narrows a search. A hit meets every field that is set.
type Filter struct {
	Since, Until time.Time // from Since, and before Until
	Session      string    // a whole id; its subagents count as the session
	// File is a path, or the end of one. It keeps the turns that read or edited
	// the file, and the texts that name it.
	File     string
	Speaker  string // one that a Hit can have
	Commands bool   // only lines that were given to a shell
}

// Speakers returns the values of Hit.Speaker.
func Speakers() (names []string) {
	for _, s := range speech.Searchable() {
		names = append(names, s.String())
	}
	return names
}

func (f Filter) check() error {
	if f.Speaker != "" && !slices.Contains(Speakers(), f.Speaker) {
		return fmt.Errorf("no speaker is called %q; there are %s", f.Speaker, strings.Join(Speakers(), ", "))
	}
	return nil
}

// admits tests what a scope tests only roughly, or a note not at all.
func (f Filter) admits(h Hit) bool {
	return !h.Time.Before(f.Since) && (f.Until.IsZero() || h.Time.Before(f.Until)) &&
		(f.Session == "" || h.Session == f.Session) && (f.Speaker == "" || h.Speaker == f.Speaker)
}

func (f Filter) admitsNote(h Hit, text string) bool {
	return f.admits(h) && !f.Commands && (f.File == "" || strings.Contains(text, f.fileName()))
}

func (f Filter) fileName() string { return path.Base(strings.ReplaceAll(f.File, `\`, "/")) }

func (s *search) scope(db *index.DB) (index.Scope, error) {
	f := s.Filter
	scope := index.Scope{Since: f.Since, Until: f.Until}
	needAny := func(list ...index.Condition) { scope.Conditions = append(scope.Conditions, index.Any(list...)) }
	if s.projects != nil {
		needAny(index.InProjects(s.projects), index.InSession(s.running.id))
	}
	if f.Session != "" {
		needAny(index.InSession(f.Session))
	}
	if f.Speaker != "" {
		needAny(index.SaidBy(speech.Searchable()[slices.Index(Speakers(), f.Speaker)]))
	}
	if f.Commands {
		needAny(index.IsCommand())
	}
	if f.File != "" {
		turns, err := db.Touching(f.File)
		if err != nil {
			return scope, err
		}
		name := []index.Condition{index.Anything()}
		for _, term := range terms.Parse(f.fileName()).Terms {
			name = append(name, index.InText(index.Holds(term)))
		}
		needAny(append(turns, index.All(name...))...)
	}
	return scope, nil
}
