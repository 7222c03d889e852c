package transcript

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Result is what a call gave.
type Result struct {
	// Call has only its ID until a Cursor pairs it, and if the call is not in the file.
	Call     Call
	IsError  bool
	Rejected bool // the person refused the call, so it never ran

	output  string // a raw JSON string, unescaped only on demand
	plain   bool   // output is text instead, and has lost its wrappers
	spilled string
	detail  string // the short members of the client's own account
	ending  ending
}

// ending is what a host's record says of how a call ended. It has exported
// fields for package flat alone.
type ending struct {
	Status     int
	HasStatus  bool
	Benign     bool
	Unfinished bool
}

// exit records a status. A command that was killed or never started has -1, or none.
func (r *Result) exit(status string) {
	n, err := strconv.Atoi(status)
	r.IsError = err != nil || n != 0
	r.ending.Status, r.ending.HasStatus = n, err == nil && n != -1
}

// Unfinished reports whether the call did not run to its end, so that the result
// says nothing about the work: it went to the background, was interrupted,
// cancelled, refused by the person, a hook or a rule, or had bad arguments.
func (r Result) Unfinished() bool {
	// A command that ran and failed has a status.
	return r.Rejected || r.ending.Unfinished || r.Call.Does == Shell && r.IsError && !r.ending.HasStatus
}

// ExitStatus returns the status of a shell's line, if the host recorded it.
func (r Result) ExitStatus() (status int, known bool) {
	if r.Call.Does != Shell || !r.ending.HasStatus || r.Unfinished() {
		return 0, false
	}
	return r.ending.Status, true
}

// Benign reports whether the host took a status other than 0 for no failure, as
// after a search without a match.
func (r Result) Benign() bool { return r.ending.Benign }

// Text returns what the tool itself gave: Output without the host's wrappers.
func (r Result) Text() string {
	if r.plain {
		return r.output
	}
	return claudeText(r.Output(), r.IsError)
}

// Spilled returns the path, as the host recorded it, of the file that has an
// output too large for the context. Text is then only a part. A tool can
// print the same mark, so look for the file's name among the session's own.
func (r Result) Spilled() string {
	if r.plain {
		return r.spilled
	}
	return claudeSpilled(r.output)
}

// Output returns the text that the agent was given.
func (r Result) Output() string {
	if r.plain {
		return r.output
	}
	return claudeOutput(r.output)
}

// Detail returns a short field of the client's own account of the result, by
// its path, such as "backgroundTaskId" or "task.id".
func (r Result) Detail(path string) string {
	if name, _, _ := strings.Cut(path, "."); !strings.Contains(r.detail, name) {
		return "" // as mostly, and sooner
	}
	return gjson.Get(r.detail, path).String()
}
