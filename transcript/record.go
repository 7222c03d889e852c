package transcript

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/internal/split"
)

// Kind says what a record is.
type Kind uint8

// The kinds of record.
const (
	Other    Kind = iota // bookkeeping, machine text, or something unknown
	User                 // a prompt, words typed mid-turn, or tool results
	Agent                // one block of a reply
	Boundary             // the mark of a compaction
	Summary              // what replaced a window; it is in Text
	Injected             // what a hook added to the context; it is in Text
	Link                 // a pull request of this session; its address is in Text
)

// Record is the part of one line that carryover uses. Very long texts lose
// their middle, and have a line with "…" in its place.
type Record struct {
	Kind        Kind
	Offset, End int64 // the line's bytes in the file
	UUID        string
	Time        time.Time
	Session     string
	Cwd         string
	Branch      string
	Version     string // of the client
	Tokens      int64  // the size of the context that an Agent record answered

	Words   []Words // what the person said
	Text    string  // for Agent, the reply
	Calls   []Call
	Results []Result
	Notices []Notice

	Prompt      bool // it starts a turn, even if it holds no words
	Interrupted bool // the person stopped the agent here

	// Seq numbers the records of a conversation from 1. A Cursor sets it.
	Seq int64
	// Abandons, if not zero, says that this prompt went back to an earlier
	// point: the records from that Seq up to this one no longer count.
	Abandons int64

	id, parent id
	root       bool // its parent is null, and not just missing
	sidechain  bool
	queue      string // the operation of a queue record, or queueDelivery
	queued     string // the text that the operation is about
	trigger    string
	preserved  []string
	prepared   func(*Record)
}

// Place says where in a conversation some words stood.
type Place uint8

// The places of words.
const (
	Prompt    Place = iota
	MidTurn         // typed while the agent worked
	Rejection       // the reason for refusing the call in the record's Results
	Approval        // a note on allowing the call in the record's Results
	Answer          // About is the agent's question
	Command         // About is the slash command that these are the arguments of
	Task            // not a person's: what a subagent was asked by its parent
	Plan            // not a person's: the agent's plan, which the person approved
)

// Words is one message, verbatim.
type Words struct {
	Place Place
	Text  string
	About string
}

// Personal reports whether a person wrote the words.
func (w Words) Personal() bool { return w.Place != Task && w.Place != Plan }

// Call is the use of a tool. A command that the person ran with "!" is a call
// too. Tool and Input are in the host's own terms; Does, Command and Path are
// the same for every host.
type Call struct {
	ID     string
	Tool   string
	Input  string // a JSON object
	ByUser bool

	Does    Action
	Command string // the shell's line, for Shell
	Path    string // the file, for Read and Edit
}

// Arg returns one of the call's arguments as text.
func (c Call) Arg(name string) string {
	value := split.Member(c.Input, name)
	if value == "" || value[0] == '"' {
		return unquote(value)
	}
	return gjson.Parse(value).String()
}

// Sum returns a short stand-in for one of the call's arguments.
func (c Call) Sum(name string) uint32 { return uint32(idOf(split.Member(c.Input, name))) }

// Result is what a call gave.
type Result struct {
	// Call has only its ID until a Cursor pairs it, and if the call is not in the file.
	Call     Call
	IsError  bool
	Rejected bool // the person refused the call, so it never ran

	output string // a raw JSON string, unescaped only on demand
	detail string // the short members of toolUseResult
}

// Output returns the text that the agent was given.
func (r Result) Output() string { return withoutElement(unquote(r.output), "system-reminder") }

// Detail returns a short field of the client's own account of the result, by
// its path, such as "backgroundTaskId" or "task.id".
func (r Result) Detail(path string) string {
	if name, _, _ := strings.Cut(path, "."); !strings.Contains(r.detail, name) {
		return "" // as mostly, and sooner
	}
	return gjson.Get(r.detail, path).String()
}

// Notice says that a background job or a subagent has ended.
type Notice struct {
	Job     string
	Status  string
	Summary string
	Report  string
}

// Counts says what became of the lines of a transcript.
type Counts struct {
	Records  int `json:"records"`
	Unknown  int `json:"unknown"`  // records of a type or shape that this release does not know
	Replayed int `json:"replayed"` // records that stood in the file already
	Blank    int `json:"blank"`
	Broken   int `json:"broken"`   // lines that are not one JSON object
	TooLong  int `json:"too_long"` // lines over 256 MiB
	Torn     int `json:"torn"`     // 1 if the file ends in half a line
}

func (c *Counts) add(d Counts) {
	c.Records += d.Records
	c.Unknown += d.Unknown
	c.Blank += d.Blank
	c.Broken += d.Broken
	c.TooLong += d.TooLong
	c.Torn = d.Torn
}
