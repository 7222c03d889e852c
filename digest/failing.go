package digest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/internal/shell"
)

const (
	maxFailing = 5
	// A failure is old once this many checks, or for other commands this many
	// calls, have gone by without anyone returning to it.
	checksUntilOld = 25
	callsUntilOld  = 20
)

func (b *builder) failures() {
	kept, checks := 0, 0
	for i, run := range slices.Backward(b.Runs) {
		if run.IsCheck() {
			checks++
		}
		if checks > 2*checksUntilOld {
			break // all before are long past
		}
		if run.Status != outcome.Failed || b.isLesson(run) {
			continue
		}
		later := b.Runs[i+1:]
		if slices.ContainsFunc(later, func(r ledger.Run) bool { return repeats(r, run) }) {
			continue // only a command's last run is a candidate
		}
		// Which step of a tangle failed is not known, but that the last call failed is news.
		whole := run.IsThrowaway() && run.IsCheck() && run.Call == b.Now.Call && !run.Tangled
		text := b.command(run.Command, run.Dir) + " failed"
		if whole {
			text = "The last call, a script with " + b.command(run.Command, run.Dir) + " in it, failed"
		}
		if times := b.failuresInARow(i); times > 1 {
			text += " " + strconv.Itoa(times) + " times in a row" + when(run.Line != "", ", lastly")
		}
		if run.Line != "" {
			text += ": " + run.Line + when(run.Several, " (and other tests)")
		}
		if since := b.changedSince(run.Seq); since != "" {
			text = strings.TrimSuffix(text, ".") + ". Not rerun since " + since + "."
		}
		c := Candidate{Item: Item{Kind: Failing, Text: text, Command: run.Script, Status: "failed"}, Reason: "its last run failed", priority: priorityFailing}
		if b.offer(c, run.Origin,
			b.overtaken(run, later),
			when(b.isOld(run, checks), "the work has moved on from it"),
			when(run.IsThrowaway() && !whole || !run.IsCheck() && (run.Line == "" || hasKind(run, shell.Look)), "a throwaway command"),
			when(b.summaryHasFailure(run), inSummary),
			when(kept >= maxFailing, noRoom)) {
			kept++
		}
	}
}

// summaryHasFailure reports whether the summary tells of a failure. If the line
// names nothing, there is nothing in it that a word of failure does not convey.
func (b *builder) summaryHasFailure(run ledger.Run) bool {
	if !slices.ContainsFunc([]string{"fail", "error", "warning"}, func(word string) bool { return b.summary.lower.Contains(word) }) {
		return false
	}
	topics := prose.TopicsOf(run.Line)
	switch {
	case len(topics) <= 3:
		return run.Line != "" && b.summary.names(run.Command) && b.summary.quotes(run.Line) || prose.Mentions(run.Line, "task failed|exit status|exited with")
	case !run.IsCheck():
		last := run.Steps[len(run.Steps)-1].Words
		verb := last[min(1, len(last)-1)]
		return b.summary.share(topics) >= 0.4 && b.summary.retells(verb+" failed") || b.summary.touches(run.Line) && b.summary.names(verb)
	}
	if test, _, _ := strings.Cut(run.Line, " "); run.Tested && b.EditedSince(run.Seq) && b.summary.names(run.Command) && b.summary.names(strings.TrimSuffix(test, ":")) {
		return true // and the mending is under way
	}
	mended := prose.TopicsOf("passes fixed resolved")
	return b.summary.touches(run.Line) && slices.ContainsFunc(b.summary.lines, func(line prose.Topics) bool { return topics.Share(line) >= 0.4 && mended.Shared(line) == 0 })
}

// isOld reports whether so much has happened since a failure, with nobody
// returning to it, that it no longer describes the code.
func (b *builder) isOld(run ledger.Run, checksSince int) bool {
	calls := b.Now.Call - run.Call
	if !run.IsCheck() {
		// A slip with git is dealt with on the spot, unless it keeps the work from landing.
		last := run.Steps[len(run.Steps)-1]
		slip := last.Kind == shell.Git && !slices.Contains(last.Words, "commit") && !slices.Contains(last.Words, "push")
		return calls > callsUntilOld || slip && b.Now.Turn > run.Turn
	}
	return checksSince > checksUntilOld || calls > 2*callsUntilOld && checksSince > 1 && b.EditedSince(run.Seq)
}

// isLesson reports whether a failure is told among the lessons instead.
func (b *builder) isLesson(run ledger.Run) bool {
	return slices.ContainsFunc(b.Lessons, func(l ledger.Lesson) bool { return l.Seq == run.Seq && (l.Worked != "" || run.Setup) })
}

func hasKind(run ledger.Run, kinds ...shell.Kind) bool {
	return slices.ContainsFunc(run.Steps, func(s ledger.Step) bool { return slices.Contains(kinds, s.Kind) })
}

func (b *builder) failuresInARow(last int) (times int) {
	run := b.Runs[last]
	for _, r := range slices.Backward(b.Runs[:last+1]) {
		if repeats(r, run) {
			if r.Status != outcome.Failed || r.Command != run.Command {
				break
			}
			times++
		}
	}
	return times
}

// changedSince says what may have changed the code after a record. It gives no
// count, since commands change files unseen.
func (b *builder) changedSince(seq int64) string {
	switch edits := b.EditsSince(seq); {
	case len(edits) == 1 && b.Rewritten <= seq:
		return b.Short(edits[0].Path) + " changed"
	case len(edits) > 0 || b.Rewritten > seq:
		return "files changed"
	}
	return when(b.Delegated > seq, "a subagent worked")
}
