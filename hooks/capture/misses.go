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
	boundaries, offsets := s.boundaryOffsets(j.Session)
	if boundaries == j.stamp.Examined || !exists(j.Path) {
		return 0
	}
	var missed []journal.Entry
	fresh := min(max(boundaries-j.stamp.Examined, 0), int64(len(offsets)))
	err := s.markLessons(ctx, j, project, offsets[int64(len(offsets))-fresh:])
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

// boundaries counts those in every archived generation of a transcript, so the
// count grows with each new one even across a rewrite.
func (s *sweep) boundaries(id string) int64 {
	n, _ := s.boundaryOffsets(id)
	return n
}

// boundaryOffsets also gives those of the newest generation.
func (s *sweep) boundaryOffsets(id string) (n int64, offsets []int64) {
	session, _ := archive.Load(s.Store, id) // one that is not there has none
	f, _ := session.Transcript()
	for _, g := range f.Generations {
		n += int64(len(g.Boundaries))
	}
	if len(f.Generations) > 0 {
		offsets = f.Newest().Boundaries
	}
	return n, offsets
}
