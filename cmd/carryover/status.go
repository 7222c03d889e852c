package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

type statusCmd struct {
	JSON bool `help:"Report as JSON."`
}

type statusReport struct {
	Schema  int         `json:"schema"`
	Project string      `json:"project"`
	Hooks   hooksStatus `json:"hooks"`
	linksStatus
	projectHistory
	Digests digestsStatus `json:"digests"`
	Lately  latelyStatus  `json:"lately"`
	Notes   int           `json:"notes"`
	// UnreadNotes says why some notes are not counted.
	UnreadNotes string      `json:"unread_notes,omitempty"`
	Pending     int         `json:"pending"`
	Store       storeStatus `json:"store"`
}

type hooksStatus struct {
	Installed bool            `json:"installed"`
	Scopes    []install.Scope `json:"scopes"`
	Plugin    string          `json:"plugin,omitempty"`
	Disabled  bool            `json:"disabled"` // by CARRYOVER_DISABLE
	LastRan   time.Time       `json:"last_ran,omitzero"`
}

// digestsStatus counts what the journals say of this project's compactions.
type digestsStatus struct {
	Delivered int        `json:"delivered"`
	Silent    int        `json:"silent"`
	Missed    int        `json:"missed"`
	Latest    lastDigest `json:"latest,omitzero"`
}

type lastDigest struct {
	Time     time.Time `json:"time"`
	Session  string    `json:"session"`
	Contents string    `json:"contents"`
}

type storeStatus struct {
	Path         string `json:"path"`
	Bytes        int64  `json:"bytes"`
	ArchiveBytes int64  `json:"archive_bytes"`
	Sessions     int    `json:"sessions"` // of every project
	ArchiveOff   bool   `json:"archive_off"`
	Watching     bool   `json:"watching"`

	accepted bool // that every session may be archived
}

// Run changes nothing, and reports all that it could read before any error.
func (cmd *statusCmd) Run(a *app) error {
	w, err := a.workplace()
	if err != nil {
		return err
	}
	r := statusReport{Schema: schema, Project: w.project, Hooks: readHooksStatus(w)}
	r.Hooks.Disabled = hooks.IsOn(a.getenv("CARRYOVER_DISABLE"))
	var storeErr error
	var measuring sync.WaitGroup
	measuring.Go(func() { r.Store, storeErr = readStoreStatus(w.Store) })
	measuring.Go(func() { r.linksStatus = readLinksStatus(w) })
	r.projectHistory = readHistory(w.Store, transcript.Sessions(a.claudeDir), w.project, scanBudget)
	r.Lately.Since = a.now().AddDate(0, 0, -latelyDays).UTC().Truncate(time.Second)
	for _, s := range r.sessions {
		entries, _ := journal.Read(w.Store, s.id) // doctor reports one that cannot be read
		r.Digests.add(entries)
		r.Lately.add(entries)
	}
	list, err := notes.List(w.Store, w.project)
	pending, _ := notes.Pending(w.Store, w.project) // the same error again
	r.Notes, r.Pending = len(list), len(pending)
	if r.Lately.addLessons(list); err != nil {
		r.UnreadNotes = shown(err.Error())
	}
	measuring.Wait()
	if cmd.JSON {
		return errors.Join(printJSON(a.stdout, r), storeErr)
	}
	a.drawStatus(r)
	return storeErr
}

func readHooksStatus(w workplace) hooksStatus {
	found := install.Find(w.ClaudeDir, w.cwd, w.Executable)
	if !found.Any() && w.cwd != w.project { // Claude Code is usually started at the top
		found = install.Find(w.ClaudeDir, w.project, w.Executable)
	}
	status := hooksStatus{Installed: found.Any(), Scopes: append([]install.Scope{}, found.Scopes...), Plugin: found.Plugin}
	for _, e := range hooks.Events() {
		if fired := journal.LastFired(w.Store, e.Name); fired.After(status.LastRan) {
			status.LastRan = fired
		}
	}
	return status
}

// add counts one session's journal.
func (d *digestsStatus) add(entries []journal.Entry) {
	for _, e := range entries {
		switch e.Kind {
		case journal.Digest, journal.Late:
			d.Delivered++
			if !e.Time.Before(d.Latest.Time) {
				d.Latest = lastDigest{e.Time, e.Session, e.Detail}
			}
		case journal.Silent:
			d.Silent++
		case journal.Missed:
			if journal.Outcome(entries, e.After) == journal.Missed { // and not delivered late
				d.Missed++
			}
		}
	}
}

func readStoreStatus(s store.Store) (storeStatus, error) {
	config, configErr := s.Config()
	archived, err := capture.ReadStatus(s)
	status := storeStatus{s.Dir, archived.Bytes, archived.Bytes, archived.Sessions, config.ArchiveOff, archived.Watching, archived.Accepted}
	// Through DirFS, a store that is a link is followed.
	_ = fs.WalkDir(os.DirFS(s.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == "archive" && entry.IsDir() {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				status.Bytes += info.Size()
			}
		}
		return nil // what cannot be read is for doctor to name
	})
	return status, cmp.Or(configErr, err)
}
