package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/carryover/carryover/hooks/notes"
)

type dropCmd struct {
	ID   string `arg:"" help:"The id of a note, or of an item of this project's digests."`
	JSON bool   `help:"Report as JSON."`
}

type removeReport struct {
	Schema  int    `json:"schema"`
	Removed string `json:"removed"`
}

func (cmd *dropCmd) Run(a *app) error {
	w, err := a.workplace()
	if err != nil {
		return err
	}
	w.refresh(false)
	id := noteID(cmd.ID)
	if err = a.removeNote(w, id, cmd.JSON); !errors.Is(err, notes.ErrUnknown) {
		return err
	}
	item, ok := a.digestItem(w.project, id)
	if !ok {
		return hinted{err, "`carryover notes --all` lists the notes, and `carryover digest --next --explain` a digest's items"}
	}
	if err := notes.DropItem(w.Capturer, w.project, id); err != nil {
		return err
	}
	if cmd.JSON {
		return printJSON(a.stdout, removeReport{schema, id})
	}
	a.out.Wrapped(a.out.Good("✓")+" ", "No later digest will have this: "+defused(item.Text))
	return nil
}

// removeNote erases a note of any project.
func (a *app) removeNote(w workplace, id string, asJSON bool) error {
	if w.inHost {
		if n, ok := findNote(w, "", id); ok && n.Source == notes.Person {
			return usersAlone("drop the pin " + id)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), reconcileLimit)
	defer cancel()
	n, err := notes.Remove(ctx, w.Capturer, id)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(a.stdout, removeReport{schema, n.ID})
	}
	done := "Erased note " + n.ID + "."
	if n.Kind != "" {
		done += " No later summary brings it back."
	}
	a.out.Wrapped(a.out.Good("✓")+" ", done)
	if n.File != "" {
		a.out.Wrapped("  ", "Its memory file is untouched, and so is the archive's copy: "+a.tilde(shown(n.File)))
	} else if n.Session != "" {
		a.out.Wrapped("  ", fmt.Sprintf("The transcript still has it; `carryover forget %.8s` erases the archive's copy.", shown(n.Session)))
	}
	a.mentionSync()
	return nil
}

// findNote returns a current note of a project or, with none, of any.
func findNote(w workplace, project, id string) (notes.Note, bool) {
	list, _ := listNotes(w.Store, project) // a damaged entry costs only itself
	for _, n := range list {
		if n.ID == id {
			return n, true
		}
	}
	return notes.Note{}, false
}

// usersAlone refuses, inside a host, what only the user may do. A command cannot
// tell who started it; a hook runs it again once the transcript shows that they did.
func usersAlone(what string) error {
	return hinted{
		errors.New("only the user can " + what + "; nothing was changed yet"),
		"if the user typed this command alone after a !, a hook carries it out by the end of the next reply",
	}
}

// noteID accepts an id as recall and the digest print it too.
func noteID(arg string) string { return strings.TrimPrefix(strings.Trim(arg, "[] "), "note:") }

func unknownHint(err error, command string) error {
	if errors.Is(err, notes.ErrUnknown) {
		return hinted{err, "`carryover " + command + "` lists them"}
	}
	return err
}
