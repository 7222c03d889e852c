package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/hooks/projects"
)

type noteCmd struct {
	Text     []string `arg:"" optional:"" help:"The fact, in up to 500 characters. Put -- before one that starts with a dash."`
	Path     string   `placeholder:"DIR" xor:"where" help:"The folder that it is about. By default, the whole project."`
	Command  *string  `name:"run" placeholder:"WORDS" xor:"moment" help:"Tell it when a command starts with these words."`
	Edit     *string  `placeholder:"GLOB" xor:"moment" help:"Tell it when such a file is edited."`
	Error    *string  `placeholder:"TEXT" xor:"moment" help:"Tell it when a call's output holds this text."`
	Hold     bool     `help:"Stop the first such command or edit, and give the note as the reason."`
	Global   bool     `xor:"where" help:"Tell it in every project."`
	Replaces string   `placeholder:"ID" help:"A note that this one supersedes. Without TEXT, it keeps that note's words."`
	JSON     bool     `help:"Report as JSON."`
}

type noteReport struct {
	Schema int        `json:"schema"`
	Note   notes.Note `json:"note"`
	// Duplicate says that the project had this note already.
	Duplicate bool `json:"duplicate,omitempty"`
}

func (cmd *noteCmd) Run(a *app) error {
	switch {
	case len(cmd.Text) == 0 && cmd.Replaces == "":
		return usageError{errors.New("note needs TEXT")}
	case len(cmd.Text) == 1 && slices.Contains([]string{"list", "ls", "add", "show", "remove", "rm", "help"}, cmd.Text[0]):
		return usageError{hinted{fmt.Errorf("%q is no fact to note", cmd.Text[0]), "`carryover notes` lists and removes notes"}}
	}
	w, err := a.workplace()
	if err != nil {
		return err
	}
	given, err := cmd.note(w)
	if err != nil {
		return err
	}
	n, added, err := notes.Add(w.Capturer, given)
	if added {
		_, _ = projects.Enter(w.Store, w.project) // the next session there tries again
	}
	switch {
	case errors.Is(err, notes.ErrTooLong):
		return hinted{err, "keep to one fact a note"}
	case errors.Is(err, notes.ErrPin):
		return usersAlone("replace the pin " + given.Replaces)
	case errors.Is(err, notes.ErrUsersAlone):
		return usersAlone("use --hold or --global")
	case err != nil:
		return unknownHint(err, "notes")
	case cmd.JSON:
		return printJSON(a.stdout, noteReport{schema, n, !added})
	case !added:
		a.out.Wrapped("", "Already noted as "+a.out.Accent(n.ID)+": "+defused(n.Text))
		return nil
	}
	lead := "Noted " + a.out.Accent(n.ID)
	if given.Replaces != "" && given.Replaces != n.ID {
		lead += ", in place of " + given.Replaces
	}
	a.out.Wrapped(a.out.Good("✓")+" ", lead+": "+defused(n.Text))
	if when := describeMoment(n); len(when) > 0 {
		a.out.Wrapped("  ", a.out.Faint(defused(strings.Join(when, " · "))))
	}
	return nil
}

// note returns the note that the command line asks for.
func (cmd *noteCmd) note(w workplace) (n notes.Note, err error) {
	if n, err = cmd.replaced(w); err != nil {
		return n, err
	}
	n.Project, n.Source, n.Hold = w.project, notes.Person, n.Hold || cmd.Hold
	if w.inHost { // or an agent could put words in the user's mouth
		n.Source, n.Session = notes.Agent, w.hostSession
	}
	if len(cmd.Text) > 0 {
		n.Text = strings.Join(cmd.Text, " ")
	}
	if cmd.Path != "" {
		if n.Path, err = cmd.folder(w); err != nil {
			return n, err
		}
	}
	switch {
	case cmd.Command != nil:
		n.Moment, n.Quote = notes.Moment("run "+*cmd.Command), ""
	case cmd.Edit != nil:
		n.Moment, n.Quote = notes.Moment("edit "+filepath.ToSlash(*cmd.Edit)), ""
	case cmd.Error != nil:
		n.Moment, n.Quote = notes.OnError, *cmd.Error
	}
	return n, nil
}

// replaced returns what a note takes over from the one that it replaces.
func (cmd *noteCmd) replaced(w workplace) (notes.Note, error) {
	n := notes.Note{Replaces: noteID(cmd.Replaces), Global: cmd.Global}
	if n.Replaces == "" {
		return n, nil
	}
	old, found := findNote(w, w.project, n.Replaces)
	switch {
	case !found && len(cmd.Text) == 0:
		return n, unknownHint(fmt.Errorf("note %q in this project: %w", n.Replaces, notes.ErrUnknown), "notes")
	case found && cmd.Global && !old.Global:
		return n, hinted{errors.New("a global note cannot replace a project's"), "record it without --replaces, then run `carryover drop " + old.ID + "`"}
	}
	if n.Global = n.Global || old.Global; len(cmd.Text) > 0 {
		return n, nil
	}
	n.Text, n.Path, n.Moment, n.Hold = old.Text, old.Path, old.Moment, old.Hold
	if old.Kind == notes.Rule { // a pin holds the user's words, and not a model's
		n.Text = old.Quote
	}
	if old.Moment == notes.OnError {
		n.Quote = old.Quote
	}
	return n, nil
}

func (cmd *noteCmd) folder(w workplace) (string, error) {
	if info, err := os.Stat(cmd.Path); err != nil || !info.IsDir() {
		return "", hinted{fmt.Errorf("--path %s is not a folder", shown(cmd.Path)), "name a folder of this project, or leave --path out"}
	}
	folder, inside := notes.Folder(w.cwd, cmd.Path)
	if !inside {
		return "", hinted{fmt.Errorf("--path %s is outside the project %s", shown(cmd.Path), shown(w.project)), "run the command in the project that the note is about"}
	}
	return folder, nil
}
