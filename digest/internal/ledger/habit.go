package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
)

const maxHabits = 128

// Habit is a command that runs in this project, whether or not the code passes it.
type Habit struct {
	Origin  // its first run
	Last    Origin
	Command string
	Dir     string
	Kind    shell.Kind // of its weightiest step
	Steps   []string   // their keys
	Times   int
}

func (l *Ledger) foldHabit(run Run) {
	if run.Whole && !slices.ContainsFunc(run.Steps, isOneOff) {
		l.noteHabit(run, Habit{Command: run.Command, Dir: run.Dir, Kind: roleOf(run), Steps: stepKeys(run.Steps)})
		return
	}
	for _, s := range run.Steps {
		if (s.Kind != shell.Run && s.Kind != shell.Look || len(run.Steps) == 1) && !isOneOff(s) && !strings.HasSuffix(s.Text, "…") {
			l.noteHabit(run, Habit{Command: s.Text, Dir: s.Dir, Kind: s.Kind, Steps: []string{s.Key}})
		}
	}
}

func stepKeys(steps []Step) (keys []string) {
	for _, s := range steps {
		keys = append(keys, s.Key)
	}
	return keys
}

func (l *Ledger) noteHabit(run Run, h Habit) {
	i := index(l.Habits, func(old *Habit) bool { return old.Command == h.Command && old.Dir == h.Dir })
	switch {
	case run.Status == outcome.Failed && (run.Setup || !h.Kind.IsCheck()), run.Doubtful:
		if i >= 0 && run.Setup && run.Whole {
			l.Habits = slices.Delete(l.Habits, i, i+1)
		}
	case i >= 0:
		l.Habits[i].Last = run.Origin
		l.Habits[i].Times++
	default:
		if len(l.Habits) >= maxHabits {
			slices.SortStableFunc(l.Habits, func(a, b Habit) int { return cmp.Compare(a.staying(), b.staying()) })
			l.Habits = slices.Delete(l.Habits, 0, maxHabits/4)
		}
		h.Origin, h.Last, h.Times = run.Origin, run.Origin, 1
		l.Habits = append(l.Habits, h)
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
	if slices.ContainsFunc(s.Words[1:], func(w string) bool { return strings.HasPrefix(w, "/tmp/") || strings.HasPrefix(w, "$") && len(w) < 3 }) {
		return true
	}
	switch s.Kind {
	case shell.Edit, shell.Inline, shell.Outside:
		return true
	case shell.Git:
		return len(s.Words) < 2 || s.Words[1] != "push" && s.Words[1] != "pull" ||
			slices.ContainsFunc(s.Words, func(w string) bool {
				return w == "-f" || w == "--force" || w == "--force-with-lease" || w == "--delete"
			})
	}
	return slices.Contains([]string{"kill", "pkill", "killall", "carryover"}, s.Words[0]) || s.Kind == shell.Run && slices.ContainsFunc(s.Words[1:min(2, len(s.Words))], changesThings)
}

func changesThings(subcommand string) bool {
	return slices.Contains([]string{"close", "create", "update", "delete", "remove", "rm", "add", "drop", "destroy", "set"}, subcommand)
}

func roleOf(run Run) shell.Kind {
	for _, kind := range [...]shell.Kind{shell.Test, shell.Lint, shell.Build, shell.Format, shell.Install, shell.Outside, shell.Run, shell.Git} {
		if slices.ContainsFunc(run.Steps, func(s Step) bool { return s.Kind == kind }) {
			return kind
		}
	}
	return shell.Look
}
