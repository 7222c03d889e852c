package digest

import (
	"cmp"
	"path"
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
	failureReach = 20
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
		c.Text += "." + b.editedSince(run)
		if b.offer(c, run.Record(),
			b.present(run.Origin),
			script.when(run.Script),
			// A chore is seldom run again: the next command does it in another way.
			longAgo.when(b.Now.Call-run.Call > failureReach || run.Chore && i+1 < len(b.Runs)),
			runAgain.when(slices.ContainsFunc(b.Runs[i+1:], func(later ledger.Run) bool { return reruns(later, run) })),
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

// editedSince names the edits after a failure.
func (b *builder) editedSince(failed ledger.Run) string {
	var edited []string
	for _, f := range slices.Backward(b.Files) {
		if f.Edited > failed.Seq && (b.InProject(f.Path) || ledger.Within(failed.Dir, f.Path)) {
			edited = append(edited, ledger.Line(b.Short(f.Path), maxPath))
		}
	}
	if len(edited) == 0 {
		return ""
	}
	return " Edited since: " + listOf(edited, 3) + "."
}

// reruns reports whether a step of a later run covers one of an earlier run.
func reruns(later, earlier ledger.Run) bool {
	return slices.ContainsFunc(later.Steps, func(step string) bool {
		return slices.ContainsFunc(earlier.Steps, func(e string) bool { return covers(step, e) })
	})
}

// covers reports whether a later step ran a failed one again: inside another
// command, without the arguments that narrowed it, or on paths that hold its own.
func covers(later, failed string) bool {
	program, _, _ := strings.Cut(failed, " ")
	if !strings.HasPrefix(later, program) || shell.Head(later) != shell.Head(failed) {
		return strings.HasSuffix(later, " "+failed)
	}
	narrow, wide := strings.Fields(failed), strings.Fields(later)
	isPath := func(word string) bool { return word[0] != '-' && strings.ContainsAny(word, "/.") }
	narrows := func(word string) bool {
		isSwitch := word[0] == '-' && !strings.Contains(word, "=")
		return !slices.Contains(narrow, word) && !isPath(word) && !isSwitch
	}
	leftOut := func(target string) bool {
		return isPath(target) && !slices.ContainsFunc(wide, func(word string) bool { return isPath(word) && holdsPath(word, target) })
	}
	if slices.ContainsFunc(wide, narrows) {
		return false
	}
	if slices.ContainsFunc(narrow, isPath) && slices.ContainsFunc(wide, isPath) {
		return !slices.ContainsFunc(narrow, leftOut)
	}
	return !slices.ContainsFunc(wide, func(word string) bool { return word != "./..." && !slices.Contains(narrow, word) })
}

// holdsPath reports whether a target is a path, or lies in it: a file of a
// folder, a test of a file, a package below "/...".
func holdsPath(outer, target string) bool {
	outer = strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(outer, "./"), "..."), "/")
	rest, ok := strings.CutPrefix(strings.TrimPrefix(target, "./"), outer)
	return outer == "" || outer == "." || ok && (rest == "" || rest[0] == '/' || rest[0] == ':')
}

// commands offers those that were run most, and among equals the later, by the
// place in which they last worked.
func (b *builder) commands() {
	runs := slices.DeleteFunc(slices.Clone(b.Runs), func(r ledger.Run) bool { return r.Worked == ledger.Place{} || r.Script || r.Chore })
	slices.SortStableFunc(runs, func(x, y ledger.Run) int { return cmp.Or(cmp.Compare(y.Times, x.Times), cmp.Compare(y.Seq, x.Seq)) })
	first, room := len(b.candidates), commandsRoom
	for _, run := range runs {
		c := Candidate{Item: Item{Kind: Command, Text: code(run.Command), Record: run.Record(), Command: run.Command}, rank: rankCommand, label: b.place(run.Worked)}
		// One run makes no habit, least of all of a command with a message in it,
		// or in a place that the work has left.
		moved := run.Worked.Branch != b.Branch || !ledger.Within(b.Root, run.Worked.Dir+"/") && run.Worked.Dir != b.Cwd
		once := run.Times == 1 && (moved || b.Now.Call-run.Call > commandReach || strings.ContainsAny(run.Command, `"'`))
		size := len(c.Text)
		if !slices.ContainsFunc(b.candidates[first:], func(x Candidate) bool { return x.Fate == Kept && x.label == c.label }) {
			size += len(c.label)
		}
		if once || size > room || run.Times == 1 && b.retried(run) {
			continue
		}
		failing := slices.ContainsFunc(b.candidates, func(x Candidate) bool { return x.Fate == Kept && x.Command == run.Command })
		if b.offer(c, run.Command, b.present(run.Origin), inSummary.when(b.summary.names(run.Command)), shownAbove.when(failing)) {
			room -= size
		}
	}
	slices.SortStableFunc(b.candidates[first:], func(x, y Candidate) int {
		return cmp.Or(cmp.Compare(len(x.label), len(y.label)), cmp.Compare(x.label, y.label))
	})
}

// retried reports whether a run's result is unknown, and its work was then done in another way.
func (b *builder) retried(run ledger.Run) bool {
	return run.Hidden && slices.ContainsFunc(b.Runs, func(later ledger.Run) bool {
		return later.Seq > run.Seq && (reruns(later, run) || reruns(run, later))
	})
}

// place says how a place differs from the present one.
func (b *builder) place(p ledger.Place) string {
	label := "Ran"
	if p.Dir != b.Cwd {
		label += " in " + ledger.Line(b.Short(p.Dir), maxPath)
	}
	if p.Branch != b.Branch && p.Branch != "" {
		label += " on another branch, " + ledger.Line(p.Branch, maxPath)
	}
	return label + ": "
}

// command spells a command, with its folder if that is not the working one.
func (b *builder) command(run ledger.Run) string {
	if run.Dir == b.Cwd {
		return code(run.Command)
	}
	return code(run.Command) + " (in " + ledger.Line(b.Short(run.Dir), maxPath) + ")"
}

// links offers the last few addresses that work has left behind. One is left out
// if the summary has a later one that differs only in its last part, since it
// would be taken for that.
func (b *builder) links() {
	recent := b.Links[max(0, len(b.Links)-maxLinks):]
	for i, link := range recent {
		text := "A pull request of this session: " + link.Address
		if link.By != "" {
			text = code(link.By) + " printed " + link.Address
		}
		newer := slices.ContainsFunc(recent[i+1:], func(l ledger.Link) bool {
			return path.Dir(l.Address) == path.Dir(link.Address) && b.summary.names(l.Address)
		})
		c := Candidate{Item: Item{Kind: Outside, Text: text, Record: link.Record()}, rank: rankLink}
		b.offer(c, link.Address, b.present(link.Origin), inSummary.when(b.summary.names(link.Address)), newerLink.when(newer))
	}
}

// listOf joins the first few of some names, and counts the rest.
func listOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most], ", ") + " and " + count(len(names)-most, "other")
}
