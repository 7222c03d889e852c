package capture

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// markLessons says which of a session's conversations have lessons due. No hook
// need have seen their summaries. fresh is the most boundaries that a file has gained.
func (s *sweep) markLessons(ctx context.Context, j *job, project string, held archive.Session, fresh int) (err error) {
	own, _ := held.Transcript()
	subagents := sync.OnceValue(func() []transcript.File { return transcript.Subagents(j.Path) })
	for _, f := range held.Files {
		boundaries := f.Newest().Boundaries
		i := slices.IndexFunc(j.Files, func(file archive.SourceFile) bool { return file.Name == f.Name })
		if len(boundaries) == 0 || i < 0 {
			continue
		}
		due := journal.Due{Session: j.Session, Project: project, Transcript: j.Files[i].Path}
		if f.Name != own.Name {
			agents := subagents()
			if i = slices.IndexFunc(agents, func(a transcript.File) bool { return a.Path == due.Transcript }); i < 0 {
				continue
			}
			due.Agent = agents[i].ID
		}
		err = errors.Join(err, s.markIfAnswered(ctx, due, boundaries[max(len(boundaries)-fresh, 0):]))
	}
	return err
}

// markIfAnswered leaves the mark if a summary below one of these boundaries has a Keep section.
func (s *sweep) markIfAnswered(ctx context.Context, due journal.Due, boundaries []int64) error {
	const reach = 512 << 10 // from a boundary past its summary
	f, err := store.Open(due.Transcript)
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
	return journal.MarkDue(s.Store, due)
}
