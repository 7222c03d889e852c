package doctor

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
)

func TestNotesAndNudges(t *testing.T) {
	p := newPatient(t)
	project := transcript.Project(p.WorkDir)
	_, _, err := notes.Add(capture.Capturer{Store: p.Store, Now: time.Now}, notes.Note{Text: "Use pnpm.", Project: project})
	p.must(err)
	p.write(p.Store.Path("notes", "0123456789abcdef", "1.json"), "{")
	p.env["CARRYOVER_GATE"] = "no"
	for _, e := range []journal.Entry{
		{Session: "s1", Kind: journal.Nudge, Items: 3}, {Session: "s1", Kind: journal.Kept, Items: 2},
		{Session: "s2", Kind: journal.Nudge, Items: 1}, {Session: "s2", Kind: journal.Kept},
		{Session: "s3", Kind: journal.Nudge},
		{Session: "s4", Kind: journal.Briefing, Project: project, Time: p.Now},
		{Session: "s5", Kind: journal.Briefing, Project: "/elsewhere", Time: p.Now},
	} {
		p.must(journal.Append(p.Store, e))
	}
	report := fmt.Sprint(slices.DeleteFunc(Run(t.Context(), p.Machine), func(f Finding) bool { return f.Check != "notes" }))
	for _, want := range []string{
		"warn Some notes cannot be read", "mend or delete that file", `warn CARRYOVER_GATE is "no"`,
		"notes: 1. Pending items: 0. Briefings: 1, the last to session s4",
		"Nudges: 3, of which 1 led to a note and 1 only delivered a late digest.",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("missing %q from:\n%s", want, report)
		}
	}
}

func TestLessonsAndReminders(t *testing.T) {
	p := newPatient(t)
	add := func(moment notes.Moment) string {
		n, _, err := notes.Add(capture.Capturer{Store: p.Store, Now: time.Now}, notes.Note{Text: "Mind this.", Moment: moment, Project: transcript.Project(p.WorkDir)})
		p.must(err)
		return n.ID
	}
	add("edit *.sql")
	busy := add("run npm")
	report := func(entries ...journal.Entry) string {
		for _, e := range entries {
			e.Session = "s1"
			p.must(journal.Append(p.Store, e))
		}
		return fmt.Sprint(Run(t.Context(), p.Machine))
	}
	unanswered := journal.Entry{Kind: journal.Lessons}
	if got := report(unanswered, unanswered, unanswered); !strings.Contains(got, "warn None of 3 summaries answered") {
		t.Error(got)
	}
	got := report(journal.Entry{Kind: journal.Lessons, Answered: true, Items: 2, Refused: 3}, journal.Entry{Kind: journal.Reminder, ID: busy}, journal.Entry{Kind: journal.Held, ID: busy})
	for _, want := range []string{"lessons: 1 of 4. Lines kept: 2. Lines refused: 3.", "told at a call: " + busy + " (run npm) 2, 1 of them not yet."} {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q from:\n%s", want, got)
		}
	}
}
