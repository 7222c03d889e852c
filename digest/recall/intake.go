package recall

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

// intake is the state of one Update: it reads sessions into the index.
type intake struct {
	Options
	Result
	db          *index.DB
	writer      *index.Writer
	known       map[string]index.Session
	done, total int64
	unreadable  error // of the archive; the index's own errors end the Update
}

func transcriptBytes(s archive.Session) (n int64) {
	for _, src := range archivedSources(s) {
		n += src.generation.Size
	}
	return n
}

func tipOf(g archive.Generation) string {
	segments := g.Segments()
	return filepath.Base(segments[len(segments)-1])
}

func (in *intake) setSession(s archive.Session, stamp int64) {
	state := index.Session{Project: s.Project, Stamp: stamp}
	if old, ok := in.known[s.ID]; !ok || old != state {
		in.known[s.ID] = state
		in.writer.SetSession(s.ID, state)
	}
}

func (in *intake) readSession(ctx context.Context, s dueSession) error {
	before, met := in.known[s.ID]
	in.setSession(s.Session, before.Stamp)
	states, err := in.statesOf(s.ID, met)
	if err != nil {
		return err
	}
	finished := true
	for _, src := range archivedSources(s.Session) {
		g := src.generation
		state := states[[2]string{g.File, g.ID}]
		if state == nil {
			state = in.writer.NewGeneration(s.ID, g.File, g.ID)
		}
		if state.Tip != tipOf(g) {
			if err := in.readGeneration(ctx, s.Project, src, state); err != nil {
				return err
			}
		}
		finished = finished && state.Tip == tipOf(g)
		in.done += g.Size
		in.report(0)
	}
	if finished {
		in.setSession(s.Session, s.stamp)
	} else {
		in.Behind++
	}
	return nil
}

// statesOf returns a session's generations by file and name. It spares a new
// session the look-up, which would wait for the commit in progress.
func (in *intake) statesOf(session string, met bool) (map[[2]string]*index.Generation, error) {
	states := map[[2]string]*index.Generation{}
	if !met {
		return states, nil
	}
	if err := in.writer.Wait(); err != nil {
		return nil, err
	}
	list, err := in.db.Generations(session)
	for _, g := range list {
		states[[2]string{g.File, g.Name}] = g
	}
	return states, err
}

// readGeneration reads on from state, and commits whenever the writer is full.
// A generation with a hole stays unfinished, since a sweep may mend it.
func (in *intake) readGeneration(ctx context.Context, project string, src source, state *index.Generation) error {
	g := src.generation
	rd, err := newReading(state)
	if err != nil {
		return err
	}
	lost := rd.retryHole(g)
	file := g.OpenPastDamage()
	defer file.Close()
	for ended := false; !ended && ctx.Err() == nil; {
		batch, full := context.WithCancel(ctx)
		start := rd.cursor.Offset()
		err := rd.cursor.Follow(batch, file, g.Size, func(r *transcript.Record) {
			if rd.add(in.writer, project, r, src.spills); in.writer.Full() {
				full()
			}
		})
		ended = err == nil || batch.Err() == nil // bytes that are no transcript stay so
		full()
		if holes := file.Holes(); lost == nil && len(holes) > 0 {
			lost, rd.thread.Hole = holes[0].Problem, holes[0].Start+1
		}
		if ended && lost == nil {
			state.Tip = tipOf(g)
		}
		in.Bytes += max(rd.cursor.Offset()-start, 0)
		if err := rd.save(in.writer); err != nil {
			return err
		}
		if in.writer.Full() {
			if err := in.writer.Commit(); err != nil {
				return err
			}
			in.report(rd.cursor.Offset())
		}
	}
	in.unreadable = errors.Join(in.unreadable, lost)
	return nil
}

// retryHole returns the problem of bytes that were lost at the last reading. If
// they are back, the cursor starts again and passes on the records that are new.
func (rd *reading) retryHole(g archive.Generation) error {
	if rd.thread.Hole == 0 {
		return nil
	}
	file := g.Open()
	defer file.Close()
	_, err := file.ReadAt(make([]byte, 1), rd.thread.Hole-1)
	if err == nil {
		rd.thread.Hole = 0
		rd.cursor.Jump(0)
	}
	return err
}

func (in *intake) report(more int64) {
	if in.Progress != nil {
		in.Progress(in.done+more, in.total)
	}
}
