package main

import (
	"errors"
	"fmt"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/notes"
)

type reconcileCmd struct {
	JSON bool `help:"Report as JSON."`
}

type reconcileReport struct {
	Schema int `json:"schema"`
	notes.Changes
	Project string `json:"project"`
	Notes   int    `json:"notes"`   // in this project
	Pending int    `json:"pending"` // in this project
}

func (cmd *reconcileCmd) Run(a *app) error {
	w, err := a.workplace()
	if err != nil {
		return err
	}
	changes, failed := w.reconcile(true, true)
	list, err := notes.List(w.Store, w.project)
	pending, _ := notes.Pending(w.Store, w.project) // the same error again
	if cmd.JSON {
		return errors.Join(printJSON(a.stdout, reconcileReport{schema, changes, w.project, len(list), len(pending)}), failed, err)
	}
	a.out.Wrapped("", fmt.Sprintf("Read %s: %d new or edited, %d deleted.", ui.Count(changes.Files, "memory file"), changes.Changed, changes.Deleted))
	a.out.Wrapped("", fmt.Sprintf("This project has %s and %s.", ui.Count(len(list), "note"), ui.Count(len(pending), "pending item")))
	return errors.Join(failed, err)
}
