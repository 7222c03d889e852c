package main

import (
	"errors"
	"os"
	"slices"
	"time"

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
	Host        string       `json:"host"`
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
		ID: s.ID, Host: s.Host().String(), Project: s.Project, Cwd: s.Cwd, Source: s.Source, SourceGone: sourceGone(s),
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

// lead returns the generation that stands for a session in a list. The
// boundaries and sizes of the files that its transcript carries on come first.
func lead(s archive.Session) archive.Generation {
	whole := archive.Generation{File: s.Files[0].Name}
	for i, f := range append(slices.Clone(s.Files[1:]), s.Files[0]) {
		if i == len(s.Files)-1 || f.IsTranscript() && !f.IsSubagent() {
			for _, offset := range f.Newest().Boundaries {
				whole.Boundaries = append(whole.Boundaries, whole.Size+offset)
			}
			whole.Size += f.Newest().Size
		}
	}
	return whole
}

func sourceGone(s archive.Session) bool {
	_, err := os.Lstat(s.Source)
	return s.Source != "" && err != nil
}
