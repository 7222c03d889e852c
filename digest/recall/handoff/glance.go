package handoff

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

const (
	headSize  = 8 << 20   // the most that is read from the top; mostly a few records do
	tailSize  = 256 << 10 // hosts write a title again near the end
	titleSize = 70
	// workSteps is how many messages and calls are more than a question and a look.
	workSteps = 3
)

// glimpse is what the two ends of a transcript show.
type glimpse struct {
	title   string // the host's
	prompt  string // the first
	steps   int
	active  time.Time
	waiting bool // for the answer to a call of carryover
}

// Title returns the host's title for the session in a transcript, or else the
// start of its first prompt, masked and on one line. It reads both ends alone.
func Title(ctx context.Context, file io.ReaderAt, size int64) string {
	var g glimpse
	_ = g.take(ctx, file, size) // what was read before an error will do
	return g.heading()
}

// glance fills in what only the transcript can say of s.
func (s *Session) glance(ctx context.Context) (g glimpse, err error) {
	_, err = s.read(func(file io.ReaderAt, size int64) error { return g.take(ctx, file, size) })
	s.Title, s.Worked, s.Active = g.heading(), g.steps >= workSteps, cmp.Or(g.active, s.Active)
	return g, err
}

func (g *glimpse) heading() string {
	title, _ := start(redact.Inert(redact.Clean(cmp.Or(g.title, g.prompt))), titleSize)
	return title
}

func (g *glimpse) take(ctx context.Context, file io.ReaderAt, size int64) error {
	var cursor transcript.Cursor
	cursor.Terse = true
	head, enough := context.WithCancel(ctx)
	defer enough()
	err := cursor.Advance(head, io.NewSectionReader(file, 0, min(size, headSize)), func(r *transcript.Record) {
		if g.see(r); g.prompt != "" && g.steps >= workSteps {
			enough()
		}
	})
	if err != nil && head.Err() == nil {
		return err
	}
	if size-tailSize > cursor.Offset() {
		cursor.Jump(size - tailSize)
	}
	err = cursor.Follow(ctx, file, size, g.see)
	g.waiting = slices.ContainsFunc(cursor.Unanswered(), speech.AsksUs)
	return err
}

func (g *glimpse) see(r *transcript.Record) {
	g.title = cmp.Or(r.Title, g.title)
	if (r.Kind == transcript.User || r.Kind == transcript.Agent) && !r.Time.IsZero() {
		g.active = r.Time
	}
	for _, w := range r.Words {
		if w.Personal() && w.Place != transcript.Command { // the arguments of /model are no step
			g.steps++
		}
		if g.prompt == "" && (w.Personal() || w.Place == transcript.Plan) && (w.Place != transcript.Command || strings.Contains(w.Text, " ")) {
			g.prompt = w.Text
		}
	}
	for _, call := range r.Calls {
		if call.Does == transcript.Edit {
			g.steps += workSteps
		} else if isStep(call) {
			g.steps++
		}
	}
	if r.Kind == transcript.Boundary {
		g.steps += workSteps
	}
}

// isStep leaves out a call of carryover, and the look-up of its tools.
func isStep(call transcript.Call) bool {
	if call.Does == transcript.Read && call.Path == "" {
		for _, text := range call.Texts {
			if strings.Contains(text, "carryover") {
				return false
			}
		}
	}
	return !speech.AsksUs(call)
}
