package digest

import (
	"path"
	"slices"
	"strings"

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
			when(b.summary.touches(failed.Line) && (len(prose.TopicsOf(failed.Line)) > 3 || b.summary.retells(failed.Line)) && (l.Worked == "" || b.summary.touches(l.Worked)), inSummary),
			when(l.Worked != "" && b.summary.names(failed.Command) && b.summary.retells(l.Worked) && !addsTo(l.Worked, failed.Command), inSummary),
			when(b.isGone(failed.Dir), "its folder is gone"),
			when(l.Times == 1 && l.Window < b.Now.Window && !failed.Setup && !addsTo(l.Worked, failed.Command), "a single slip, long ago"),
			when(l.Worked == "" && b.isToldAsFailing(failed), "another line shows it"),
			when(len(told) >= maxLessons, noRoom)) {
			told = append(told, l)
		}
	}
}

// addsTo reports whether a cure is the failed command with something more, such
// as a flag or a variable, which the next call will need as well.
func addsTo(worked, failed string) bool {
	words := strings.Fields(worked)
	return !slices.ContainsFunc(strings.Fields(failed), func(word string) bool { return !slices.Contains(words, word) })
}

func (b *builder) isToldAsFailing(run ledger.Run) bool {
	return slices.ContainsFunc(b.candidates, func(c Candidate) bool { return c.Kind == Failing && c.Fate == Kept && c.Command == run.Script })
}

func (b *builder) mishaps() {
	kept := 0
	for _, m := range slices.Backward(b.Mishaps) {
		oftener := func(other ledger.Mishap) bool {
			return other.Error == m.Error && other.Times > m.Times && m.Worked == ""
		}
		if b.offer(Candidate{Item: Item{Kind: Lesson, Text: b.describeMishap(m)}, Reason: "an error that could be met again", priority: priorityLesson}, m.Origin,
			when(m.Worked == "" && m.Recovered && m.Path == "", "the tool has worked since, and nothing shows why it failed"),
			when((m.Path != "" || m.Tool == "WebFetch") && b.Now.Call-m.Call > 2*callsUntilOld && m.Times == 1, "a single slip, long ago"),
			when(m.Path != "" && m.Worked == "" && m.Times == 1 && strings.Contains(m.Error, "exceeds"), "the tool says so whenever it matters"),
			when(m.Path != "" && m.Worked == "" && b.summary.names("/"+path.Base(m.Path)) && !b.summary.names(b.Short(m.Path)), "the summary has the right path"),
			when(slices.ContainsFunc(b.Mishaps, oftener), "another line shows it"),
			when(b.summary.quotes(m.Error), inSummary),
			when(kept >= maxMishaps, noRoom)) {
			kept++
		}
	}
}

func (b *builder) describeMishap(m ledger.Mishap) string {
	if !m.Recovered && m.Times > 1 && m.Path == "" {
		text := m.Tool + " failed " + count(m.Times, "time") + " and has not worked since"
		for _, other := range b.Mishaps {
			if other.Error == m.Error && other.Tool != m.Tool && !other.Recovered {
				text += ", nor has " + other.Tool
			}
		}
		return text + ": " + m.Error
	}
	text := m.Tool
	if m.Arguments != "" {
		text += " " + code(m.Arguments)
	}
	if text += " gave: " + m.Error; m.Worked != "" {
		text = strings.TrimSuffix(text, ".") + ". Then this worked: " + code(m.Worked)
	}
	return text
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
			when(b.Now.Window-r.Window > 1 || b.isGone(r.Path), "the work has moved on from it"),
			when(r.What == "" && slices.ContainsFunc(b.EditsSince(r.Seq), func(t ledger.Touch) bool { return t.Path == r.Path }), "the file was only reset, to be edited anew"),
			when(r.Path != "" && b.summary.retells("revert "+b.Short(r.Path)), inSummary),
			when(kept >= maxReverts, noRoom)) {
			kept++
		}
	}
}
