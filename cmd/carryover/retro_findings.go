package main

import (
	"fmt"
	"path"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/findings"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/cmdline"
)

// findingKind is how one kind of finding is worded.
type findingKind struct {
	findings.Kind
	counted        string // in the opening sentence
	heading, short string
	cure           string // leads up to the note, or stands in its place
}

func findingKinds(r findings.Report) []findingKind {
	return []findingKind{
		{r.Errors, ui.Count(r.Errors.Count, "error") + " came back in a later session",
			"An error that came back", "Came back", "To have the agent told next time"},
		{r.Words, "you typed " + ui.Count(r.Words.Count, "sentence") + " again",
			"Words that you typed again", "Typed again", "If they always hold, say them once"},
		{r.Dropped, "summaries dropped " + fmt.Sprint(r.Dropped.Count) + " of your messages",
			"Words that a summary dropped", "Dropped", "carryover would have put them back after that compaction."},
	}
}

// findingsSentence says in one sentence what was found.
func findingsSentence(r findings.Report) string {
	var parts []string
	for _, k := range findingKinds(r) {
		if k.Count > 0 {
			parts = append(parts, k.counted)
		}
	}
	lead := "In " + ui.Count(r.Sessions, "session") + ", "
	switch last := len(parts) - 1; last {
	case -1:
		return lead + "carryover found no error that came back, no words typed again and none that a summary dropped."
	case 0:
		return lead + parts[0] + "."
	default:
		return lead + strings.Join(parts[:last], ", ") + " and " + parts[last] + "."
	}
}

func drawRetro(a *app, r findings.Report) {
	p := a.out.Wrapping()
	p.Wrapped("", findingsSentence(r))
	var drawn, all int
	for _, k := range findingKinds(r) {
		for _, f := range k.Examples {
			p.Line()
			k.draw(a, p, f)
		}
		drawn, all = drawn+len(k.Examples), all+k.Count
	}
	if drawn > 0 {
		p.Line()
		p.Wrapped("", p.Code("`carryover show ADDRESS` reads what happened there."))
	}
	if drawn < all {
		p.Wrapped("", p.Code("`carryover retro -n 10` shows up to ten of each kind."))
	}
}

func (k findingKind) draw(a *app, p *ui.Printer, f findings.Finding) {
	p.Wrapped("", p.Bold(k.heading)+", in "+path.Base(strings.ReplaceAll(f.Project, `\`, "/")))
	p.Wrapped("  ", `"`+defused(f.Text)+`"`)
	seen := sighting(p, f.First)
	if f.Again != nil {
		seen += ", and again " + sighting(p, *f.Again)
	}
	if f.Sessions > 2 {
		seen += fmt.Sprintf(" (%d sessions)", f.Sessions)
	}
	p.Wrapped("  ", seen)
	switch {
	case f.Note != nil:
		p.Wrapped("  ", k.cure+", in "+a.tilde(f.Project)+":")
		p.Line("    ", p.Accent(cmdline.Join("carryover", f.Note...))) // unwrapped, for copying
	case f.Again == nil:
		p.Wrapped("  ", k.cure)
	}
}

func sighting(p *ui.Printer, s findings.Sighting) string {
	if s.Time.IsZero() {
		return "at " + p.Accent(s.Address)
	}
	return s.Time.Local().Format("2 Jan 2006") + " at " + p.Accent(s.Address)
}

// drawRetroBriefly gives each example one line, and nothing if there is none.
func drawRetroBriefly(a *app, r findings.Report) {
	const label, width = 13, 78
	p := a.out.Wrapping()
	var lines []string
	for _, k := range findingKinds(r) {
		for _, f := range k.Examples {
			text := ui.Cut(defused(f.Text), width-label-len(`  ""  `)-ui.Width(f.First.Address))
			lines = append(lines, fmt.Sprintf(`  %-*s"%s"  %s`, label, k.short, text, p.Accent(f.First.Address)))
		}
	}
	if len(lines) > 0 {
		p.Line()
		p.Wrapped("", p.Code(findingsSentence(r)+" `carryover retro` says more."))
		p.Line(strings.Join(lines, "\n"))
	}
}
