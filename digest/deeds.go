package digest

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/internal/ledger"
)

const (
	maxDeeds = 5
	// From manyAlike deeds on, nobody remembers which were done.
	manyAlike = 6
)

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
		alike := slices.DeleteFunc(slices.Clone(b.Deeds[:i+1]), func(earlier ledger.Deed) bool { return !isRepeat(d, earlier) })
		numbers := differingNumbers(alike)
		switch {
		case len(numbers) >= manyAlike:
			part = code(d.Action+" "+withN(d.Object, numbers[len(numbers)-1])) + " at least for N = " + strings.Join(numbers, " ")
		case len(alike) > 1:
			part += " and " + strconv.Itoa(len(alike)-1) + " more like it"
		}
		known := b.summaryHasDeed(d)
		if len(numbers) >= manyAlike { // "replied to the comments" does not say to which
			known = !slices.ContainsFunc(numbers, func(n string) bool { return !b.summary.names(n) && !b.summary.numbers(n) })
		}
		if b.offer(Candidate{Item: Item{Kind: Outside}, Reason: "it must not be done twice", label: "Already done: ", part: part, priority: priorityState}, d.Origin,
			when(known, inSummary),
			when(b.isPast(d), "the work has moved on from it"),
			when(kept >= maxDeeds, noRoom)) {
			kept++
		}
	}
}

// isRepeat reports whether two deeds differ only in numbers, as replies to the
// comments of one review do. Each thing that was created stands by itself.
func isRepeat(a, b ledger.Deed) bool {
	return a.Action == b.Action && withoutDigits(a.Object) == withoutDigits(b.Object) && (a.Link == b.Link || strings.Contains(a.Link, "#"))
}

// differingNumbers returns what tells deeds apart that are repeats, oldest first.
func differingNumbers(alike []ledger.Deed) (list []string) {
	numbersOf := func(d ledger.Deed) []string {
		return strings.FieldsFunc(d.Object, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	last := numbersOf(alike[len(alike)-1])
	if len(last) == 0 {
		return nil
	}
	for _, d := range alike {
		if n := numbersOf(d); len(n) == len(last) && slices.Equal(n[:len(n)-1], last[:len(n)-1]) {
			list = append(slices.DeleteFunc(list, func(old string) bool { return old == n[len(n)-1] }), n[len(n)-1])
		}
	}
	return list
}

func withN(object, number string) string {
	at := strings.LastIndex(object, number)
	return object[:at] + "N" + object[at+len(number):]
}

// isOpen reports whether a deed is the pull request that the work is on.
func (b *builder) isOpen(d ledger.Deed) bool {
	return d.IsPullRequest() && b.LastChange(ledger.Merge, ledger.Switch, ledger.Branch) < d.Seq && b.Now.Call-d.Call < 10*callsUntilOld
}

// isPast reports whether nobody would think of doing a deed again. What was
// created stays of interest for longer than a comment or an update does.
func (b *builder) isPast(d ledger.Deed) bool {
	merged := slices.ContainsFunc(b.Deeds, func(later ledger.Deed) bool { return later.Seq > d.Seq && strings.HasSuffix(later.Action, "merge") })
	if d.Action == "" || strings.Contains(d.Action, "create") {
		return b.Now.Turn-d.Turn > 2*turnsUntilOld && (merged || !b.isOpen(d))
	}
	return merged || b.LastChange(ledger.Switch) > d.Seq || b.Now.Turn-d.Turn > 1 || b.Now.Call-d.Call > 2*callsUntilOld
}

func (b *builder) summaryHasDeed(d ledger.Deed) bool {
	if d.Link != "" && !strings.Contains(d.Link, "#") {
		return slices.ContainsFunc(strings.Split(d.Link, "/"), func(part string) bool { return isTicket(part) && b.summary.names(part) }) ||
			b.summary.names(d.Link) || b.summary.numbers(path.Base(d.Link)) || d.Object != "" && b.summary.retells(d.Object)
	}
	verb := d.Action[strings.LastIndexAny(d.Action, " _")+1:]
	if strings.Contains(d.Action+d.Object, "comment") {
		merged := d.Object != "" && b.summary.retells("merged "+d.Object)
		return merged || b.summary.names(d.Link) || slices.ContainsFunc([]string{"comment posted", "comment replied", "comment responded"}, b.summary.retells)
	}
	harmless := slices.Contains([]string{"edit", "update", "upload", "ready"}, verb) // when done twice
	return harmless && b.summary.names(d.Object) || b.summary.retells(verb+" "+d.Object) || b.summary.numbers(d.Object) && b.summary.touches(verb)
}

// isTicket knows a tracker's key, such as SHOP-12.
func isTicket(text string) bool {
	project, number, _ := strings.Cut(text, "-")
	return len(project) > 1 && project == strings.ToUpper(project) && number != "" && withoutDigits(number) == ""
}
