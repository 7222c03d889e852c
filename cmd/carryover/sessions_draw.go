package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
)

const stripWidth = 18

// drawSessions gives each session two lines of 80 columns. Their ids are unique among all.
func drawSessions(p *ui.Printer, listed []listedSession, all []archive.Session) {
	const lineWidth, projectWidth, branchWidth = 80, 14, 20
	var ids []string
	for _, s := range all {
		ids = append(ids, s.ID)
	}
	short := shortIDs(ids)
	var widest [3]int // of project, branch and size
	details := make([][3]string, len(listed))
	for i, s := range listed {
		project := strings.Join(strings.Fields(shown(filepath.Base(cmp.Or(s.Project, "-")))), " ")
		details[i] = [3]string{ui.Abridge(project, projectWidth), ui.Abridge(cmp.Or(s.branch, "-"), branchWidth), ui.Size(s.Size)}
		for column, cell := range details[i] {
			widest[column] = max(widest[column], ui.Width(cell))
		}
	}
	const indent = len("3f2a9c1e* ")
	for i, s := range listed {
		id, title := p.Accent(short[s.ID]), cmp.Or(s.title, "(no title)")
		if sourceGone(s.Session) {
			id += p.Warn("*")
		}
		g := lead(s.Session)
		if strings.HasPrefix(g.File, capture.MemoryFolder+"/") {
			title = "(" + ui.Count(len(s.Files), "memory file") + ")"
		}
		p.Line(ui.Cut(ui.Pad(id+" ", indent)+s.Modified.Local().Format(minuteLayout)+"  "+p.Bold(title), lineWidth))
		line := ui.Pad("", indent) + ui.Pad(s.Host().String(), len("claude  "))
		for column, cell := range details[i] {
			line += ui.Pad(cell, widest[column]+2)
		}
		if len(g.Boundaries) > 0 {
			line += ui.Count(len(g.Boundaries), "compaction")
		}
		p.Line(p.Faint(strings.TrimRight(line, " ")))
	}
}

func drawSessionsTotal(p *ui.Printer, listed []listedSession, counted []archive.Session) {
	var size, stored int64
	for _, s := range counted {
		size, stored = size+s.Size, stored+s.Stored
	}
	p.Line()
	p.Linef("%s, %s, stored in %s.", ui.Count(len(counted), "session"), ui.Size(size), ui.Size(stored))
	p.Line(p.Code("`carryover show SESSION` lists its prompts. `--here` keeps to one project."))
	if slices.ContainsFunc(listed, func(s listedSession) bool { return sourceGone(s.Session) }) {
		p.Wrapped(p.Warn("*")+" ", p.Code("Only the archive has it. `carryover restore SESSION` puts it back."))
	}
}

func (a *app) drawSession(s listedSession) {
	p := a.out
	p.Line(p.Bold(s.ID))
	source := shown(s.Source)
	if sourceGone(s.Session) {
		source += " (gone)"
	}
	for _, field := range [][2]string{
		{"title", s.title}, {"host", s.Host().Product()}, {"project", shown(s.Project)}, {"branch", s.branch}, {"transcript", source},
		{"size", ui.Size(s.Size) + ", stored in " + ui.Size(s.Stored)},
	} {
		if field[1] != "" {
			p.Wrapped(p.Faint(fmt.Sprintf("%-12s", field[0])), a.tilde(field[1]))
		}
	}
	var largest int64
	for _, f := range s.Files {
		for _, g := range f.Generations {
			largest = max(largest, g.Size)
		}
	}
	for _, f := range s.Files {
		p.Line()
		p.Wrapped("", shown(strings.TrimPrefix(f.Name, s.ID+"/")))
		var rows [][]string
		for i, g := range f.Generations {
			row := []string{"  " + strconv.Itoa(i+1), p.Accent(g.ID), g.Modified.Local().Format(minuteLayout), fmt.Sprintf("%7s", ui.Size(g.Size)), strip(p, g.Boundaries, g.Size, largest)}
			if len(g.Boundaries) > 0 {
				row = append(row, ui.Count(len(g.Boundaries), "compaction"))
			}
			rows = append(rows, row)
		}
		p.Table(rows)
	}
}

// strip draws a size as a bar, with a mark for each boundary.
func strip(p *ui.Printer, boundaries []int64, size, largest int64) string {
	cells := slices.Repeat([]string{p.Accent("━")}, int(max(1, (size*stripWidth+largest-1)/max(largest, 1))))
	for _, offset := range boundaries {
		cells[min(max(offset*int64(len(cells))/max(size, 1), 0), int64(len(cells)-1))] = p.Warn("┃")
	}
	return strings.Join(cells, "")
}
