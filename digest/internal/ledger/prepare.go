package ledger

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const maxParsed = 16

// parsedCall is a command that was read ahead of its result. It only saves time.
type parsedCall struct {
	input      string
	command    string
	background bool
	script     *shell.Script // nil if it only looks
}

func parseCall(c transcript.Call) parsedCall {
	p := parsedCall{input: c.Input, command: c.Arg("command")}
	p.background = strings.Contains(c.Input, "run_in_b") && c.Arg("run_in_background") == "true"
	if !shell.OnlyLooks(p.command) {
		p.script = new(shell.Parse(p.command))
	}
	return p
}

// Prepare is for transcript.Cursor's field of that name. It reads a prompt or a
// command, which is the most that folding can do without the records before.
func (l *Ledger) Prepare(r *transcript.Record) func(*transcript.Record) {
	if r.Prompt && len(r.Words) == 1 && r.Words[0].Place != transcript.Plan {
		read := readWords(masked(r.Words[0].Text))
		return func(r *transcript.Record) { l.fold(r, &read) }
	}
	if len(r.Calls) != 1 || r.Calls[0].Tool != "Bash" {
		return nil
	}
	parsed := parseCall(r.Calls[0])
	return func(r *transcript.Record) {
		add(&l.parsed, parsed, maxParsed)
		l.Fold(r)
	}
}

// parse is parseCall, unless Prepare has done that.
func (l *Ledger) parse(c transcript.Call) parsedCall {
	for _, p := range slices.Backward(l.parsed) {
		if p.input == c.Input {
			return p
		}
	}
	return parseCall(c)
}
