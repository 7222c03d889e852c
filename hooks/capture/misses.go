package capture

import (
	"context"

	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

// examine looks into a transcript's new boundaries: it marks their lessons as
// due, records the compactions that got no digest, and counts those.
func (s *sweep) examine(ctx context.Context, j *job, project string) int {
	// Other hosts take a digest at a later event, so a boundary without one is no miss.
	if transcript.HostOf(j.Path) != transcript.ClaudeCode {
		return 0
	}
	held, _ := archive.Load(s.Store, j.Session) // one that is not there has no boundaries
	boundaries := countBoundaries(held)
	if boundaries == j.stamp.Examined || !exists(j.Path) {
		return 0
	}
	var missed []journal.Entry
	err := s.markLessons(ctx, j, project, held, int(max(boundaries-j.stamp.Examined, 0)))
	if installed := journal.Installed(s.Store); err == nil && !installed.IsZero() && !j.modified.Before(installed) {
		missed, err = journal.RecordMisses(ctx, s.Store, j.Session, j.Path, project, s.Now())
	}
	for range missed {
		s.tell(observer.Event{Kind: observer.Compaction, Project: project, Session: j.Session, Missed: true})
	}
	if err == nil {
		j.stamp.Examined = boundaries
	} else if j.stamp.Files = 0; ctx.Err() == nil {
		s.try(err)
	}
	return len(missed)
}

// boundaries is countBoundaries for a session's id.
func (s *sweep) boundaries(id string) int64 {
	held, _ := archive.Load(s.Store, id) // one that is not there has none
	return countBoundaries(held)
}

// countBoundaries counts those in every archived generation of a session and its
// subagents, so the count grows with each new one even across a rewrite.
func countBoundaries(held archive.Session) (n int64) {
	for _, f := range held.Files {
		for _, g := range f.Generations {
			n += int64(len(g.Boundaries))
		}
	}
	return n
}
