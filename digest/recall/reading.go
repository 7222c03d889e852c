package recall

import (
	"errors"
	"fmt"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/flat"
)

// Sizes in bytes.
const (
	// What is said is searched in short passages, since the words of an answer
	// stand together. What tools print is too much for that.
	talkSize  = 700
	toolsSize = 2500
	// overlapSize is how much of what came before a passage is searched with it.
	overlapSize = 250
	// errorSize is the longest output of a failed call that counts as talk.
	errorSize = 3 * talkSize
	// wholeText is the longest text that is indexed with its middle.
	wholeText = 1 << 20
	maxAbout  = 200
)

// reading cuts one generation of a transcript into passages.
type reading struct {
	*index.Generation
	cursor transcript.Cursor
	thread thread
}

// thread is what a reading remembers from record to record. Its fields are
// exported for package flat alone.
type thread struct {
	Cursor []byte
	Speech speech.Reader
	Turn   int64
	Prompt string // the start of the user's last words
	Said   string // the end of the agent's reply, until something else happens
	Hole   int64  // if the archive had lost some bytes, one more than the offset of the first
}

// newReading goes on from where the index stands in a generation.
func newReading(g *index.Generation) (*reading, error) {
	rd := &reading{Generation: g}
	if len(g.State) > 0 {
		if err := errors.Join(flat.Read(string(g.State), &rd.thread), rd.cursor.UnmarshalBinary(rd.thread.Cursor)); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	rd.cursor.Keep = wholeText
	return rd, nil
}

func (rd *reading) save(w *index.Writer) (err error) {
	rd.thread.Cursor, err = rd.cursor.MarshalBinary()
	rd.State = flat.Append(nil, &rd.thread)
	w.Save(rd.Generation)
	return err
}

// add gives w the passages of a record.
func (rd *reading) add(w *index.Writer, project string, r *transcript.Record, spills speech.Spills) {
	if r.Abandons != 0 {
		rd.Rewinds = rd.Rewinds.With(r.Abandons, r.Seq)
	}
	t := &rd.thread
	if r.Prompt {
		t.Turn, t.Prompt = r.Seq, ""
	}
	for _, part := range t.Speech.Parts(r, spills) {
		if part.Echo {
			continue
		}
		p := index.Passage{
			Table: index.Tools, UUID: r.UUID, Offset: r.Offset, Seq: r.Seq, Turn: t.Turn, Time: r.Time, Speaker: part.Speaker,
			Command: part.Speaker == speech.Call && part.Call.Does == transcript.Shell,
			About:   clip(part.About, maxAbout), Path: speech.Clean(part.Call.Path),
		}
		size := toolsSize
		if isTalk(part) {
			p.Table, p.Context, size = index.Talk, t.contextOf(part), talkSize
		}
		for rest := part.Text; rest != ""; p.Continues = true {
			p.Text, rest = cut(rest, size)
			w.Add(rd.Generation, project, p)
			if p.Context = ending(p.Text); p.Command || p.Table == index.Tools { // the rest of a long command is a file's text
				p.Table, p.Context, size = index.Tools, "", toolsSize
			}
		}
		t.hear(part)
	}
}

func isTalk(p speech.Part) bool {
	switch p.Speaker {
	case speech.Call:
		return p.Call.Does == transcript.Shell
	case speech.Output:
		return p.Failed && len(p.Text) <= errorSize
	}
	return p.Speaker != speech.Paste
}

// contextOf returns the other half of the exchange that a text is part of.
func (t *thread) contextOf(p speech.Part) string {
	switch p.Speaker {
	case speech.Agent:
		return t.Prompt
	case speech.Call:
		return strings.TrimSpace(t.Said + "\n" + clip(speech.Clean(p.Call.Purpose()), overlapSize))
	case speech.Output:
		return clip(speech.Clean(p.Call.Purpose()+"\n"+p.Call.Command), overlapSize)
	}
	return clip(p.About, overlapSize)
}

func (t *thread) hear(p speech.Part) {
	switch p.Speaker {
	case speech.User, speech.Channel:
		t.Prompt, t.Said = clip(p.Text, overlapSize), ""
	case speech.Call:
		t.Said = ""
	case speech.Agent:
		t.Said = ending(p.Text)
	}
}
