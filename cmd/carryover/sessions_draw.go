package main

import (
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

func drawSessions(p *ui.Printer, listed, all []archive.Session) {
	var size, stored, largest int64
	var ids []string
	for _, s := range all {
		size, stored, ids = size+s.Size, stored+s.Stored, append(ids, s.ID)
	}
	for _, s := range listed {
		largest = max(largest, s.Size)
	}
	short := shortIDs(ids)
	rows := [][]string{{p.Bold("SESSION"), p.Bold("HOST"), p.Bold("LAST ACTIVE"), p.Bold("PROJECT"), p.Bold("   SIZE"), p.Bold("COMPACTIONS")}}
	anyGone := false
	for _, s := range listed {
		id := p.Accent(short[s.ID])
		if sourceGone(s) {
			id, anyGone = id+p.Warn("*"), true
		}
		project := strings.Join(strings.Fields(shown(filepath.Base(s.Project))), " ")
		if s.Project == "" {
			project = "-"
		}
		g := lead(s)
		compactions := fmt.Sprintf("%2d %s", len(g.Boundaries), strip(p, g.Boundaries, g.Size, s.Size, largest))
		if strings.HasPrefix(g.File, capture.MemoryFolder+"/") {
			compactions = p.Faint(" - " + ui.Count(len(s.Files), "memory file"))
		}
		rows = append(rows, []string{
			id, s.Host().String(), s.Modified.Local().Format(minuteLayout), ui.Abridge(project, 16), fmt.Sprintf("%7s", ui.Size(s.Size)),
			compactions,
		})
	}
	p.Table(rows)
	p.Line()
	p.Linef("%s, %s, stored in %s. In a bar, %s is a compaction.", ui.Count(len(all), "session"), ui.Size(size), ui.Size(stored), p.Warn("┃"))
	if anyGone {
		p.Wrapped(p.Warn("*")+" ", p.Code("Only the archive has it. `carryover restore SESSION` puts it back."))
	}
}

func (a *app) drawSession(s archive.Session) {
	p := a.out
	p.Line(p.Bold(s.ID))
	source := shown(s.Source)
	if sourceGone(s) {
		source += " (gone)"
	}
	for _, field := range [][2]string{
		{"host", s.Host().Product()}, {"project", shown(s.Project)}, {"transcript", source},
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
			row := []string{"  " + strconv.Itoa(i+1), p.Accent(g.ID), g.Modified.Local().Format(minuteLayout), fmt.Sprintf("%7s", ui.Size(g.Size)), strip(p, g.Boundaries, g.Size, g.Size, largest)}
			if len(g.Boundaries) > 0 {
				row = append(row, ui.Count(len(g.Boundaries), "compaction"))
			}
			rows = append(rows, row)
		}
		p.Table(rows)
	}
}

// strip draws size as a bar, with a mark for each boundary in a transcript of
// that length.
func strip(p *ui.Printer, boundaries []int64, length, size, largest int64) string {
	cells := slices.Repeat([]string{p.Accent("━")}, int(max(1, (size*stripWidth+largest-1)/max(largest, 1))))
	for _, offset := range boundaries {
		cells[min(max(offset*int64(len(cells))/max(length, 1), 0), int64(len(cells)-1))] = p.Warn("┃")
	}
	return strings.Join(cells, "")
}
