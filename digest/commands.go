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
	var shown []string // the keys of the steps so far
	for _, h := range habits {
		if checks != (h.Kind.IsCheck() || h.Kind == shell.Format) {
			continue
		}
		part := b.command(h.Command, h.Dir)
		c := Candidate{Item: Item{Kind: Command, Command: h.Command}, Reason: "run " + count(h.Times, "time"), label: label, part: part, priority: priorityCommand}
		news := slices.ContainsFunc(h.Steps, func(key string) bool { return !slices.Contains(shown, key) })
		if b.offer(c, h.Last,
			when(b.summary.names(h.Command), inSummary),
			when(b.shows(h.Command) || !news && h.Times < 3, "another line shows it"),
			when(b.isParticular(h, len(shown)) || h.Kind == shell.Git && h.Times == 1 && pushes(shown), "it served one occasion"),
			when(len(part) > room, "others are more likely to be needed")) {
			room, shown = room-len(part), append(shown, h.Steps...)
		}
	}
}

// isParticular reports whether a command that ran once is too long, or too old,
// to be typed again. The first few of a line get the benefit of the doubt.
func (b *builder) isParticular(h ledger.Habit, ahead int) bool {
	const short = 36
	if h.Kind == shell.Look && h.Times == 1 && ahead >= 3 {
		return true
	}
	if h.Kind == shell.Git || h.Kind == shell.Install || h.Times > 2 || len(h.Command) <= short && (h.Last.Window == b.Now.Window || h.Kind != shell.Look) {
		return false
	}
	return h.Kind == shell.Look && (h.Times == 1 || len(h.Command) > short) || ahead >= 3 && (h.Times == 1 || h.Last.Window < b.Now.Window)
}

func pushes(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "git push") })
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
		return c.Fate == Kept && c.Kind != Said && strings.Contains(c.Text, code(command))
	})
}
