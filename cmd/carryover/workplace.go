package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/links"
)

// reconcileLimit bounds the wait for another process that is reconciling.
const reconcileLimit = 30 * time.Second

// workplace is the working folder, with what the commands on notes need there.
type workplace struct {
	capture.Capturer
	cwd, project string
	stderr       *ui.Printer
	inHost       bool   // a host's shell started the command
	hostSession  string // if the host says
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
	session, inHost := hooks.HostSession(a.getenv)
	return workplace{c, cwd, transcript.Project(cwd), a.aside, inHost, session}, nil
}

// reconcile reads the memory files of this project, or of all. asked says that
// the user ran the command for that, and so has this project's archived.
func (w workplace) reconcile(all, asked bool) (notes.Changes, error) {
	linked := links.Of(w.Store, w.project)
	scans := slices.DeleteFunc(notes.Discover(w.Capturer, w.project), func(s notes.Scan) bool { return !all && !slices.Contains(linked, s.Project) })
	for i := range scans {
		scans[i].Consent = asked && slices.Contains(linked, scans[i].Project)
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
