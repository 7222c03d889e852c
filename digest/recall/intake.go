package recall

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

const (
	// passageSize is how far apart the words of one hit can be, in bytes.
	passageSize = 2500
	// wholeLine is the longest line whose texts are indexed with their middles.
	wholeLine = 1 << 20
	maxAbout  = 200
)

// intake is the state of one Update: it reads sessions into the index.
type intake struct {
	Options
	Result
	writer      *index.Writer
	known       map[string]index.Session
	done, total int64
	unreadable  error // of the archive; the index's own errors end the Update
}

func generationsOf(s archive.Session) (all []archive.Generation) {
	for _, f := range s.Files {
		if f.IsTranscript() {
			all = append(all, f.Generations...)
		}
	}
	return all
}

func transcriptBytes(s archive.Session) (n int64) {
	for _, g := range generationsOf(s) {
		n += g.Size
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
	finished := true
	for _, g := range generationsOf(s.Session) {
		state, err := in.stateOf(s.ID, g, met)
		if err == nil {
			err = in.readGeneration(ctx, s.Project, g, state)
		}
		if err != nil {
			return err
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

// stateOf spares a new session the look-up, which would wait for the commit in progress.
func (in *intake) stateOf(session string, g archive.Generation, met bool) (*index.Generation, error) {
	if !met {
		return in.writer.NewGeneration(session, g.File, g.ID), nil
	}
	return in.writer.Generation(session, g.File, g.ID)
}

// readGeneration reads on from state, and commits whenever the writer is full.
func (in *intake) readGeneration(ctx context.Context, project string, g archive.Generation, state *index.Generation) error {
	file := g.Open()
	defer file.Close()
	for damaged := false; state.Tip != tipOf(g) && !damaged && ctx.Err() == nil; {
		batch, full := context.WithCancel(ctx)
		start := state.Cursor.Offset()
		err := state.Cursor.Follow(batch, file, g.Size, func(r *transcript.Record) {
			if in.add(project, state, r, file); in.writer.Full() {
				full()
			}
		})
		_, damaged = errors.AsType[archive.Problem](err)
		if damaged {
			in.unreadable = errors.Join(in.unreadable, err)
		} else if err == nil || batch.Err() == nil { // bytes that are no transcript stay so
			state.Tip = tipOf(g)
		}
		full()
		in.Bytes += max(state.Cursor.Offset()-start, 0)
		if in.writer.Save(state); in.writer.Full() {
			if err := in.writer.Commit(); err != nil {
				return err
			}
			in.report(state.Cursor.Offset())
		}
	}
	return nil
}

func (in *intake) report(more int64) {
	if in.Progress != nil {
		in.Progress(in.done+more, in.total)
	}
}

func (in *intake) add(project string, state *index.Generation, r *transcript.Record, file io.ReaderAt) {
	if r.Abandons != 0 {
		state.Rewinds = state.Rewinds.With(r.Abandons, r.Seq)
	}
	for _, part := range speech.Parts(r, file, wholeLine) {
		p := index.Passage{UUID: r.UUID, Offset: r.Offset, Seq: r.Seq, Time: r.Time, Speaker: part.Speaker, About: clip(part.About, maxAbout)}
		for rest := part.Text; rest != "" && !part.Echo; {
			p.Text, rest = cut(rest, passageSize)
			in.writer.Add(state, project, p)
		}
	}
}

// cut takes at most size bytes from the start of a text, ending with a
// paragraph, a line, a word or at least a character.
func cut(text string, size int) (head, rest string) {
	if len(text) <= size {
		return text, ""
	}
	for _, gap := range [...]string{"\n\n", "\n", " ", "。", ","} {
		if i := strings.LastIndex(text[size/2:size], gap); i >= 0 {
			end := size/2 + i + len(gap)
			return text[:end], text[end:]
		}
	}
	for size > 1 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size], text[size:]
}

// clip is the start of a text, with "…" if there is more.
func clip(text string, size int) string {
	head, rest := cut(text, size)
	if rest == "" {
		return head
	}
	return strings.TrimRightFunc(head, unicode.IsSpace) + "…"
}
