package capture

import (
	"context"
	"io"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// markLessons says that a session's lessons are due, if a summary below one of
// these boundaries has a Keep section. No hook need have seen it.
func (s *sweep) markLessons(ctx context.Context, j *job, project string, boundaries []int64) error {
	const reach = 512 << 10 // from a boundary past its summary
	f, err := store.Open(j.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	answered := false
	for i := len(boundaries) - 1; i >= 0 && !answered && err == nil; i-- {
		_, _, err = transcript.Scan(ctx, io.NewSectionReader(f, boundaries[i], reach), boundaries[i], func(r *transcript.Record) {
			answered = answered || r.Kind == transcript.Summary && digest.HasKeep(r.Text)
		})
	}
	if !answered {
		return err
	}
	return journal.MarkDue(s.Store, journal.Due{Session: j.Session, Project: project, Transcript: j.Path})
}
