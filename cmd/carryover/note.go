package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/notes"
)

type noteCmd struct {
	Text     []string `arg:"" help:"The fact, in up to 500 characters. Put -- before one that starts with a dash."`
	Path     string   `placeholder:"DIR" help:"The folder that it is about. By default, the whole project."`
	Replaces string   `placeholder:"ID" help:"A note that this one supersedes."`
	JSON     bool     `help:"Report as JSON."`
}

type noteReport struct {
	Schema int        `json:"schema"`
	Note   notes.Note `json:"note"`
	// Duplicate says that the project had this note already.
	Duplicate bool `json:"duplicate,omitempty"`
}

func (cmd *noteCmd) Run(a *app) error {
	if len(cmd.Text) == 1 && slices.Contains([]string{"list", "ls", "add", "show", "remove", "rm", "help"}, cmd.Text[0]) {
		return usageError{hinted{fmt.Errorf("%q is no fact to note", cmd.Text[0]), "`carryover notes` lists and removes notes"}}
	}
	w, err := a.workplace()
	if err != nil {
		return err
	}
	n := notes.Note{Text: strings.Join(cmd.Text, " "), Project: w.project, Source: notes.Person, Replaces: noteID(cmd.Replaces)}
	// The client sets these for the commands that it runs. Without them, an agent
	// could put words in the user's mouth by accident.
	if a.getenv("CLAUDECODE") == "1" {
		n.Source, n.Session = notes.Agent, a.getenv("CLAUDE_CODE_SESSION_ID")
	}
	if n.Path, err = cmd.folder(w); err != nil {
		return err
	}
	given := n
	n, added, err := notes.Add(w.Capturer, n)
	switch {
	case errors.Is(err, notes.ErrTooLong):
		return hinted{err, "keep to one fact a note"}
	case err != nil:
		return unknownHint(err, "notes")
	case cmd.JSON:
		return printJSON(a.stdout, noteReport{schema, n, !added})
	case !added:
		a.out.Wrapped("", "Already noted as "+a.out.Accent(n.ID)+": "+n.Text)
		return nil
	}
	lead := "Noted " + a.out.Accent(n.ID)
	if given.Replaces != "" && given.Replaces != n.ID {
		lead += ", in place of " + given.Replaces
	}
	a.out.Wrapped(a.out.Good("✓")+" ", lead+": "+n.Text)
	return nil
}

func (cmd *noteCmd) folder(w workplace) (string, error) {
	if cmd.Path == "" {
		return "", nil
	}
	if info, err := os.Stat(cmd.Path); err != nil || !info.IsDir() {
		return "", hinted{fmt.Errorf("--path %s is not a folder", shown(cmd.Path)), "name a folder of this project, or leave --path out"}
	}
	folder, inside := notes.Folder(w.cwd, cmd.Path)
	if !inside {
		return "", hinted{fmt.Errorf("--path %s is outside the project %s", shown(cmd.Path), shown(w.project)), "run the command in the project that the note is about"}
	}
	return folder, nil
}
