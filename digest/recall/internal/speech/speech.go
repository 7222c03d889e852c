// Package speech turns a record into the texts that a reader is shown, masked,
// and says whose each one is.
package speech

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// Speaker says whose a text is.
type Speaker uint8

// The speakers. The index stores the values of those before Hook.
const (
	User Speaker = iota
	Agent
	Summary
	Call
	Output
	Paste
	Channel
	Hook
	Note
)

func (s Speaker) String() string {
	return [...]string{"user", "agent", "summary", "call", "output", "paste", "channel", "hook", "note"}[s]
}

// Searchable returns the speakers that a hit can have.
func Searchable() []Speaker {
	return []Speaker{User, Agent, Summary, Call, Output, Paste, Channel, Note}
}

// Part is one text of a record.
type Part struct {
	Speaker Speaker
	About   string // the tool, the slash command, the channel, or the question that was answered
	Text    string
	Place   transcript.Place // of a message
	// Echo marks what carryover itself said or was asked, which is no history.
	Echo   bool
	Call   transcript.Call // for a call and its output; it is not masked
	Failed bool            // it is the output of a call that failed
}

// Reader reads the records of one conversation, in order. A copy goes on from
// where the original stood.
type Reader struct {
	// Asked is the end of the agent's last reply, until the user answers: a
	// password can be known by nothing but the question before it.
	Asked string
	// Answered is the Asked of the last prompt, which a rewind brings back.
	Answered string
}

// Spills returns an output that the host moved to a file, by the file's
// recorded path, or "" if it is not to be had.
type Spills func(path string) string

// Pass takes note of a record without reading its texts.
func (s *Reader) Pass(r *transcript.Record) {
	const questionSize = 400
	switch {
	case r.Kind == transcript.Agent && r.Text != "":
		s.Asked = r.Text[max(len(r.Text)-questionSize, 0):]
	case r.Prompt:
		s.Asked, s.Answered = "", s.Asked
	}
}

// Parts returns the texts of a record that a Cursor has placed. spills may be nil.
func (s *Reader) Parts(r *transcript.Record, spills Spills) (parts []Part) {
	add := func(p Part) {
		clean := Clean
		if p.Speaker == Output {
			clean = cleanOutput
		}
		if p.Text = clean(p.Text); p.Text != "" {
			p.About = Clean(p.About)
			parts = append(parts, p)
		}
	}
	if r.Abandons != 0 {
		s.Asked += "\n" + s.Answered
	}
	for _, w := range r.Words {
		add(s.words(w))
	}
	s.Pass(r)
	switch r.Kind {
	case transcript.Agent:
		add(Part{Speaker: Agent, Text: r.Text})
	case transcript.Summary:
		add(Part{Speaker: Summary, Text: r.Unframed()})
	case transcript.Injected:
		add(Part{Speaker: Hook, Text: r.Text, Echo: true})
	}
	for _, call := range r.Calls {
		add(Part{Speaker: Call, About: call.Tool, Text: arguments(call), Echo: AsksUs(call), Call: call})
	}
	for _, result := range r.Results {
		if repeatsWords(r, result) {
			continue
		}
		output := result.Output()
		if path := result.Spilled(); path != "" {
			if output = result.Text(); spills != nil {
				output = cmp.Or(spills(path), output)
			}
		}
		add(Part{
			Speaker: Output, About: result.Call.Tool, Text: output, Echo: AsksUs(result.Call) || isOurs(output),
			Call: result.Call, Failed: result.IsError && !result.Unfinished() && !result.Benign(),
		})
	}
	for _, notice := range r.Notices {
		add(Part{Speaker: Output, Text: notice.Summary + "\n" + notice.Report})
	}
	return parts
}

func (s *Reader) words(w transcript.Words) Part {
	p := Part{Speaker: User, About: w.About, Place: w.Place}
	switch w.Place {
	case transcript.Task, transcript.Plan:
		return Part{Speaker: Agent, Text: w.Text, Place: w.Place}
	case transcript.Paste:
		p.Speaker = Paste
	case transcript.Channel:
		p.Speaker = Channel
	}
	if w.Place == transcript.Answer {
		p.Text = redact.MaskAnswer(w.About, w.Text)
	} else {
		p.Text = redact.MaskAnswer(s.Asked, w.Text)
	}
	return p
}

// repeatsWords reports whether a result only has the record's words again, inside the host's.
func repeatsWords(r *transcript.Record, result transcript.Result) bool {
	return result.Rejected || slices.ContainsFunc(r.Words, func(w transcript.Words) bool {
		return w.Place == transcript.Answer || result.Call.Does == transcript.Ask
	})
}

// Clean makes a text safe to store and to print.
func Clean(text string) string { return strings.TrimSpace(redact.Clean(text)) }

// cleanOutput is Clean that leaves the first line its indentation, which in a
// listing or in `git status --short` has a meaning.
func cleanOutput(text string) string {
	text = strings.TrimRightFunc(redact.Clean(text), unicode.IsSpace)
	blank := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}

// arguments spells a call's input one value a line, less the switches.
func arguments(call transcript.Call) string {
	var b strings.Builder
	for name, text := range call.Texts {
		if name != "" { // it can be all that marks a value as a secret
			b.WriteString(name + ": ")
		}
		b.WriteString(text + "\n")
	}
	return b.String()
}
