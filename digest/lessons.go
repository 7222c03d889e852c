package digest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
)

const (
	maxLessons = 4
	maxMishaps = 3
	maxReverts = 2
	// lessonCommand is enough of a failed command to know it again.
	lessonCommand = 100
)

func (b *builder) lessons() {
	var told []ledger.Lesson
	for _, l := range slices.Backward(b.Lessons) {
		failed := l.Failed
		if l.Worked == "" && !failed.Setup {
			continue // a failure, and no lesson
		}
		text := b.command(ledger.Cut(failed.Command, lessonCommand), failed.Dir) + " gave: " + failed.Line
		if l.Worked != "" {
			verb := "ran"
			if l.Passed {
				verb = "worked"
			}
			text = strings.TrimSuffix(text, ".") + ". Then this " + verb + ": " + b.command(l.Worked, l.Dir)
		}
		c := Candidate{Item: Item{Kind: Lesson, Text: text, Command: failed.Script}, Reason: "an error that could be met again", priority: priorityLesson}
		same := func(t ledger.Lesson) bool {
			return t.Failed.Line == failed.Line || l.Worked != "" && t.Worked == l.Worked
		}
		if b.offer(c, l.Origin,
			when(slices.ContainsFunc(told, same), "a later lesson says the same"),
			when(b.summaryHasLesson(l), inSummary),
			when(l.Times == 1 && isRenumbered(l.Worked, failed.Command), "a wrong number, which teaches nothing"),
			when(b.IsGone(failed.Dir), "its folder is gone"),
			when(l.Times == 1 && l.Window < b.Now.Window && !failed.Setup && !addsTo(l.Worked, failed.Command), "a single slip, long ago"),
			when(l.Worked == "" && b.isToldAsFailing(failed), "another line shows it"),
			when(len(told) >= maxLessons, noRoom)) {
			told = append(told, l)
		}
	}
}

// summaryHasLesson reports whether the summary has the error and any cure, or
// names the command that failed beside a cure that is more than a flag.
func (b *builder) summaryHasLesson(l ledger.Lesson) bool {
	line := l.Failed.Line
	hasError := b.summary.touches(line) && (len(prose.TopicsOf(line)) > 3 || b.summary.retells(line))
	if l.Worked == "" {
		return hasError
	}
	return hasError && b.summary.touches(l.Worked) || b.summaryHasSwap(l.Failed.Command, l.Worked) ||
		b.summary.names(l.Failed.Command) && b.summary.retells(l.Worked) && !addsTo(l.Worked, l.Failed.Command)
}

// summaryHasSwap reports whether a cure swaps one flag for another, and the summary has both.
func (b *builder) summaryHasSwap(failed, worked string) bool {
	hasOwnFlag := func(command, other string) bool {
		return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
			return strings.HasPrefix(word, "--") && !strings.Contains(other, word) && b.summary.names(word)
		})
	}
	return hasOwnFlag(failed, worked) && hasOwnFlag(worked, failed)
}

// isRenumbered reports whether a cure starts as the failed command does but for an id.
func isRenumbered(worked, failed string) bool {
	const idLength = 6
	was, now := strings.Fields(failed), strings.Fields(worked)
	for i := range min(len(was), len(now)) {
		if was[i] != now[i] {
			return withoutDigits(was[i]) == withoutDigits(now[i]) && len(was[i])-len(withoutDigits(was[i])) >= idLength
		}
	}
	return false
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// addsTo reports whether a cure is the failed command with something more, such
// as a flag or a variable, which the next call will need as well.
func addsTo(worked, failed string) bool {
	words := strings.Fields(worked)
	return !slices.ContainsFunc(strings.Fields(failed), func(word string) bool { return !slices.Contains(words, word) })
}

func (b *builder) isToldAsFailing(run ledger.Run) bool {
	return b.has(func(c *Candidate) bool { return c.Kind == Failing && c.Fate == Kept && c.Command == run.Script })
}

func (b *builder) reverts() {
	kept := 0
	for _, r := range slices.Backward(b.Reverts) {
		text := "Undone"
		if r.Path != "" {
			text += " in " + b.Short(r.Path)
		}
		if r.How != "" {
			text += " by " + code(r.How)
		}
		if r.What != "" {
			text += ": the edit that added " + code(r.What)
		}
		if b.offer(Candidate{Item: Item{Kind: Revert, Text: text + b.address(r.Origin)}, Reason: "a dead end", priority: priorityLesson}, r.Origin,
			when(b.Now.Window-r.Window > 1 || b.IsGone(r.Path), "the work has moved on from it"),
			when(r.What == "" && b.Now.Window-r.Window <= 1 && slices.ContainsFunc(b.EditsSince(r.Seq), func(t ledger.Touch) bool { return t.Path == r.Path }), "the file was only reset, to be edited anew"),
			when(r.Path != "" && b.summary.retells("revert "+b.Short(r.Path)), inSummary),
			when(kept >= maxReverts, noRoom)) {
			kept++
		}
	}
}
