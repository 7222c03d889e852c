package transcript

import (
	"slices"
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
	Summary              // what replaced a window; it is in Text, unless the host encrypted it
	Injected             // what a hook added to the context; it is in Text
	Link                 // a pull request of this session; its address is in Text
)

// Record is the part of a line that carryover uses. A line that tells of several
// things, such as a call and its result, gives as many records. Very long texts
// lose their middle, and have a line with "…" in its place.
type Record struct {
	Kind        Kind
	Host        Host  // which wrote the line
	Offset, End int64 // the line's bytes in the file
	UUID        string
	Time        time.Time
	Session     string
	Cwd         string
	Branch      string
	Version     string // of the client
	Tokens      int64  // the size of the context that an Agent record answered
	Headless    bool   // a program drives the client, by the client's own account
	Title       string // the host's name for the session, from here on

	Words   []Words // what the person said
	Text    string  // for Agent, the reply
	Calls   []Call
	Results []Result
	Notices []Notice

	Prompt      bool   // it starts a turn, even if it holds no words
	Interrupted bool   // the person stopped the agent here
	Parent      string // for a Prompt, the UUID of the record that it follows, if the host says

	// Preserved has the UUIDs by which a Boundary names records that stayed in
	// the context. It may name only the ends of a run: Keeps has the whole answer.
	Preserved []string

	// Seq numbers the records of a conversation from 1. A Cursor sets it.
	Seq int64
	// Abandons, if not zero, says that the conversation went back here to an
	// earlier point: the records from that Seq up to this one no longer count.
	Abandons int64

	id, parent id
	root       bool // its parent is null, and not just missing
	sequel     bool // it is not the first of its line
	sidechain  bool
	queue      string // the operation of a queue record, or queueDelivery
	queued     string // the text that the operation is about
	trigger    string
	segment    [2]id  // the ends of a run of records that a Boundary preserved
	kept       []span // what it preserved, once a Cursor has placed it
	named      bool   // the person chose the Title
	titleOf    id     // a record of the session that the Title is for, if it may be another's
	aside      *aside
	prepared   func(*Record)
}

func (r *Record) clone() *Record {
	c := *r
	return &c
}

// span is a run of Seq, with the end left out.
type span struct{ From, To int64 }

func (s span) has(seq int64) bool { return s.From <= seq && seq < s.To }

// Keeps reports whether the record with that Seq stayed in the context when
// this Boundary was written. Mostly those are the last few, but a host can also
// summarise the end of a conversation and keep all that came before.
func (r *Record) Keeps(seq int64) bool {
	return slices.ContainsFunc(r.kept, func(s span) bool { return s.has(seq) })
}

// Unframed returns Text, and for a Summary leaves out what the host puts around every one.
func (r *Record) Unframed() string {
	if r.Kind != Summary {
		return r.Text
	}
	return r.Host.client().unframed(r.Text)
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
	Paste           // not a person's: what they pasted beside the words that they typed
	Channel         // not the user's: a message from the chat channel that About names
)

// Words is one message, verbatim.
type Words struct {
	Place Place
	Text  string
	About string
	// Pasted marks text that was not typed. A message that is nothing but a paste
	// keeps its Place, since it is the request, though someone else may have written it.
	Pasted bool
}

// Personal reports whether the words are the user's.
func (w Words) Personal() bool { return w.Place < Task }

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

// Purpose returns what the agent said that a shell's line is for, if it did.
func (c Call) Purpose() string {
	for _, h := range Hosts() {
		if c.Does == Shell && c.Arg(h.client().facts().purpose) != "" {
			return c.Arg(h.client().facts().purpose)
		}
	}
	return ""
}

// Texts yields what there is to read in a call: a shell's line, with no name,
// or else each string among the arguments, with the name nearest to it.
func (c Call) Texts(yield func(name, text string) bool) {
	if c.Does == Shell && c.Command != "" {
		yield("", c.Command)
		return
	}
	eachString(gjson.Parse(c.Input), "", 0, yield)
}

func eachString(value gjson.Result, name string, depth int, yield func(name, text string) bool) bool {
	const maxDepth = 8 // beyond any real call, and it keeps the walk of a false one linear
	if value.Type == gjson.String && value.Str != "" {
		return yield(name, value.Str)
	}
	if value.Type != gjson.JSON || depth == maxDepth {
		return true
	}
	for key, member := range value.ForEach {
		if key.Type == gjson.String {
			name = key.Str
		}
		if !eachString(member, name, depth+1, yield) {
			return false
		}
	}
	return true
}

// Sum returns a short stand-in for one of the call's arguments.
//
// Deprecated: nothing in carryover uses it, and an argument's name is one host's.
func (c Call) Sum(name string) uint32 { return uint32(idOf(split.Member(c.Input, name))) }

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
	TooLong  int `json:"too_long"` // lines over 16 MiB even with their long strings cut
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
