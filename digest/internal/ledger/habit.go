package ledger

import (
	"cmp"
	"slices"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
)

const maxHabits = 192

// Habit is a command that runs in this project, whether or not the code passes it.
type Habit struct {
	Origin  // its first run
	Last    Origin
	Command string
	Dir     string
	Kind    shell.Kind // of its weightiest step
	Times   int
}

func (l *Ledger) foldHabit(run Run) {
	i := slices.IndexFunc(l.Habits, func(h Habit) bool { return h.Command == run.Command && h.Dir == run.Dir })
	switch {
	case run.Status == outcome.Failed && (run.Setup || !run.IsCheck()):
		if i >= 0 && run.Setup {
			l.Habits = slices.Delete(l.Habits, i, i+1)
		}
	case i >= 0:
		l.Habits[i].Last = run.Origin
		l.Habits[i].Times++
	case run.Whole && !slices.ContainsFunc(run.Steps, isOneOff):
		if len(l.Habits) >= maxHabits {
			slices.SortStableFunc(l.Habits, func(a, b Habit) int { return cmp.Compare(a.staying(), b.staying()) })
			l.Habits = slices.Delete(l.Habits, 0, maxHabits/4)
		}
		l.Habits = append(l.Habits, Habit{Origin: run.Origin, Last: run.Origin, Command: run.Command, Dir: run.Dir, Kind: roleOf(run), Times: 1})
	}
}

// staying ranks habits for eviction: use, and being a check, count as recency.
func (h Habit) staying() int {
	score := h.Last.Call + 200*min(h.Times-1, 10)
	if h.Kind.IsCheck() {
		score += 400
	}
	return score
}

// isOneOff reports whether running a step again would repeat a deed, or need
// other arguments.
func isOneOff(s Step) bool {
	switch s.Kind {
	case shell.Edit, shell.Inline, shell.Outside:
		return true
	case shell.Git:
		return len(s.Words) < 2 || s.Words[1] != "push" && s.Words[1] != "pull" ||
			slices.ContainsFunc(s.Words, func(w string) bool {
				return w == "-f" || w == "--force" || w == "--force-with-lease" || w == "--delete"
			})
	}
	return false
}

func roleOf(run Run) shell.Kind {
	for _, kind := range [...]shell.Kind{shell.Test, shell.Lint, shell.Build, shell.Format, shell.Install, shell.Run, shell.Git} {
		if slices.ContainsFunc(run.Steps, func(s Step) bool { return s.Kind == kind }) {
			return kind
		}
	}
	return shell.Look
}
