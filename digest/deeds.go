package digest

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/internal/ledger"
)

const maxDeeds = 5

// deeds lists actions outside the machine, so that none is taken twice.
func (b *builder) deeds() {
	kept := 0
	for i, d := range slices.Backward(b.Deeds) {
		if slices.ContainsFunc(b.Deeds[i+1:], func(later ledger.Deed) bool { return isRepeat(later, d) }) {
			continue
		}
		part := "opened or took up " + d.Link
		if d.Action != "" {
			part = code(strings.TrimSpace(d.Action + " " + d.Object))
			if d.Link != "" {
				part += " (" + d.Link + ")"
			}
		}
		alike := 0
		for _, earlier := range b.Deeds[:i] {
			if isRepeat(d, earlier) {
				alike++
			}
		}
		if alike > 0 {
			part += " and " + strconv.Itoa(alike) + " more like it"
		}
		if b.offer(Candidate{Item: Item{Kind: Outside}, Reason: "it must not be done twice", label: "Already done: ", part: part, priority: priorityState}, d.Origin,
			when(b.summaryHasDeed(d), inSummary),
			when(b.Now.Turn-d.Turn > 2*turnsUntilOld || d.Window < b.Now.Window && d.Link == "" && b.Now.Turn-d.Turn > 1, "the work has moved on from it"),
			when(kept >= maxDeeds, noRoom)) {
			kept++
		}
	}
}

// isRepeat reports whether two deeds differ only in numbers, as replies to the
// comments of one review do. Each thing that was created stands by itself.
func isRepeat(a, b ledger.Deed) bool {
	shape := func(object string) string { return strings.Join(strings.FieldsFunc(object, unicode.IsDigit), "") }
	return a.Action == b.Action && shape(a.Object) == shape(b.Object) && (a.Link == b.Link || strings.Contains(a.Link, "#"))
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
