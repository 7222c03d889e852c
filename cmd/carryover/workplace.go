package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// reconcileLimit bounds the wait for another process that is reconciling.
const reconcileLimit = 30 * time.Second

// workplace is the working folder, with what the commands on notes need there.
type workplace struct {
	capture.Capturer
	cwd, project string
	stderr       *ui.Printer
}

func (a *app) workplace() (workplace, error) {
	c, err := a.capturer()
	if err != nil {
		return workplace{}, err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return workplace{}, hinted{err, "run it in the project's folder"}
	}
	return workplace{c, cwd, transcript.Project(cwd), a.aside}, nil
}

// reconcile reads the memory files of this project, or of all. asked says that
// the user ran the command for that, and so has this project's archived.
func (w workplace) reconcile(all, asked bool) (notes.Changes, error) {
	scans := slices.DeleteFunc(notes.Discover(w.Capturer, w.project), func(s notes.Scan) bool { return !all && s.Project != w.project })
	for i := range scans {
		scans[i].Consent = asked && scans[i].Project == w.project
	}
	ctx, cancel := context.WithTimeout(context.Background(), reconcileLimit)
	defer cancel()
	return notes.Reconcile(ctx, w.Capturer, scans...)
}

// refresh is reconcile before a listing, which is worth having even if that fails.
func (w workplace) refresh(all bool) {
	if _, err := w.reconcile(all, false); err != nil {
		w.stderr.Error("the list may be out of date: "+shown(err.Error()), "")
	}
}

// noteID accepts an id as recall prints it too.
func noteID(arg string) string { return strings.TrimPrefix(arg, "note:") }

func unknownHint(err error, command string) error {
	if errors.Is(err, notes.ErrUnknown) {
		return hinted{err, "`carryover " + command + "` lists them"}
	}
	return err
}

// derivedNotes keeps notes in step with sweeps, the watcher and forget.
func derivedNotes() derived {
	return derived{
		refresh: func(ctx context.Context, c capture.Capturer, _ func(string, int64, int64)) error {
			scans := notes.Known(c.Store, "") // where a hook has fired, or the user has asked
			if capture.Accepted(c.Store) {
				scans = notes.Discover(c, "")
			}
			_, err := notes.Reconcile(ctx, c, scans...)
			return errors.Join(err, notes.Tidy(ctx, c.Store))
		},
		erase: func(ctx context.Context, c capture.Capturer, _ string) error { return notes.Tidy(ctx, c.Store) },
	}
}

// listNotes returns the notes of a project, or with none, of all.
func listNotes(s store.Store, project string) ([]notes.Note, error) {
	if project == "" {
		return notes.All(s)
	}
	return notes.List(s, project)
}

func searchableNotes(s store.Store, project string) (list []recall.Note) {
	found, _ := listNotes(s, project) // notes and doctor report a damaged entry
	for _, n := range found {
		list = append(list, recall.Note{ID: n.ID, Text: n.Text, Time: n.Time, Source: string(n.Source), Project: n.Project})
	}
	return list
}

// showNote is `show note:ID`.
func showNote(a *app, id string, asJSON bool) error {
	s, err := a.store()
	if err != nil {
		return err
	}
	all, err := notes.All(s)
	i := slices.IndexFunc(all, func(n notes.Note) bool { return n.ID == id })
	switch {
	case i < 0:
		return unknownHint(errors.Join(fmt.Errorf("note %q: %w", id, notes.ErrUnknown), err), "notes --all")
	case asJSON:
		return printJSON(a.stdout, noteReport{Schema: schema, Note: all[i]})
	}
	printNote(a.out, all[i], true)
	return nil
}
