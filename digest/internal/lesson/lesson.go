// Package lesson asks a model for lessons, reads its answer, and verifies each
// line against the transcript.
//
// A lesson outlives its session, so text from a stranger must not become one.
// The model only chooses and words: a rule needs the user's own words, and a
// trap needs a tool's error or the output of a command that does work.
package lesson

import (
	"strings"
	"time"
	"unicode"
)

// Form tells a model how a lesson is written.
const Form = "KIND | MOMENT | exact quote | the lesson, in under 20 words\n" +
	"KIND is rule (quote the user: a correction, or a step that they had to ask for, that binds unrelated tasks too) or " +
	"trap (quote the few words of an error that would recur unchanged; the lesson says what worked).\n" +
	"MOMENT is `error` (the quote is printed again: best for a trap), `run WORDS` (a command starts with these words: name the mistake, or the step just before it), " +
	"`edit GLOB` (only if every edit there must heed it), `session` (it binds this task only) or `always` (rare: nearly every session needs it)."

// Request is added to the summariser's instructions. After /compact the user
// and the agent see it too, so it must read as meant for the summary alone.
const Request = `For the summary only: end it with a section "Keep:" of up to 10 lessons that later sessions must not learn again. ` +
	"Go through each correction by the user, and each call that failed for a reason that will last, however quick its cure. " +
	"A program checks each quote against the transcript, and shows the line to a future agent at the moment that you name. One a line:\n" +
	Form + "\n" +
	"If the user has withdrawn a lesson that you were shown: drop | ITS ID | the user's words | why\n" +
	"Leave out the task's state and design, what an error itself explains, rules since changed, and bugs now fixed. An empty section is a fine answer."

// Kind is the first field of a line.
type Kind string

// The kinds.
const (
	Rule Kind = "rule"
	Trap Kind = "trap"
	Drop Kind = "drop" // its Moment is the id of the lesson that the user withdrew
)

// The moments that are one word. The others are "run WORDS" and "edit GLOB".
const (
	Always  = "always"
	Session = "session"
	Error   = "error"
)

// Verdict is what verifying made of a line.
type Verdict uint8

// The verdicts. All after Proven are refusals.
const (
	Unchecked Verdict = iota
	Proven
	Malformed
	NoMoment
	TrapAlways
	TooShort
	TooLong
	NotSaid   // in any part of the conversation
	NotFound  // in the part that could be searched
	Secondary // it stands only in a task, or in text that a hook injected
	NotPrinted
	Surplus
)

// String gives the reason for people, and for a model that may try again.
func (v Verdict) String() string {
	return [...]string{
		Unchecked:  "it has not been checked",
		Proven:     "the transcript has its quote",
		Malformed:  "it is not of the form KIND | MOMENT | quote | lesson, with the kind rule, trap or drop",
		NoMoment:   "its moment is none of run WORDS (of one command), edit GLOB, error, session and always",
		TrapAlways: "a trap cannot have the moment always",
		TooShort:   "its quote has fewer than 10 characters",
		TooLong:    "its quote, as a whole sentence, or its lesson is too long",
		NotSaid:    "the user's own words before it do not hold its quote",
		NotFound:   "the user's own words, as far as they could be searched, do not hold its quote",
		Secondary:  "its quote stands only in a subagent's task or in injected text",
		NotPrinted: "no earlier error, and no output of a command that does work, holds its quote",
		Surplus:    "only 10 lines are read",
	}[v]
}

// Proposal is one line of a Keep section. Its texts are masked.
type Proposal struct {
	Kind    Kind
	Moment  string
	Quote   string // of a proven rule, the user's whole sentence
	Text    string // the model's own wording
	Verdict Verdict

	Record string    // where the quote stands: a uuid, or "@" and an offset
	Offset int64     // of that record
	Time   time.Time // of that record
	Pasted bool      // the quote is from a wholly pasted prompt, or from a block that a prompt quotes

	Before int64 // the offset that its quote must stand above
}

// Bare returns a text without what quoting may change: case, white space,
// quotation marks and Markdown's emphasis.
func Bare(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'a' && r <= 'z':
			return r
		case unicode.IsSpace(r), strings.ContainsRune("\"'`*\\", r), r > unicode.MaxASCII && unicode.Is(unicode.Quotation_Mark, r):
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// Same reports whether two lines are one lesson.
func (p Proposal) Same(other Proposal) bool {
	return p.Kind == other.Kind && p.Moment == other.Moment && Bare(p.Quote) == Bare(other.Quote)
}
