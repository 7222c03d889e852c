package digest

import "slices"

// Kind says what an Item is about.
type Kind string

// The kinds of item.
const (
	Said       Kind = "said"       // the person's words
	Assignment Kind = "assignment" // what a subagent was asked
	Note       Kind = "note"
	Lesson     Kind = "lesson"     // one that binds this session, or a line that was refused
	Correction Kind = "correction" // a rule in the summary that the user's words do not hold
	Cue        Kind = "cue"
	Failing    Kind = "failing" // a command whose last run failed
	Command    Kind = "command" // a command that this project uses
	Edit       Kind = "edit"
	Git        Kind = "git"     // unpushed commits
	Outside    Kind = "outside" // a link that a command printed
)

// Kinds that no digest holds.
//
// Deprecated: a record does not show whether these still hold.
const (
	Check  Kind = "check"
	Revert Kind = "revert"
	Task   Kind = "task"
	Plan   Kind = "plan"
	Job    Kind = "job"
	Report Kind = "report"
	Read   Kind = "read"
	Next   Kind = "next"
)

// Fate says what became of a candidate.
type Fate string

// The fates.
const (
	Kept     Fate = "kept"
	Filtered Fate = "filtered" // known already, or not wanted
	Cut      Fate = "cut"      // wanted, but there was no room
)

// Item is one entry of a digest.
type Item struct {
	// ID is short, and the same in every digest that has the item.
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Record is the uuid of the record that the item rests on, or "@" and its offset.
	Record string `json:"record"`
	// Quote has the exact words of a Said, with "…" at a cut and "[redacted …]" at a mask.
	Quote string `json:"quote,omitempty"`
	// Request marks the user's latest request.
	Request bool   `json:"request,omitempty"`
	Command string `json:"command,omitempty"`
	// Status is "failed" if the item says so of its command's last run.
	Status string `json:"status,omitempty"`
}

// Candidate is an item that was considered.
type Candidate struct {
	Item
	Fate   Fate   `json:"fate"`
	Reason string `json:"reason"` // for people; its wording may change

	rank  rank
	label string // neighbours with the same label share a line
}

// Digest is a ledger minus a summary.
type Digest struct {
	Text       string // empty if there is nothing to add
	ID         string // the mark in its first line
	Items      []Item
	Candidates []Candidate // with Options.Explain
}

// Count returns the number of items of these kinds.
func (d Digest) Count(kinds ...Kind) (n int) {
	for _, item := range d.Items {
		if slices.Contains(kinds, item.Kind) {
			n++
		}
	}
	return n
}
