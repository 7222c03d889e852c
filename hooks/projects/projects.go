// Package projects lists the projects that have notes or history, so that a
// renamed folder or a second clone can be led back to them.
package projects

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

// Project is what the store holds under one path.
type Project struct {
	Path     string    `json:"path"`
	Sessions int       `json:"sessions"`
	Notes    int       `json:"notes"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
}

// Holdings says what a project has, such as "2 sessions and 1 note".
func (p Project) Holdings() string {
	return wording.Count(p.Sessions, "session") + " and " + wording.Count(p.Notes, "note")
}

// Known returns every path that has a note or an archived session, the oldest
// first. It reads every manifest, and leaves out what cannot be read.
func Known(s store.Store) []Project {
	byPath := map[string]Project{}
	add := func(path string, sessions, notes int, first, last time.Time) {
		if path != "" {
			byPath[path] = byPath[path].plus(Project{path, sessions, notes, first, last})
		}
	}
	sessions, _ := archive.List(s) // verify reports the others
	for _, session := range sessions {
		if _, ok := session.Transcript(); ok {
			add(session.Project, 1, 0, cmp.Or(session.Started, session.Modified), session.Modified)
		}
	}
	list, _ := notes.All(s) // doctor reports the others
	for _, n := range list {
		add(n.Project, 0, 1, n.Time, n.Time)
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Project) int { return cmp.Or(a.First.Compare(b.First), cmp.Compare(a.Path, b.Path)) })
}

// plus returns the sum of both, under the path that was used last.
func (p Project) plus(other Project) Project {
	if p.Path == "" {
		return other
	}
	p.Sessions, p.Notes = p.Sessions+other.Sessions, p.Notes+other.Notes
	if other.First.Before(p.First) {
		p.First = other.First
	}
	if other.Last.After(p.Last) {
		p.Path, p.Last = other.Path, other.Last
	}
	return p
}

// Sum returns what the known projects with these paths hold together.
func Sum(known []Project, paths ...string) (sum Project) {
	for _, p := range known {
		if slices.Contains(paths, p.Path) {
			sum = sum.plus(p)
		}
	}
	return sum
}

// Orphans returns the projects of which no folder is on this machine, the one
// that was used last first.
func Orphans(s store.Store, known []Project) (orphans []Project) {
	groups := links.Groups(s)
	for _, p := range known {
		paths := []string{p.Path}
		if i := slices.IndexFunc(groups, func(group []string) bool { return slices.Contains(group, p.Path) }); i >= 0 {
			paths = groups[i]
		}
		if !slices.ContainsFunc(paths, exists) {
			if sum := Sum(known, paths...); sum.Path == p.Path {
				orphans = append(orphans, sum)
			}
		}
	}
	slices.SortStableFunc(orphans, func(a, b Project) int { return b.Last.Compare(a.Last) })
	return orphans
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Enter records what needs no asking about a project that is in use, and returns
// its standing. A remote that is new to the store goes to the oldest folder that
// names it, which an earlier release or the watcher may have met.
func Enter(s store.Store, project string) (links.Standing, error) {
	var err error
	if links.Look(s, project).Unclaimed {
		err = Survey(s)
	}
	err = errors.Join(err, links.Remember(s, project))
	return links.Look(s, project), err
}

// Survey is links.Remember for every known project. It does nothing unless a
// session or a log of notes has come or gone since the last one.
func Survey(s store.Store) (err error) {
	var changed time.Time
	for _, folder := range []string{"archive", "notes"} {
		if t := timemark.Get(s.Path(folder)); t.After(changed) {
			changed = t
		}
	}
	mark := s.Path("cache", "surveyed")
	if changed.Equal(timemark.Get(mark)) {
		return nil
	}
	for _, p := range Known(s) {
		err = errors.Join(err, links.Remember(s, p.Path))
	}
	if err != nil || time.Since(changed) < 2*time.Second { // a later change could get the same time
		return err
	}
	return timemark.Set(s.Disk, mark, changed)
}
