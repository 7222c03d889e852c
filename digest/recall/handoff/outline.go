package handoff

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// promptSize is how much of a prompt an outline has: two lines of a terminal.
const promptSize = 100

// Prompt is one line of a session's outline.
type Prompt struct {
	Address string    `json:"address"`
	Time    time.Time `json:"time,omitzero"`
	// Speaker is "user", "paste", "channel", "agent" for a plan that the user
	// approved, or "summary" where the session was compacted.
	Speaker string `json:"speaker"`
	Text    string `json:"text"` // its start, on one line
	Rewound bool   `json:"rewound,omitempty"`

	seq int64
}

// Outline returns the start of each message and summary of the session, in
// order. damaged says that part of its archive was not read.
func (s Session) Outline(ctx context.Context) (prompts []Prompt, damaged bool, err error) {
	var reader speech.Reader
	cursor := transcript.Cursor{Terse: true}
	visit := func(r *transcript.Record) {
		for i := len(prompts) - 1; r.Abandons != 0 && i >= 0 && prompts[i].seq >= r.Abandons; i-- {
			prompts[i].Rewound = true
		}
		if len(r.Words) > 0 || r.Kind == transcript.Summary {
			if part, ok := gist(messageOf(r, reader).parts()); ok {
				text := start(redact.Inert(part.Text), promptSize)
				prompts = append(prompts, Prompt{Address: speech.Address(s.ID, r.UUID, r.Offset), Time: r.Time, Speaker: part.Speaker.String(), Text: text, seq: r.Seq})
			}
		}
		reader.Pass(r)
	}
	damaged, err = s.read(func(file io.ReaderAt, size int64) error { return cursor.Follow(ctx, file, size, visit) })
	return prompts, damaged, err
}

// gist returns the part that stands for a message: what was typed, if anything
// was, and the arguments of a slash command behind its name.
func gist(parts []speech.Part) (part speech.Part, ok bool) {
	if len(parts) == 0 {
		return part, false
	}
	part = parts[max(slices.IndexFunc(parts, func(p speech.Part) bool { return p.Speaker == speech.User }), 0)]
	if part.Place == transcript.Command {
		part.Text = part.About + " " + part.Text
	}
	return part, true
}
