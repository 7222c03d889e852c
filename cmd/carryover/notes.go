package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/redact"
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
		return unknownHint(a.removeNote(w, noteID(cmd.Remove), cmd.JSON), "notes --all")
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
	lines, about := []string{n.Text}, []string{string(n.Source)}
	switch {
	case n.Kind == notes.Rule:
		lines, about[0] = []string{`You said: "` + n.Quote + `"`, "A model's wording: " + n.Text}, "rule"
	case n.Kind == notes.Trap:
		lines, about[0] = []string{`A call gave: "` + n.Quote + `"`, "A model's advice: " + n.Text}, "trap"
	case n.Source == notes.Person:
		about[0] = "your pin"
	case n.Source == notes.Agent:
		about[0] = "agent, unverified"
	case n.Source == notes.Memory:
		about[0] = "memory file " + filepath.Base(n.File)
	}
	about = append(append(about, describeMoment(n)...), cmp.Or(n.Said, n.Time).Local().Format(minuteLayout))
	if n.Record != "" {
		about = append(about, n.Record)
	} else if n.Session != "" {
		about = append(about, fmt.Sprintf("session %.8s", n.Session))
	}
	if n.Path != "" {
		about = append(about, "about "+n.Path+"/")
	}
	if withProject && !n.Global {
		about = append(about, "in "+n.Project)
	}
	printEntry(out, n.ID, about, lines...)
}

// describeMoment says when and where a note is told, if that is not the default.
func describeMoment(n notes.Note) (parts []string) {
	switch {
	case n.Moment == notes.OnError && n.Kind == "":
		parts = append(parts, `on error "`+n.Quote+`"`)
	case n.Moment == notes.Always:
		parts = append(parts, "always")
	case n.Moment != "":
		parts = append(parts, "on "+string(n.Moment))
	}
	if n.Hold {
		parts = append(parts, "holds the call")
	}
	if n.Global {
		parts = append(parts, "every project")
	}
	return parts
}

func printEntry(out *ui.Printer, id string, about []string, lines ...string) {
	lead, indent := out.Accent(defused(id))+"  ", strings.Repeat(" ", len(id)+2)
	for _, line := range lines {
		out.Wrapped(lead, defused(line))
		lead = indent
	}
	out.Wrapped(indent, out.Faint(defused(strings.Join(about, " · "))))
}

// defused is shown for a text that an agent may be reading.
func defused(text string) string { return redact.Defuse(shown(text)) }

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
