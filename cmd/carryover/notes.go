package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript/store"
)

type notesCmd struct {
	All        bool   `help:"List every project's."`
	Remove     string `placeholder:"ID" xor:"action" help:"Erase a note from the disk."`
	Deliveries bool   `xor:"action" help:"List the sessions that were given a briefing."`
	JSON       bool   `help:"Report as JSON."`
}

type notesReport struct {
	Schema  int          `json:"schema"`
	Project string       `json:"project,omitempty"`
	Notes   []notes.Note `json:"notes"`
}

type removeReport struct {
	Schema  int    `json:"schema"`
	Removed string `json:"removed"`
}

type deliveriesReport struct {
	Schema     int             `json:"schema"`
	Project    string          `json:"project,omitempty"`
	Deliveries []journal.Entry `json:"deliveries"`
}

func (cmd *notesCmd) Run(a *app) error {
	w, err := a.workplace()
	if err != nil {
		return err
	}
	project := w.project
	if cmd.All {
		project = ""
	}
	if cmd.Deliveries {
		return cmd.deliveries(a, w, project)
	}
	if w.refresh(cmd.All); cmd.Remove != "" {
		return cmd.remove(a, w)
	}
	list, err := listNotes(w.Store, project)
	if cmd.JSON {
		return errors.Join(printJSON(a.stdout, notesReport{schema, project, append([]notes.Note{}, list...)}), err)
	}
	if len(list) == 0 && err == nil {
		a.out.Wrapped("", "No notes "+a.where(project)+a.out.Code(". `carryover note TEXT` records one."))
	}
	for _, n := range list {
		printNote(a.out, n, cmd.All)
	}
	return err
}

func (a *app) where(project string) string {
	if project == "" {
		return "in any project"
	}
	return "in " + a.tilde(shown(project))
}

func printNote(out *ui.Printer, n notes.Note, withProject bool) {
	about := []string{string(n.Source), n.Time.Local().Format(minuteLayout)}
	switch n.Source {
	case notes.Agent:
		about[0] = "agent, unverified"
	case notes.Memory:
		about[0] = "memory file " + filepath.Base(n.File)
	}
	if n.Session != "" {
		about = append(about, fmt.Sprintf("session %.8s", n.Session))
	}
	if n.Path != "" {
		about = append(about, "about "+n.Path+"/")
	}
	if withProject {
		about = append(about, "in "+n.Project)
	}
	printEntry(out, n.ID, n.Text, about)
}

func printEntry(out *ui.Printer, id, text string, about []string) {
	out.Wrapped(out.Accent(shown(id))+"  ", text)
	out.Wrapped(strings.Repeat(" ", len(id)+2), out.Faint(shown(strings.Join(about, " · "))))
}

func (cmd *notesCmd) remove(a *app, w workplace) error {
	ctx, cancel := context.WithTimeout(context.Background(), reconcileLimit)
	defer cancel()
	n, err := notes.Remove(ctx, w.Capturer, noteID(cmd.Remove))
	switch {
	case err != nil:
		return unknownHint(err, "notes --all")
	case cmd.JSON:
		return printJSON(a.stdout, removeReport{schema, n.ID})
	}
	a.out.Wrapped(a.out.Good("✓")+" ", "Erased note "+n.ID+".")
	if n.File != "" {
		a.out.Wrapped("  ", "Its memory file is untouched, and so is the archive's copy: "+a.tilde(shown(n.File)))
	} else if n.Session != "" {
		a.out.Wrapped("  ", fmt.Sprintf("The transcript still has it; `carryover forget %.8s` erases the archive's copy.", shown(n.Session)))
	}
	return nil
}

func (cmd *notesCmd) deliveries(a *app, w workplace, project string) error {
	list, err := journal.All(w.Store)
	list = slices.DeleteFunc(list, func(e journal.Entry) bool { return e.Kind != journal.Briefing || project != "" && e.Project != project })
	slices.SortStableFunc(list, func(x, y journal.Entry) int { return x.Time.Compare(y.Time) })
	if cmd.JSON {
		return errors.Join(printJSON(a.stdout, deliveriesReport{schema, project, append([]journal.Entry{}, list...)}), err)
	}
	if len(list) == 0 {
		a.out.Wrapped("", "No session "+a.where(project)+" has been given a briefing.")
	}
	var rows [][]string
	for _, e := range list {
		rows = append(rows, []string{e.Time.Local().Format(minuteLayout), fmt.Sprintf("%.8s", shown(e.Session)), shown(e.Detail), shown(e.Project)})
	}
	a.out.Table(rows)
	return err
}

// listNotes returns the notes of a project, or with none, of all.
func listNotes(s store.Store, project string) ([]notes.Note, error) {
	if project == "" {
		return notes.All(s)
	}
	return notes.List(s, project)
}

// noteID accepts an id as recall prints it too.
func noteID(arg string) string { return strings.TrimPrefix(arg, "note:") }

func unknownHint(err error, command string) error {
	if errors.Is(err, notes.ErrUnknown) {
		return hinted{err, "`carryover " + command + "` lists them"}
	}
	return err
}
