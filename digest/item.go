package digest

// Kind says what an Item is about.
type Kind string

// The kinds of item.
const (
	Said       Kind = "said"       // the person's words
	Assignment Kind = "assignment" // what a subagent was asked
	Note       Kind = "note"
	Cue        Kind = "cue"
	Failing    Kind = "failing"
	Check      Kind = "check"   // the last check, which passed
	Lesson     Kind = "lesson"  // an error, and what then worked if anything did
	Revert     Kind = "revert"  // work that was undone
	Command    Kind = "command" // a command that this project uses
	Edit       Kind = "edit"
	Git        Kind = "git"
	Task       Kind = "task"
	Plan       Kind = "plan"
	Job        Kind = "job"
	Outside    Kind = "outside" // an action outside the machine
	Report     Kind = "report"
	Read       Kind = "read"
	Next       Kind = "next"
)

// Fate says what became of a candidate.
type Fate string

// The fates.
const (
	Kept     Fate = "kept"
	Filtered Fate = "filtered" // known already, finished or in doubt
	Cut      Fate = "cut"      // wanted, but there was no room
)

// Item is one entry of a digest.
type Item struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Record is the uuid of the record that the item rests on, or "@" and its offset.
	Record string `json:"record"`
	// Quote has the exact words of a Said, with "…" at a cut and "[redacted …]" at a mask.
	Quote string `json:"quote,omitempty"`
	// Request marks the message that the agent was working on.
	Request bool   `json:"request,omitempty"`
	Command string `json:"command,omitempty"`
	// Status is "passed" or "failed", if the item states its command's last outcome.
	Status string `json:"status,omitempty"`
}

// Candidate is an item that was considered.
type Candidate struct {
	Item
	Fate   Fate   `json:"fate"`
	Reason string `json:"reason"`

	label    string // neighbours with the same label share a line
	part     string // the text after the label
	priority int    // higher stays longer when room runs out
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
		for _, kind := range kinds {
			if item.Kind == kind {
				n++
			}
		}
	}
	return n
}
