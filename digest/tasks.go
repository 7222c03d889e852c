package digest

import (
	"cmp"
	"slices"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/prose"
)

const (
	maxTasks = 8
	// turnsUntilOld is how many prompts a task list or a plan stays believable
	// without an update. Agents leave lists unfinished when the work moves on.
	turnsUntilOld = 4
)

func (b *builder) tasks() {
	var updated ledger.Origin
	for _, t := range b.Tasks {
		updated = t.Origin
	}
	tasks := slices.Clone(b.Tasks)
	slices.SortStableFunc(tasks, func(x, y ledger.Task) int { return cmp.Or(cmp.Compare(len(x.ID), len(y.ID)), cmp.Compare(x.ID, y.ID)) })
	kept, known := 0, 0
	for _, t := range tasks {
		if b.summaryHasTask(t) {
			known++
		}
	}
	for _, t := range tasks {
		part := `"` + t.Title + `"`
		if t.Started {
			part += " (marked as in progress)"
		}
		c := Candidate{Item: Item{Kind: Task}, Reason: "an open task", label: "Open on the task list: ", part: part, priority: priorityState}
		if b.offer(c, t.Origin, b.blind(),
			when(b.Now.Turn-updated.Turn > turnsUntilOld || b.Now.Call-updated.Call > 3*callsUntilOld || b.LastChange(ledger.Commit) > updated.Seq && b.Now.Call-updated.Call > callsUntilOld, "the list has not been kept up"),
			when(b.summaryHasTask(t), inSummary),
			when(t.Started && 2*known >= len(tasks), "the summary has the rest of the list, so it is probably done"),
			when(kept >= maxTasks, noRoom)) {
			kept++
		}
	}
}

func (b *builder) summaryHasTask(t ledger.Task) bool {
	return b.summary.retells(t.Title) || len(prose.TopicsOf(t.Title)) > 2 && b.summary.touches(t.Title) || b.summary.translates(t.Title)
}

func (b *builder) plan() {
	if len(b.Plans) == 0 {
		return
	}
	p := b.Plans[len(b.Plans)-1]
	text := `The user approved the plan "` + p.Title + `"`
	if turns := b.Now.Turn - p.Turn; turns > 1 {
		text = count(turns, "prompt") + ` ago the user approved the plan "` + p.Title + `"`
	}
	if p.Path != "" {
		text += " (" + p.Path + ")"
	}
	if p.Gist != "" && p.Path == "" && !b.summary.touches(p.Gist) {
		text += ": " + p.Gist
	}
	// After a commit, only a list of tasks that is kept up shows that there is more to do.
	keptUp := slices.ContainsFunc(b.Tasks, func(t ledger.Task) bool { return b.Now.Turn-t.Turn <= 1 })
	carriedOut := b.Now.Turn > p.Turn && b.LastChange(ledger.Commit) > p.Seq && !keptUp || b.Now.Turn-p.Turn > turnsUntilOld && b.EditedSince(p.Seq)
	b.offer(Candidate{Item: Item{Kind: Plan, Text: text + b.address(p.Origin)}, Reason: "the latest approved plan", priority: priorityState}, p.Origin,
		b.blind(),
		when(b.Now.Turn-p.Turn > 2*turnsUntilOld || carriedOut, "the work has moved on from it"),
		when(b.summary.touches(p.Title) && b.summary.touches(p.Gist) || p.Path != "" && b.summaryNames(p.Path), inSummary))
}

func (b *builder) next() {
	const callsAhead = 6 // beyond which even a step for later may have been taken
	for _, intent := range b.NextSteps() {
		calls := b.Now.Call - intent.Call
		c := Candidate{Item: Item{Kind: Next, Text: `The agent last said: "` + intent.Text + `"`}, Reason: "its own next step", priority: priorityState}
		b.offer(c, intent.Origin, b.blind(), b.preserved(intent.Origin),
			when(calls > callsAhead || calls > 0 && !intent.Later && (calls > 2 || b.Acted > intent.Seq), "it may have been done since"),
			when(b.summary.touches(intent.Text), inSummary))
	}
}
