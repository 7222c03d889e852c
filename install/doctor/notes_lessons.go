package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
)

// reportRequests says whether summaries answer the request for lessons.
func (e *exam) reportRequests(entries []journal.Entry) {
	// So many summaries without a Keep section are no longer chance.
	const enough = 3
	var read, answered, kept, refused int
	for _, x := range entries {
		if x.Kind == journal.Lessons {
			if read, kept, refused = read+1, kept+x.Items, refused+x.Refused; x.Answered {
				answered++
			}
		}
	}
	switch {
	case read >= enough && answered == 0:
		e.warn("check that the PreCompact hook runs, and that no instruction for compacting forbids a Keep section",
			"None of %d summaries answered the request for lessons.", read)
	case read > 0:
		e.ok("Summaries that answered the request for lessons: %d of %d. Lines kept: %d. Lines refused: %d.", answered, read, kept, refused)
	}
}

// reportReminders says how often each of this project's notes was told at its moment.
func (e *exam) reportReminders(here []notes.Note, entries []journal.Entry) {
	const most = 20
	told := map[string]int{}
	for _, x := range entries {
		if x.Kind == journal.Reminder || x.Kind == journal.Held {
			told[x.ID]++
		}
	}
	waiting := slices.DeleteFunc(slices.Clone(here), func(n notes.Note) bool { return n.Moment == "" || n.Moment == notes.Always })
	if len(waiting) == 0 {
		return
	}
	slices.SortStableFunc(waiting, func(a, b notes.Note) int { return cmp.Compare(told[b.ID], told[a.ID]) })
	var parts []string
	for i, n := range waiting {
		if told[n.ID] == 0 {
			parts = append(parts, fmt.Sprintf("%d of them not yet", len(waiting)-i))
			break
		}
		if i == most {
			parts = append(parts, fmt.Sprintf("%d at most %d", len(waiting)-i, told[n.ID]))
			break
		}
		parts = append(parts, fmt.Sprintf("%s (%s) %d", n.ID, notes.Fit(string(n.Moment), 40), told[n.ID]))
	}
	if config, _ := e.Store.Config(); config.RemindersOff { // checkConfig reports a fault
		e.ok("Reminders are turned off in config.yaml.")
	}
	e.ok("Times that each note was told at a call: %s.", strings.Join(parts, ", "))
}
