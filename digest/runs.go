package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
)

const (
	maxFailing = 3
	// failureReach is how many calls may have followed a failure. After more, the
	// work has moved on, whatever became of it.
	failureReach = 40
	// commandsRoom is how many bytes the list of commands may take.
	commandsRoom = 560
	commandReach = 100 // calls, for one that ran once
	maxLinks     = 3
)

// failures offers the commands whose last run failed, with what happened since.
func (b *builder) failures() {
	first, shown := len(b.candidates), 0
	for i, run := range slices.Backward(b.Runs) {
		if !run.Failed {
			continue
		}
		c := Candidate{Item: Item{Kind: Failing, Record: run.Record(), Command: run.Command, Status: "failed"}, rank: rankFailing}
		c.Text = b.command(run) + " failed " + b.callsAgo(run.Origin)
		if run.Tail != "" {
			c.Text += `, ending: "` + run.Tail + `"`
		}
		c.Text += "." + b.since(run, b.Runs[i+1:])
		if b.offer(c, run.Record(),
			b.present(run.Origin),
			script.when(run.Script),
			longAgo.when(b.Now.Call-run.Call > failureReach),
			runAgain.when(slices.ContainsFunc(b.Runs[i+1:], func(later ledger.Run) bool { return related(later, run, covers) })),
			inSummary.when(b.summary.names(run.Command) && slices.ContainsFunc(strings.Split(run.Tail, outcome.Break), b.summary.quotesLine)),
			noRoom.when(shown == maxFailing)) {
			shown++
		}
	}
	slices.Reverse(b.candidates[first:])
}

func (b *builder) callsAgo(at ledger.Origin) string {
	if at.Call == b.Now.Call {
		return "in the last call"
	}
	return count(b.Now.Call-at.Call, "call") + " ago"
}

// since names the edits after a failure, and the latest like command that ran well.
func (b *builder) since(failed ledger.Run, later []ledger.Run) (text string) {
	var edited []string
	for _, f := range slices.Backward(b.Files) {
		if f.Edited > failed.Seq && (b.InProject(f.Path) || ledger.Within(failed.Dir, f.Path)) {
			edited = append(edited, ledger.Line(b.Short(f.Path), maxPath))
		}
	}
	if len(edited) > 0 {
		text = " Edited since: " + listOf(edited, 3) + "."
	}
	for _, run := range slices.Backward(later) {
		if run.Clean && related(run, failed, resembles) {
			return text + " Later, " + code(ledger.Line(run.Command, 100)) + " ran with no sign of failure."
		}
	}
	return text
}

// related reports whether a step of a later run stands in a relation to one of a failed run.
func related(later, failed ledger.Run, relation func(later, failed string) bool) bool {
	return slices.ContainsFunc(later.Steps, func(step string) bool {
		return slices.ContainsFunc(failed.Steps, func(f string) bool { return relation(step, f) })
	})
}

// covers reports whether a later step ran a failed one again: inside another
// command, or without the arguments that narrowed it.
func covers(later, failed string) bool {
	narrow := strings.Fields(failed)
	return strings.HasSuffix(later, " "+failed) || shell.Head(later) == shell.Head(failed) &&
		!slices.ContainsFunc(strings.Fields(later), func(word string) bool { return word != "./..." && !slices.Contains(narrow, word) })
}

func resembles(later, failed string) bool { return hasWhole(later, shell.Head(failed)) }

// commands offers those that were run most, and among equals the later.
func (b *builder) commands() {
	runs := slices.DeleteFunc(slices.Clone(b.Runs), func(r ledger.Run) bool { return !r.Worked || r.Script })
	slices.SortStableFunc(runs, func(x, y ledger.Run) int { return cmp.Or(cmp.Compare(y.Times, x.Times), cmp.Compare(y.Seq, x.Seq)) })
	room := commandsRoom
	for _, run := range runs {
		c := Candidate{Item: Item{Kind: Command, Text: b.command(run), Record: run.Record(), Command: run.Command}, rank: rankCommand, label: "Run most, then lately: "}
		// One run makes no habit, least of all of a command with a message in it.
		once := run.Times == 1 && (b.Now.Call-run.Call > commandReach || strings.ContainsAny(run.Command, `"'`))
		if once || len(c.Text) > room {
			continue
		}
		failing := slices.ContainsFunc(b.candidates, func(x Candidate) bool { return x.Fate == Kept && x.Command == run.Command })
		if b.offer(c, run.Command, b.present(run.Origin), inSummary.when(b.summary.names(run.Command)), shownAbove.when(failing)) {
			room -= len(c.Text)
		}
	}
}

// command spells a command, with its folder if that is not the working one.
func (b *builder) command(run ledger.Run) string {
	if run.Dir == b.Cwd {
		return code(run.Command)
	}
	return code(run.Command) + " (in " + ledger.Line(b.Short(run.Dir), maxPath) + ")"
}

// links offers the last few addresses that work has left behind.
func (b *builder) links() {
	for _, link := range b.Links[max(0, len(b.Links)-maxLinks):] {
		text := "The session's pull request: " + link.Address
		if link.By != "" {
			text = code(link.By) + " printed " + link.Address
		}
		c := Candidate{Item: Item{Kind: Outside, Text: text, Record: link.Record()}, rank: rankLink}
		b.offer(c, link.Address, b.present(link.Origin), inSummary.when(b.summary.names(link.Address)))
	}
}

// listOf joins the first few of some names, and counts the rest.
func listOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most], ", ") + " and " + count(len(names)-most, "other")
}
