package main

import (
	"errors"
	"fmt"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/notes"
)

type pendingCmd struct {
	Done []string `placeholder:"ID" help:"Close these items, until their files are edited. More ids may follow."`
	More []string `arg:"" optional:"" name:"id" help:"More ids for --done."`
	All  bool     `help:"List every project's."`
	JSON bool     `help:"Report as JSON."`
}

type pendingReport struct {
	Schema  int          `json:"schema"`
	Project string       `json:"project,omitempty"`
	Items   []notes.Item `json:"items"`
	Closed  []string     `json:"closed,omitempty"`
}

func (cmd *pendingCmd) Run(a *app) error {
	if len(cmd.More) > 0 && len(cmd.Done) == 0 {
		return usageError{hinted{fmt.Errorf("unexpected argument %q", cmd.More[0]), "`carryover pending --done ID` closes an item"}}
	}
	w, err := a.workplace()
	if err != nil {
		return err
	}
	report := pendingReport{Schema: schema}
	// Closing goes first: it is for the content that was listed, not for an edit since.
	if report.Closed, err = cmd.close(w); err != nil {
		return err
	}
	w.refresh(cmd.All)
	if cmd.All {
		report.Items, err = notes.AllPending(w.Store)
	} else {
		report.Project = w.project
		report.Items, err = notes.Pending(w.Store, w.project)
	}
	switch {
	case cmd.JSON:
		report.Items = append([]notes.Item{}, report.Items...)
		return errors.Join(printJSON(a.stdout, report), err)
	case len(report.Closed) > 0:
		a.out.Wrapped(a.out.Good("✓")+" ", fmt.Sprintf("Closed %s; %d left.", ui.Count(len(report.Closed), "item"), len(report.Items)))
		return err
	case len(report.Items) == 0:
		a.out.Wrapped("", "Nothing is pending "+a.where(report.Project)+".")
		return err
	}
	for _, item := range report.Items {
		printEntry(a.out, item.ID, []string{a.tilde(item.File), item.Time.Local().Format(minuteLayout)}, item.Text)
	}
	a.out.Line()
	a.out.Terms([]ui.Term{{Name: "carryover note TEXT", Meaning: "Keep a fact"}, {Name: "carryover pending --done ID", Meaning: "Close an item"}}, exampleWidth)
	return err
}

// close closes every item that was named, or if one is unknown, none.
func (cmd *pendingCmd) close(w workplace) (closed []string, err error) {
	if len(cmd.Done) == 0 {
		return nil, nil
	}
	items, err := notes.Find(w.Store, append(cmd.Done, cmd.More...)...)
	if err != nil {
		return nil, unknownHint(fmt.Errorf("%w; nothing was closed", err), "pending")
	}
	for _, item := range items {
		if err := notes.Close(w.Capturer, item); err != nil {
			return closed, err
		}
		closed = append(closed, item.ID)
	}
	return closed, nil
}
