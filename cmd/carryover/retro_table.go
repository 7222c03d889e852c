package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/bench/retro"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
)

// retroTable lays out a label, a count and the columns in 78 cells, so that
// every part of the report lines up with the others.
type retroTable struct {
	*ui.Printer
	bar int // the cells of a bar; its share takes five more
}

const (
	retroLabel = 20
	// retroListed is how many projects or untrue items are drawn; --json has all.
	retroListed = 12
)

func drawRetroTable(p *ui.Printer, r retro.Report) {
	t := retroTable{p, 10}
	if r.Pooled.Peer != nil {
		t.bar = 6
	}
	p.Linef("Replayed %s from %s.", ui.Count(r.Pooled.Compactions, "compaction"), ui.Count(r.Transcripts, "transcript"))
	t.pooled(r)
	if len(r.Projects) > 1 {
		t.projects(r.Projects)
	}
	if r.Install != nil {
		t.install(*r.Install)
	}
	t.untrue(r.Untrue)
	p.Line()
	p.WrappedIn(p.Faint, "A bar is the share of facts that the model can see after the compaction.")
	p.WrappedIn(p.Faint, "Naive is the newest commands, errors, files and messages, at the digest's size.")
	p.WrappedIn(p.Faint, "A file is named twice if the summary has it too.")
	p.WrappedIn(p.Faint, "An item is untrue if the transcript belies its quote or its status.")
	p.WrappedIn(p.Faint, "Most messages are finished business, so more of them is not always better.")
}

func retroColumns(s retro.Score) []retro.Column {
	if s.Peer != nil {
		return []retro.Column{s.Summary, s.Digest, s.Naive, *s.Peer}
	}
	return []retro.Column{s.Summary, s.Digest, s.Naive}
}

func (t retroTable) row(label, count string, cells ...string) string {
	line := fmt.Sprintf("%s%6s", ui.Pad(label, retroLabel), count)
	for _, cell := range cells {
		line += "  " + strings.Repeat(" ", max(t.bar+5-ui.Width(cell), 0)) + cell
	}
	return strings.TrimRight(line, " ")
}

func (t retroTable) heading(label, count string, cells ...string) {
	t.Line()
	t.Line(t.Bold(t.row(label, count, cells...)))
}

func retroHeadings(s retro.Score) []string {
	return []string{"summary", "+ carryover", "+ naive", "+ peer"}[:len(retroColumns(s))]
}

// shares draws how much of what pick counts each column shows.
func (t retroTable) shares(label string, s retro.Score, pick func(retro.Counts) int) {
	var cells []string
	for _, c := range retroColumns(s) {
		cell := percent(pick(c.Seen), pick(s.Facts))
		if all := pick(s.Facts); all > 0 {
			cell = fmt.Sprintf("%s %4s", t.Bar(float64(pick(c.Seen))/float64(all), t.bar), cell)
		}
		cells = append(cells, cell)
	}
	t.Line(t.row(label, strconv.Itoa(pick(s.Facts)), cells...))
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}

func (t retroTable) pooled(r retro.Report) {
	s := r.Pooled
	t.heading("Needed again", "facts", retroHeadings(s)...)
	t.shares("Commands run", s, func(c retro.Counts) int { return c.Commands })
	t.shares("Files opened", s, func(c retro.Counts) int { return c.Files })
	t.shares("Errors met", s, func(c retro.Counts) int { return c.Errors })
	t.heading("Your messages", "")
	t.shares("This window", s, func(c retro.Counts) int { return c.Messages })
	t.shares("Earlier windows", s, func(c retro.Counts) int { return c.EarlierMessages })

	var twice, median, largest []string
	for _, c := range retroColumns(s) {
		twice = append(twice, percent(c.FilesTwice, s.Facts.Files))
		median, largest = append(median, strconv.Itoa(c.MedianSize)), append(largest, strconv.Itoa(c.MaxSize))
	}
	twice[0] = ""
	t.heading("Cost", "")
	t.Line(t.row("Files named twice", "", twice...))
	t.Line(t.row("Characters, median", "", median...))
	t.Line(t.row("Characters, most", "", largest...))
	t.Line(t.row("Untrue items", "", "", strconv.Itoa(len(r.Untrue))))
}

func (t retroTable) projects(projects []retro.Project) {
	t.heading("Needed, by project", "facts", retroHeadings(projects[0].Score)...)
	for _, p := range projects[:min(len(projects), retroListed)] {
		t.shares(projectLabel(p.Project, projects), p.Score, func(c retro.Counts) int { return c.Commands + c.Files + c.Errors })
	}
	t.rest(len(projects))
}

// projectLabel is a project's base name, with the first folder that tells it
// from a namesake. The path may have been recorded on another system.
func projectLabel(project string, all []retro.Project) string {
	split := func(path string) []string {
		parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
		slices.Reverse(parts)
		return parts
	}
	parts, shared := split(project), 0
	if len(parts) == 0 {
		return "-"
	}
	for _, p := range all {
		other, n := split(p.Project), 0
		for p.Project != project && n < min(len(parts), len(other)) && parts[n] == other[n] {
			n++
		}
		shared = max(shared, n)
	}
	if shared == 0 || shared == len(parts) {
		return ui.Abridge(parts[0], retroLabel)
	}
	return ui.Cut(ui.Cut(parts[0], retroLabel/2)+" ("+parts[shared]+")", retroLabel)
}

func (t retroTable) rest(n int) {
	if n > retroListed {
		t.Line(t.Faint(fmt.Sprintf("and %d more, which --json lists", n-retroListed)))
	}
}

func (t retroTable) install(i retro.Install) {
	t.heading("Repeats a compaction", "", "reads", "commands", "errors")
	side := func(label string, r retro.Repeats) {
		mean := func(x float64) string { return strconv.FormatFloat(x, 'f', 1, 64) }
		t.Line(t.row(label, "", mean(r.Reads), mean(r.Commands), mean(r.Errors)))
	}
	side("Before the install", i.Before)
	side("Since "+i.Time.Local().Format(time.DateOnly), i.After)
	t.WrappedIn(t.Faint, fmt.Sprintf("A correlation, over %s before and %d since: the work changed too.",
		ui.Count(i.Before.Compactions, "compaction"), i.After.Compactions))
}

func (t retroTable) untrue(items []retro.Untrue) {
	if len(items) > 0 {
		t.heading("Untrue items", "")
	}
	for _, u := range items[:min(len(items), retroListed)] {
		t.Wrapped("- ", t.Bad(u.Why)+": "+u.Text)
		t.Wrapped("  ", t.Accent(fmt.Sprintf("carryover digest %s --boundary %d", shown(u.Source), u.Boundary)))
	}
	t.rest(len(items))
}
