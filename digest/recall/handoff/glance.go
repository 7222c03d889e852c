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
	command string // a slash command that may turn out to be the first
	branch  string // the last
	reader  speech.Reader
	steps   int
	active  time.Time
	waiting bool // for the answer to a call of carryover
}

// glance fills in what only the transcript can say of s.
func (s *Session) glance(ctx context.Context) (g glimpse, err error) {
	_, err = s.read(func(file io.ReaderAt, size int64) error { return g.take(ctx, file, size) })
	s.Title, s.Branch = titleOf(cmp.Or(g.title, g.prompt)), titleOf(g.branch)
	s.Worked, s.Active = g.steps >= workSteps, cmp.Or(g.active, s.Active)
	return g, err
}

func titleOf(text string) string { return start(redact.Inert(redact.Clean(text)), titleSize) }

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
	g.title, g.branch = cmp.Or(r.Title, g.title), cmp.Or(r.Branch, g.branch)
	if (r.Kind == transcript.User || r.Kind == transcript.Agent) && !r.Time.IsZero() {
		g.active = r.Time
	}
	for _, w := range r.Words {
		if w.Personal() && w.Place != transcript.Command { // the arguments of /model are no step
			g.steps++
		}
	}
	if g.prompt == "" {
		g.seekPrompt(r)
	}
	g.reader.Pass(r)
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

// seekPrompt takes a slash command only once the agent replies, as it does not to /model.
func (g *glimpse) seekPrompt(r *transcript.Record) {
	switch {
	case slices.ContainsFunc(r.Words, func(w transcript.Words) bool { return w.Personal() || w.Place == transcript.Plan }):
		if part, _ := gist(messageOf(r, g.reader).parts()); part.Place == transcript.Command {
			g.command = part.Text
		} else {
			g.prompt = part.Text
		}
	case r.Kind == transcript.Agent:
		g.prompt = g.command
	case r.Prompt:
		g.command = ""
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
