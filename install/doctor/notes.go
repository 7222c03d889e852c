package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
)

func (e *exam) checkNotes(context.Context) {
	if _, err := notes.All(e.Store); err != nil {
		e.warn(hintOf(err, "upgrade carryover, or mend the file's permissions"), "Some notes cannot be read: %v.", err)
	}
	entries, _ := journal.All(e.Store) // checkDigests reports a journal that cannot be read
	project := transcript.Project(e.WorkDir)
	here, _ := notes.List(e.Store, project) // reported above
	e.reportBriefings(project, here, entries)
	e.reportRequests(entries)
	e.reportReminders(here, entries)
	e.reportNudges(entries)
	if mode := strings.ToLower(e.Getenv("CARRYOVER_GATE")); !slices.Contains([]string{"", "attended", "always", "off"}, mode) {
		e.warn("set it to attended, always or off", "CARRYOVER_GATE is %q, which is ignored.", mode)
	}
}

func (e *exam) reportBriefings(project string, here []notes.Note, entries []journal.Entry) {
	pending, _ := notes.Pending(e.Store, project) // reported above
	if len(here)+len(pending) == 0 {
		return
	}
	briefings := slices.DeleteFunc(slices.Clone(entries), func(x journal.Entry) bool { return x.Kind != journal.Briefing || x.Project != project })
	told := "none yet"
	if len(briefings) > 0 {
		last := slices.MaxFunc(briefings, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
		told = fmt.Sprintf("%d, the last to session %.8s %s", len(briefings), last.Session, e.ago(last.Time))
	}
	e.ok("This project's notes: %d. Pending items: %d. Briefings: %s.", len(here), len(pending), told)
}

func (e *exam) reportNudges(entries []journal.Entry) {
	var nudges, asked, fruitful int
	for _, x := range entries {
		switch x.Kind {
		case journal.Nudge:
			nudges, asked = nudges+1, asked+min(x.Items, 1)
		case journal.Kept:
			fruitful += min(x.Items, 1)
		}
	}
	switch {
	case nudges > asked:
		e.ok("Nudges: %d, of which %d led to a note and %d only delivered a late digest.", nudges, fruitful, nudges-asked)
	case nudges > 0:
		e.ok("Nudges: %d, of which %d led to a note.", nudges, fruitful)
	case e.installed():
		e.ok("The agent has not yet been asked for lessons at the end of a turn.")
	}
}
