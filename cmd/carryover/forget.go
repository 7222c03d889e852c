package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

type forgetCmd struct {
	Session string `arg:"" help:"The session's id, or the start of it."`
	Yes     bool   `short:"y" help:"Do not ask."`
	JSON    bool   `help:"Report as JSON."`
}

type forgetReport struct {
	Schema  int    `json:"schema"`
	Session string `json:"session"`
	// Transcript is the host's own copy, if it still has one.
	Transcript string `json:"transcript,omitempty"`
}

func (cmd *forgetCmd) Run(a *app) error {
	c, err := a.capturer()
	if err != nil {
		return err
	}
	id, err := findAnywhere(c, cmd.Session)
	if err != nil {
		return sessionHint(err)
	}
	if !cmd.Yes {
		if err := confirmForget(a, c, id); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := errors.Join(c.Forget(ctx, id), eraseDerived(ctx, c, id)); err != nil {
		return hinted{fmt.Errorf("session %s is not fully erased: %w", id, err), "run the same command again"}
	}
	path, _ := c.Folders().Locate(id) // it may well be gone
	if cmd.JSON {
		return printJSON(a.stdout, forgetReport{schema, id, path})
	}
	a.out.Wrapped(a.out.Good("✓")+" ", "Erased session "+id+". It will not be stored again.")
	if path != "" {
		a.out.Line("  ", transcript.HostOf(path).Product()+"'s own copy is untouched: "+a.tilde(shown(path)))
	}
	a.mentionSync()
	return nil
}

// findAnywhere looks beyond the archive: a session can have a ledger alone, and
// can be forgotten before anything of it is stored.
func findAnywhere(c capture.Capturer, prefix string) (string, error) {
	ids, err := archive.IDs(c.Store)
	forgotten, forgottenErr := archive.ForgottenIDs(c.Store)
	if err := errors.Join(err, forgottenErr); err != nil {
		return "", err
	}
	kept, _ := os.ReadDir(c.Store.Path("sessions")) // no folder, no sessions
	for _, entry := range kept {
		ids = append(ids, entry.Name())
	}
	for _, f := range c.Folders().Sessions() {
		ids = append(ids, archive.SessionOf(f.Path))
	}
	return archive.Complete(prefix, append(ids, forgotten...))
}

func confirmForget(a *app, c capture.Capturer, id string) error {
	what := "session " + id
	if s, err := archive.Load(c.Store, id); err == nil {
		what += fmt.Sprintf(" (%s, %s, last active %s)", shown(s.Project), ui.Size(s.Size), s.Modified.Local().Format(minuteLayout))
	}
	if !ui.IsTerminal(a.stdin) {
		return hinted{fmt.Errorf("%s was not erased: there is no terminal to ask on", what), "add --yes"}
	}
	a.aside.Wrapped("", "This erases "+what+" from the store, with its digests and notes. It cannot be undone.")
	if !a.ask("Erase it?") {
		return errors.New("nothing was erased")
	}
	return nil
}
