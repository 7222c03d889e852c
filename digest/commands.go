package digest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
)

// The room for commands, in bytes: those that check the project, and others.
const (
	checkBytes = 420
	otherBytes = 260
)

const commandsLabel = "Commands used here: "

// commands lists how this project is tested, built and run: the last check with
// its result, then the other checks, then the rest, each the most used first.
func (b *builder) commands() {
	b.lastCheck()
	habits := slices.Clone(b.Habits)
	slices.SortStableFunc(habits, func(x, y ledger.Habit) int { return cmp.Compare(b.likelihood(y), b.likelihood(x)) })
	attended := slices.ContainsFunc(habits, func(h ledger.Habit) bool { return h.Kind.IsCheck() && b.summaryHasHabit(h) })
	if attended { // then those in use decide whether there is a line at all
		habits = slices.Concat(slices.DeleteFunc(slices.Clone(habits), func(h ledger.Habit) bool { return !b.isInUse(h) }), slices.DeleteFunc(habits, b.isInUse))
	}
	b.offerHabits(habits, true, attended, checkBytes)
	b.offerHabits(habits, false, attended, otherBytes)
}

func (b *builder) lastCheck() {
	for _, run := range slices.Backward(b.Runs) {
		if !run.IsCheck() {
			continue
		}
		if run.Status != outcome.Passed {
			return
		}
		result, since := "its last run passed", b.changedSince(run.Seq)
		if run.Line != "" {
			result += ": " + strings.TrimSuffix(run.Line, ".")
		}
		if since != "" {
			result += ", before " + since
		}
		c := Candidate{Item: Item{Kind: Check, Command: run.Script, Status: "passed"}, Reason: "the last check", priority: priorityState}
		c.label, c.part = commandsLabel, b.command(run.Command, run.Dir)+" ("+result+")"
		b.offer(c, run.Origin, when(run.IsThrowaway(), "a throwaway command"),
			when(b.LastChange(ledger.Commit, ledger.Switch) > run.Seq || b.IsGone(run.Dir), "the work has moved on from it"),
			when(b.summary.names(run.Command) && (since == "" || b.summaryHasEdits(run.Seq) || !b.summary.retells(run.Command+" passed")), inSummary))
		return
	}
}

// summaryHasEdits reports whether the summary shows work that has gone on since a record.
func (b *builder) summaryHasEdits(since int64) bool {
	return !b.Resting && slices.ContainsFunc(b.EditsSince(since), func(t ledger.Touch) bool { return b.summaryNames(t.Path) })
}

// offerHabits is told whether the summariser attended to commands.
func (b *builder) offerHabits(habits []ledger.Habit, checks, attended bool, room int) {
	var shown []string // the keys of the steps so far
	for _, h := range habits {
		if checks != (h.Kind.IsCheck() || h.Kind == shell.Format) {
			continue
		}
		if room < len(h.Command) && !b.Explain {
			continue
		}
		part := b.command(h.Command, h.Dir)
		if b.IsGone(h.Dir) {
			part = code(h.Command)
		}
		c := Candidate{Item: Item{Kind: Command, Command: h.Command}, Reason: "run " + count(h.Times, "time"), priority: priorityCommand}
		c.label, c.part = commandsLabel, part
		if b.offer(c, h.Last, cmp.Or(b.objectionTo(h, shown, attended), when(len(part) > room, "others are more likely to be needed"))) {
			room, shown = room-len(part), append(shown, h.Steps...)
		}
	}
}

// objectionTo is given the keys of the steps that the line has so far.
func (b *builder) objectionTo(h ledger.Habit, shown []string, attended bool) string {
	news := slices.ContainsFunc(h.Steps, func(key string) bool { return !slices.Contains(shown, key) })
	switch {
	case b.isSpent(h):
		return "the work has moved on from it"
	case b.isParticular(h, len(shown)) || h.Times == 1 && pushes(h.Steps) && pushes(shown):
		return "it served one occasion"
	case b.summaryHasHabit(h):
		return inSummary
	case attended && !b.isInUse(h) && !b.listsCommands():
		return "the summary lists the commands that matter"
	case !news && h.Times < 2 && h.Last.Call < b.Now.Call-4*callsUntilOld || b.shows(h.Command):
		return "another line shows it"
	}
	return when(b.isDisowned(h), "the user has since asked for another tool")
}

// summaryHasHabit also accepts a command without its cosmetic flags, and a script by its name.
func (b *builder) summaryHasHabit(h ledger.Habit) bool {
	switch {
	case b.summary.names(h.Command), h.Kind.IsCheck() && len(h.Steps) == 1 && h.Steps[0] != h.Command && b.summary.names(h.Steps[0]):
		return true
	case h.Kind == shell.Run:
		words := strings.Fields(h.Command)
		return len(words) > 1 && strings.Contains(words[1], "/") && path.Ext(words[1]) != "" && b.summary.names(words[1])
	}
	return h.Kind.IsCheck() && h.Times < 2 && len(h.Command) > 48 && b.summary.retells(h.Command)
}

// listsCommands reports whether the line is there already, so that one more costs little.
func (b *builder) listsCommands() bool {
	return b.has(func(c *Candidate) bool { return c.Fate == Kept && c.label == commandsLabel })
}

// isInUse reports whether a command is part of the work in hand. A project's own
// script stays so for longer, and a command that ran once for less long.
func (b *builder) isInUse(h ledger.Habit) bool {
	reach := 25 // calls
	switch {
	case strings.HasPrefix(h.Command, "./"):
		reach *= 4
	case h.Times > 1:
		reach *= 2
	}
	return b.Now.Call-h.Last.Call <= reach
}

// isSpent reports whether a command was for a branch or a folder that the work
// has left, or was part of setting up.
func (b *builder) isSpent(h ledger.Habit) bool {
	const setUp = 100 // calls
	words := strings.Fields(h.Command)
	switch h.Kind {
	case shell.Git:
		return h.Times == 1 && len(words) > 3 && pushes(h.Steps) && b.LastChange(ledger.Switch, ledger.Branch) > h.Last.Seq
	case shell.Install:
		return h.Times == 1 && b.Now.Call-h.Last.Call > setUp
	case shell.Look:
		return h.Times == 1 && len(words) == 2 && words[1] == "--version" && b.Now.Call-h.Last.Call > 2*callsUntilOld
	}
	return len(h.Command) > 48 && b.IsGone(h.Dir)
}

// isDisowned reports whether the user ruled a command's program out after its first run.
func (b *builder) isDisowned(h ledger.Habit) bool {
	program, _, _ := strings.Cut(strings.ToLower(h.Command), " ")
	for i := len(b.Said) - 1; i >= 0 && b.Said[i].Seq > h.Seq; i-- {
		if s := &b.Said[i]; slices.Contains(s.Against, program) && s.Weight() >= prose.Restricting {
			return true
		}
	}
	return false
}

// isParticular reports whether a command that ran once is too long, or too old,
// to be typed again. The first few of a line get the benefit of the doubt.
func (b *builder) isParticular(h ledger.Habit, ahead int) bool {
	const short = 36
	if b.has(func(c *Candidate) bool { return c.Kind == Failing && c.Reason == inSummary && c.Record == h.Last.UUID }) {
		return false // the summary has its failure, so it will be run again
	}
	once, looks, crowded := h.Times == 1, h.Kind == shell.Look, ahead >= 3
	long, old := len(h.Command) > short, h.Last.Window < b.Now.Window
	switch {
	case once && looks && crowded:
		return true
	case once && h.Kind.IsCheck() && len(h.Command) > 2*short && b.LastChange(ledger.Commit) > h.Last.Seq:
		return true // one test, of work that is committed
	case h.Kind == shell.Git || h.Kind == shell.Install || h.Times > 2:
		return false
	case looks:
		return long || old && (once || crowded)
	case !long || !once && !old:
		return false
	}
	return once && h.Kind == shell.Run || crowded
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
