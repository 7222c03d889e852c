package digest

import (
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
)

const maxDeeds = 5

// deeds lists actions outside the machine, so that none is taken twice.
func (b *builder) deeds() {
	kept := 0
	for i, d := range slices.Backward(b.Deeds) {
		alike := func(other ledger.Deed) bool {
			return other.Action == d.Action && other.Object == d.Object && other.Link == d.Link
		}
		if slices.ContainsFunc(b.Deeds[i+1:], alike) {
			continue
		}
		part := "this session's pull request is " + d.Link
		if d.Action != "" {
			part = code(strings.TrimSpace(d.Action + " " + d.Object))
			if d.Link != "" {
				part += " (" + d.Link + ")"
			}
		}
		if times := len(slices.DeleteFunc(slices.Clone(b.Deeds), func(other ledger.Deed) bool { return !alike(other) })); times > 1 {
			part += ", " + count(times, "time")
		}
		if b.offer(Candidate{Item: Item{Kind: Outside}, Reason: "it must not be done twice", label: "Already done: ", part: part, priority: priorityState}, d.Origin,
			when(b.summaryHasDeed(d), inSummary),
			when(d.Window < b.Now.Window && d.Link == "", "the work has moved on from it"),
			when(kept >= maxDeeds, noRoom)) {
			kept++
		}
	}
}

func (b *builder) summaryHasDeed(d ledger.Deed) bool {
	if d.Link == "" {
		return b.summary.retells(d.Action + " " + d.Object)
	}
	if strings.Contains(d.Link, "#") { // a comment, which the summary's mention of its page does not cover
		return b.summary.names(d.Link) || b.summary.retells(d.Action+" "+d.Object)
	}
	return b.summary.names(d.Link) || b.summary.names("#"+path.Base(d.Link)) || d.Object != "" && b.summary.retells(d.Object)
}
