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
			when(b.isPast(d), "the work has moved on from it"),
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

// isPast reports whether nobody would think of doing a deed again. What was
// created stays of interest for longer than a comment or an update does.
func (b *builder) isPast(d ledger.Deed) bool {
	merged := slices.ContainsFunc(b.Deeds, func(later ledger.Deed) bool { return later.Seq > d.Seq && strings.HasSuffix(later.Action, "merge") })
	if d.Action == "" || strings.Contains(d.Action, "create") {
		return b.Now.Turn-d.Turn > 2*turnsUntilOld
	}
	return merged || b.LastChange(ledger.Switch) > d.Seq || b.Now.Turn-d.Turn > 1 || b.Now.Call-d.Call > 2*callsUntilOld
}

func (b *builder) summaryHasDeed(d ledger.Deed) bool {
	if d.Link != "" && !strings.Contains(d.Link, "#") {
		return b.summary.names(d.Link) || b.summary.names("#"+path.Base(d.Link)) || d.Object != "" && b.summary.retells(d.Object)
	}
	verb := d.Action[strings.LastIndexAny(d.Action, " _")+1:]
	if strings.Contains(d.Action+d.Object, "comment") {
		merged := d.Object != "" && b.summary.retells("merged "+d.Object)
		return merged || b.summary.names(d.Link) || slices.ContainsFunc([]string{"comment posted", "comment replied", "comment responded"}, b.summary.retells)
	}
	return b.summary.retells(verb+" "+d.Object) || b.summary.names("#"+d.Object) && b.summary.touches(verb)
}
