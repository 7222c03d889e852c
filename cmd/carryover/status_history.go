package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

// scanBudget is how many bytes that the archive lacks status reads for boundaries.
const scanBudget = 32 << 20

// projectHistory is a project's sessions, live or archived.
type projectHistory struct {
	Sessions    int `json:"sessions"`
	Archived    int `json:"archived"`
	Compactions int `json:"compactions"`
	// Complete is false if some sessions were not read, so that Compactions is a floor.
	Complete bool `json:"complete"`

	sessions []projectSession // the latest first
}

type projectSession struct {
	id          string
	modified    time.Time
	size        int64
	compactions int
	unread      bool
}

// readHistory takes boundaries from manifests where it can, and reads at most
// budget bytes of the live transcripts, which come newest first.
func readHistory(s store.Store, live []transcript.File, project string, budget int64) projectHistory {
	h := projectHistory{Complete: true}
	seen, linked := map[string]bool{}, links.Of(s, project)
	projects := map[string]string{} // by folder
	for _, f := range live {
		// Claude Code keeps a folder for each working folder, so one file tells for all.
		folder := filepath.Dir(f.Path)
		if projects[folder] == "" {
			first, _ := transcript.FirstRecord(f.Path) // then the next file tells
			projects[folder] = transcript.Project(first.Cwd)
		}
		if seen[f.ID] || projects[folder] == "" {
			continue
		}
		if seen[f.ID] = true; !slices.Contains(linked, projects[folder]) || archive.Forgotten(s, f.ID) {
			continue
		}
		session, _ := archive.Load(s, f.ID) // it need not be archived
		known, archived := archivedPart(session)
		if known.size > f.Size { // it was truncated since
			known = projectSession{}
		}
		current := projectSession{id: f.ID, modified: f.Modified, size: f.Size, compactions: known.compactions}
		if rest := f.Size - known.size; rest > budget {
			current.unread = true
		} else if rest > 0 {
			budget -= rest
			current.scan(f.Path, known.size)
		}
		h.add(current, archived)
	}
	ids, _ := archive.IDs(s) // the store's part of the status reports that
	for _, id := range ids {
		if seen[id] {
			continue
		}
		session, _ := archive.Load(s, id) // verify reports one that cannot be read
		if known, ok := archivedPart(session); ok && slices.Contains(linked, session.Project) {
			h.add(known, true)
		}
	}
	slices.SortStableFunc(h.sessions, func(a, b projectSession) int { return b.modified.Compare(a.modified) })
	return h
}

func (h *projectHistory) add(s projectSession, archived bool) {
	h.sessions = append(h.sessions, s)
	h.Sessions++
	h.Compactions += s.compactions
	h.Complete = h.Complete && !s.unread
	if archived {
		h.Archived++
	}
}

func archivedPart(s archive.Session) (projectSession, bool) {
	file, ok := s.Transcript()
	if !ok {
		return projectSession{}, false
	}
	g := file.Newest()
	return projectSession{id: s.ID, modified: g.Modified, size: g.Size, compactions: len(g.Boundaries)}, true
}

// scan counts the compactions from an offset on.
func (s *projectSession) scan(path string, from int64) {
	f, err := store.Open(path)
	if err != nil {
		s.unread = true
		return
	}
	defer f.Close()
	outline, err := transcript.ReadOutline(context.Background(), io.NewSectionReader(f, from, s.size-from))
	s.compactions += len(outline.Compactions)
	s.unread = err != nil
}
