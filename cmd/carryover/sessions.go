package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
)

type sessionsCmd struct {
	Session string `arg:"" optional:"" help:"Show the files and generations of this session: its id, or the start of it."`
	Limit   int    `short:"n" placeholder:"N" help:"List only the N most recent."`
	JSON    bool   `help:"Report as JSON."`
}

type sessionsReport struct {
	Schema   int             `json:"schema"`
	Sessions []sessionReport `json:"sessions"`
}

type sessionReport struct {
	ID          string       `json:"id"`
	Project     string       `json:"project"`
	Cwd         string       `json:"cwd"`
	Source      string       `json:"source"`
	SourceGone  bool         `json:"source_gone"`
	Started     time.Time    `json:"started,omitzero"`
	Modified    time.Time    `json:"modified"`
	Captured    time.Time    `json:"captured"`
	Size        int64        `json:"size"`
	Stored      int64        `json:"stored"`
	Compactions int          `json:"compactions"`
	Files       []fileReport `json:"files"`
}

type fileReport struct {
	Name        string             `json:"name"`
	Generations []generationReport `json:"generations"`
}

type generationReport struct {
	ID          string    `json:"id"`
	Size        int64     `json:"size"`
	Modified    time.Time `json:"modified"`
	Compactions int       `json:"compactions"`
	Segments    []string  `json:"segments"`
}

func (cmd *sessionsCmd) Run(a *app) error {
	if cmd.Limit < 0 {
		return usageError{errors.New("-n cannot be negative")}
	}
	all, unread := cmd.load(a)
	if len(all) == 0 && unread != nil {
		return unread
	}
	listed := all
	if cmd.Limit > 0 {
		listed = all[:min(cmd.Limit, len(all))]
	}
	switch {
	case cmd.JSON:
		report := sessionsReport{schema, []sessionReport{}}
		for _, s := range listed {
			report.Sessions = append(report.Sessions, reportSession(s))
		}
		return errors.Join(printJSON(a.stdout, report), unread)
	case cmd.Session != "":
		a.drawSession(all[0])
	case len(all) == 0:
		a.out.Wrapped("", a.out.Code(emptyArchive))
	default:
		drawSessions(a.out, listed, all)
	}
	return unread
}

func (cmd *sessionsCmd) load(a *app) ([]archive.Session, error) {
	if cmd.Session != "" {
		session, err := a.archived(cmd.Session)
		if err != nil {
			return nil, err
		}
		return []archive.Session{session}, nil
	}
	s, err := a.store()
	if err != nil {
		return nil, err
	}
	return archive.List(s)
}

func reportSession(s archive.Session) sessionReport {
	r := sessionReport{
		ID: s.ID, Project: s.Project, Cwd: s.Cwd, Source: s.Source, SourceGone: sourceGone(s),
		Started: s.Started, Modified: s.Modified, Captured: s.Captured,
		Size: s.Size, Stored: s.Stored, Compactions: len(lead(s).Boundaries),
	}
	for _, f := range s.Files {
		file := fileReport{Name: f.Name}
		for _, g := range f.Generations {
			file.Generations = append(file.Generations, generationReport{g.ID, g.Size, g.Modified, len(g.Boundaries), g.Segments()})
		}
		r.Files = append(r.Files, file)
	}
	return r
}

// lead returns the generation that stands for a session in a list.
func lead(s archive.Session) archive.Generation { return s.Files[0].Newest() }

func sourceGone(s archive.Session) bool {
	_, err := os.Lstat(s.Source)
	return s.Source != "" && err != nil
}

const (
	minuteLayout = "2006-01-02 15:04"
	stripWidth   = 18
)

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
	rows := [][]string{{p.Bold("SESSION"), p.Bold("LAST ACTIVE"), p.Bold("PROJECT"), p.Bold("   SIZE"), p.Bold("COMPACTIONS")}}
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
			id, s.Modified.Local().Format(minuteLayout), ui.Abridge(project, 16), fmt.Sprintf("%7s", ui.Size(s.Size)),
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
		{"project", shown(s.Project)}, {"transcript", source},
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

// shortIDs gives each session the shortest start of its id, from eight
// characters on, that names it alone.
func shortIDs(ids []string) map[string]string {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	short := map[string]string{}
	for i, id := range ids {
		n := min(8, len(id))
		for n < len(id) && (i > 0 && strings.HasPrefix(ids[i-1], id[:n]) || i+1 < len(ids) && strings.HasPrefix(ids[i+1], id[:n])) {
			n++
		}
		short[id] = id[:n]
	}
	return short
}
