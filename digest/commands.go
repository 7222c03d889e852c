package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/shell"
)

// The room for commands, in bytes: those that check the project, and others.
const (
	checkBytes = 420
	otherBytes = 260
)

// commands lists how this project is tested, built and run, most used first.
func (b *builder) commands() {
	habits := slices.Clone(b.Habits)
	slices.SortStableFunc(habits, func(x, y ledger.Habit) int { return cmp.Compare(b.likelihood(y), b.likelihood(x)) })
	b.commandLine("Checked here with: ", checkBytes, habits, true)
	b.commandLine("Also ran: ", otherBytes, habits, false)
}

func (b *builder) commandLine(label string, room int, habits []ledger.Habit, checks bool) {
	for _, h := range habits {
		if checks != (h.Kind.IsCheck() || h.Kind == shell.Format) {
			continue
		}
		part := b.command(h.Command, h.Dir)
		c := Candidate{Item: Item{Kind: Command, Command: h.Command}, Reason: "run " + count(h.Times, "time"), label: label, part: part, priority: priorityCommand}
		if b.offer(c, h.Last,
			when(b.summary.names(h.Command), inSummary),
			when(b.shows(h.Command), "another line shows it"),
			when(len(part) > room, "others are more likely to be needed")) {
			room -= len(part)
		}
	}
}

// likelihood ranks a command by its chance of being typed again. Use and
// recency raise it. Length lowers it, since a long command is a particular one.
func (b *builder) likelihood(h ledger.Habit) float64 {
	const halfLife = 150 // calls
	age := float64(b.Now.Call - h.Last.Call)
	return float64(min(h.Times, 8)) / (1 + age/halfLife) / float64(len(h.Command)+10)
}

// shows reports whether a kept line has a command in it.
func (b *builder) shows(command string) bool {
	return slices.ContainsFunc(b.candidates, func(c Candidate) bool {
		return c.Fate == Kept && c.Kind != Said && (strings.Contains(c.Text, code(command)) ||
			c.Kind == Command && slices.Contains(strings.Split(c.Command, " && "), command))
	})
}
