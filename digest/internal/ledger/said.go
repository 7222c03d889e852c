package ledger

import (
	"cmp"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

const (
	maxSaid     = 192
	maxAbout    = 140
	maxQuestion = 400
	// MaxMessage is how many bytes of a message are kept, half from each end.
	MaxMessage = 1200
)

// Said is one message of the user's, or a subagent's task.
type Said struct {
	Origin
	Text  string
	Place transcript.Place
	About string // the question, the slash command or the call that was refused or allowed
	// Offered says that a summariser has seen it and was asked for lessons.
	Offered bool
	Passed  bool // a boundary has taken it out of the context
}

// Question returns the end of a reply, where it asks for whatever it does. It is
// not masked, and is never shown.
func Question(reply string) string {
	return strings.Clone(strings.ToValidUTF8(reply[max(0, len(reply)-maxQuestion):], ""))
}

// Masked returns the text of some words as it may be shown. question is that of
// the reply before them, which may have asked for a secret.
func Masked(w transcript.Words, question string) string {
	if w.Place == transcript.Answer {
		question = w.About
	}
	return redact.MaskAnswer(question, redact.Clean(w.Text))
}

func (l *Ledger) foldWords(r *transcript.Record) {
	if r.Prompt {
		l.Now.Turn++
		l.Headless = r.Headless
	}
	for _, w := range r.Words {
		if !w.Personal() && w.Place != transcript.Task {
			continue
		}
		s := Said{Origin: l.Now, Text: Ends(Masked(w, l.Question), MaxMessage), Place: w.Place, About: w.About}
		if s.About == "" && len(r.Results) > 0 {
			call := r.Results[0].Call
			s.About = cmp.Or(call.Command, l.Short(slashed(call.Path)), call.Tool)
		}
		s.About = Line(s.About, maxAbout)
		// A choice and the user's note on it are one answer: either alone can mislead.
		if i := l.choiceFor(s); i >= 0 {
			if choice := &l.Said[i]; !strings.Contains(choice.Text, s.Text) {
				choice.Text = Ends(choice.Text+" … "+s.Text, MaxMessage)
			}
			continue
		}
		l.Delegated = l.Delegated || w.Place == transcript.Task
		// A subagent's first task is what it is there for.
		l.Said = add(l.Said, s, maxSaid, func(s *Said) bool { return s.Place == transcript.Task && s.Turn <= 1 })
	}
	if r.Prompt {
		l.Question = ""
	}
}

// choiceFor finds an earlier answer of the same record to the same question.
func (l *Ledger) choiceFor(s Said) int {
	for i := len(l.Said) - 1; s.Place == transcript.Answer && i >= 0 && l.Said[i].Seq == s.Seq; i-- {
		if l.Said[i].About == s.About {
			return i
		}
	}
	return -1
}

// CloseWindow records that a summary has replaced the messages in the context,
// and whether it has a section of lessons.
func (l *Ledger) CloseWindow(answered bool) {
	for i := range l.Said {
		if s := &l.Said[i]; !s.Passed && !s.Stayed {
			s.Passed, s.Offered = true, answered
		}
	}
}
