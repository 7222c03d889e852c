package ledger

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
)

const (
	maxLessons = 48
	// cureReach is how many calls after a failure can still be its cure.
	cureReach = 8
)

// Lesson is a command that failed for how it was called, and the one that then
// worked, if any.
type Lesson struct {
	Origin
	Failed Run
	Worked string
	Dir    string // where Worked ran
	Passed bool   // it did more than get past the error
	Times  int
}

func (l *Ledger) foldLesson(run Run) {
	same := func(lesson *Lesson) bool { return lesson.Failed.Command == run.Command && lesson.Failed.Dir == run.Dir }
	if run.Status == outcome.Failed && !run.Setup && run.IsCheck() {
		l.learn(run) // it did run, so it can be the cure of a call that did not
	}
	if run.Status == outcome.Failed {
		lesson := Lesson{Origin: run.Origin, Failed: run, Times: 1}
		if i := index(l.Lessons, same); i >= 0 {
			if old := l.Lessons[i]; old.Failed.Line == run.Line {
				lesson.Times, lesson.Worked, lesson.Dir, lesson.Passed = old.Times+1, old.Worked, old.Dir, old.Passed
			}
			l.Lessons = slices.Delete(l.Lessons, i, i+1)
		}
		if run.Line != "" && !run.IsThrowaway() {
			l.addLesson(lesson)
		}
		return
	}
	// The same call ran after all, so there is nothing to avoid.
	drop(&l.Lessons, func(lesson *Lesson) bool {
		return same(lesson) || len(run.Steps) == 1 && len(lesson.Failed.Steps) == 1 && run.Steps[0].Same(lesson.Failed.Steps[0])
	})
	// After an install, whatever works may work for that reason.
	if roleOf(run) == shell.Install {
		drop(&l.Lessons, func(lesson *Lesson) bool {
			return lesson.Worked == "" && lesson.Failed.Setup && roleOf(lesson.Failed) != shell.Install && lesson.Call >= run.Call-cureReach
		})
	}
	l.learn(run)
}

// learn takes a run for the cure of the failures just before it that it fits.
func (l *Ledger) learn(run Run) {
	for i := len(l.Lessons) - 1; i >= 0 && l.Lessons[i].Call >= run.Call-cureReach; i-- {
		lesson := &l.Lessons[i]
		failed := lesson.Failed
		if lesson.Worked == "" && (run.Command != failed.Command || run.Dir != failed.Dir) && cures(run, failed) && (failed.Setup || !l.EditedSince(lesson.Seq)) {
			lesson.Worked, lesson.Dir, lesson.Passed = run.Command, run.Dir, run.Status == outcome.Passed
			l.Habits = slices.DeleteFunc(l.Habits, func(h Habit) bool { return h.Command == failed.Command && h.Dir == failed.Dir && h.Times == 1 })
		}
	}
}

// addLesson makes room by forgetting a failure that taught nothing, if there is one.
func (l *Ledger) addLesson(lesson Lesson) {
	if len(l.Lessons) >= maxLessons {
		i := max(0, slices.IndexFunc(l.Lessons[:maxLessons-cureReach], func(old Lesson) bool { return old.Worked == "" }))
		l.Lessons = slices.Delete(l.Lessons, i, i+1)
	}
	l.Lessons = append(l.Lessons, lesson)
}

// retargets reports whether a run gave the same program another thing to do: one
// argument swapped for another, though the error had no fault to find with it.
func retargets(run, failed Run) bool {
	was, now := failed.Steps[len(failed.Steps)-1].Words, run.Steps[len(run.Steps)-1].Words
	lacks := func(words []string, blamed string) func(string) bool {
		return func(word string) bool {
			return !strings.HasPrefix(word, "-") && word != "…" && !slices.Contains(words, word) && !strings.Contains(blamed, word)
		}
	}
	return was[0] == now[0] && !strings.Contains(failed.Line, "404") && slices.ContainsFunc(was, lacks(now, failed.Line)) && slices.ContainsFunc(now, lacks(was, ""))
}

// cures reports whether a run did, in another way, what a failed one tried.
// Reading a tool's help is on the way to a cure, and is none.
func cures(run, failed Run) bool {
	asksForHelp := func(s Step) bool {
		return slices.Contains(s.Words, "--help") || slices.Contains(s.Words, "--version") || slices.Contains(s.Words, "--dry-run")
	}
	if slices.ContainsFunc(run.Steps, asksForHelp) || roleOf(run) != roleOf(failed) && roleOf(failed) != shell.Run {
		return false
	}
	if run.Status == outcome.Failed && !failed.Setup || run.Tangled || retargets(run, failed) {
		return false
	}
	tried, did := prose.TopicsOf(failed.Command), prose.TopicsOf(run.Command)
	sameTool := func(words int) bool {
		return slices.ContainsFunc(run.Steps, func(s Step) bool {
			return slices.ContainsFunc(failed.Steps, func(f Step) bool {
				return slices.Equal(f.Words[:min(words, len(f.Words))], s.Words[:min(words, len(s.Words))])
			})
		})
	}
	switch {
	case failed.Setup && failed.IsCheck():
		return tried.Share(did) >= 0.5 || sameTool(1) || roleOf(run) == shell.Test && tried.Shared(did) > 0
	case failed.Setup:
		return len(tried) > 0 && (tried.Share(did) >= 0.6 || tried.Share(did) >= 0.5 && (sameTool(2) || run.Call == failed.Call+1 && run.Status == outcome.Passed))
	case failed.IsCheck():
		// The same check passes with a variable or a wrapper added. Other arguments could just avoid the failing test.
		return run.Status == outcome.Passed && len(run.Steps) == 1 && len(failed.Steps) == 1 && run.Dir == failed.Dir &&
			!run.Steps[0].Same(failed.Steps[0]) && slices.Equal(run.Steps[0].Words, failed.Steps[0].Words)
	}
	// Nothing says that the call was at fault, so only the same call, mended and
	// seen to succeed, will do.
	return run.Status == outcome.Passed && run.Whole && failed.Whole == run.Whole && len(run.Steps) <= len(failed.Steps) && sameTool(2) && tried.Share(did) >= 0.6
}
