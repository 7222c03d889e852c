package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
)

type sessionsCmd struct {
	Session string `arg:"" optional:"" help:"Show the files and generations of this session: its id, or the start of it."`
	Here    bool   `help:"List only the sessions of this project."`
	Limit   int    `short:"n" placeholder:"N" help:"List only the N most recent."`
	JSON    bool   `help:"Report as JSON."`
}

type sessionsReport struct {
	Schema   int             `json:"schema"`
	Sessions []sessionReport `json:"sessions"`
}

type sessionReport struct {
	ID          string       `json:"id"`
	Title       string       `json:"title"`
	Branch      string       `json:"branch"`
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
	if cmd.Here && cmd.Session != "" {
		return usageError{errors.New("--here narrows the list, so it takes no SESSION")}
	}
	all, unread := cmd.load(a)
	if len(all) == 0 && unread != nil {
		return unread
	}
	chosen, err := cmd.choose(a, all)
	if err != nil {
		return err
	}
	listed := describeSessions(chosen[:min(cmp.Or(cmd.Limit, len(chosen)), len(chosen))])
	switch {
	case cmd.JSON:
		report := sessionsReport{schema, []sessionReport{}}
		for _, s := range listed {
			report.Sessions = append(report.Sessions, reportSession(s))
		}
		return errors.Join(printJSON(a.stdout, report), unread)
	case cmd.Session != "":
		a.drawSession(listed[0])
	case len(all) == 0:
		a.out.Wrapped("", a.out.Code(emptyArchive))
	case len(chosen) == 0:
		a.out.Wrapped("", a.out.Code("No session of this project is archived. `carryover sessions` lists those of all."))
	default:
		drawSessions(a.out, listed, all)
		drawSessionsTotal(a.out, listed, chosen)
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

func (cmd *sessionsCmd) choose(a *app, all []archive.Session) ([]archive.Session, error) {
	if !cmd.Here {
		return all, nil
	}
	c, err := a.caller(false)
	here := links.Of(c.Store, c.Project)
	return slices.DeleteFunc(slices.Clone(all), func(s archive.Session) bool { return !slices.Contains(here, s.Project) }), err
}

// listedSession is an archived session, with what only its transcript says.
type listedSession struct {
	archive.Session
	title, branch string
}

// describeSessions reads both ends of each transcript, which takes some milliseconds.
func describeSessions(sessions []archive.Session) []listedSession {
	listed := make([]listedSession, len(sessions))
	var readers sync.WaitGroup
	n := runtime.GOMAXPROCS(0)
	for first := range n {
		readers.Go(func() {
			for i := first; i < len(sessions); i += n {
				described, _ := handoff.Describe(context.Background(), sessions[i]) // verify reports damage, and memory files have no transcript
				listed[i] = listedSession{sessions[i], described.Title, described.Branch}
			}
		})
	}
	readers.Wait()
	return listed
}

func reportSession(s listedSession) sessionReport {
	r := sessionReport{
		ID: s.ID, Title: s.title, Branch: s.branch, Host: s.Host().String(), Project: s.Project, Cwd: s.Cwd, Source: s.Source, SourceGone: sourceGone(s.Session),
		Started: s.Started, Modified: s.Modified, Captured: s.Captured,
		Size: s.Size, Stored: s.Stored, Compactions: len(lead(s.Session).Boundaries),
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
