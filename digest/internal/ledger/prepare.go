package ledger

import (
	"slices"

	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const maxParsed = 16

// parsedCall is a command that was read ahead of its result. It only saves time.
type parsedCall struct {
	command string
	script  shell.Script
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
	command := r.Calls[0].Arg("command")
	if shell.OnlyLooks(command) {
		return nil
	}
	script := shell.Parse(command)
	return func(r *transcript.Record) {
		add(&l.parsed, parsedCall{command, script}, maxParsed)
		l.Fold(r)
	}
}

// parse is shell.Parse, unless Prepare has done that.
func (l *Ledger) parse(command string) shell.Script {
	for _, p := range slices.Backward(l.parsed) {
		if p.command == command {
			return p.script
		}
	}
	return shell.Parse(command)
}
