package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"golang.org/x/term"

	"github.com/carryover/carryover/cmd/carryover/internal/exchange"
	"github.com/carryover/carryover/cmd/carryover/internal/redaction"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/store"
)

type redactCmd struct {
	Scan   bool `help:"List what looks like a secret in the archive, by kind and session."`
	DryRun bool `help:"Say where the secret is, and change nothing."`
	Yes    bool `short:"y" help:"Do not ask."`
	JSON   bool `help:"Report as JSON."`
}

type redactReport struct {
	Schema   int  `json:"schema"`
	DryRun   bool `json:"dry_run"`
	Redacted bool `json:"redacted"`
	redaction.Places
}

const howToGiveASecret = "type the secret at the prompt of `carryover redact`, or pipe it in"

// redactMisuse replaces the parser's complaint, which would repeat a secret that
// was given as an argument.
func redactMisuse() error {
	return usageError{hinted{errors.New("redact takes no argument, and no flags but those in `carryover help redact`"), howToGiveASecret}}
}

func (cmd *redactCmd) Run(a *app) error {
	c, err := a.capturer()
	if err != nil {
		return err
	}
	if cmd.Scan {
		return cmd.scan(a, c.Store)
	}
	secret, err := a.readSecret()
	if err != nil {
		return hinted{err, howToGiveASecret}
	}
	known, err := c.Store.Redactions()
	if err != nil {
		return err
	}
	var roots []string
	for _, folder := range c.Folders() {
		if folder.Dir != "" {
			roots = append(roots, folder.Root())
		}
	}
	places, unread := redaction.Search(context.Background(), c.Store, secret, roots, a.progressOf("Searching"))
	if errors.Is(unread, redaction.ErrStructure) {
		return hinted{errors.New("that is part of a session's id, path or format, which restoring needs; nothing was changed"), "give the secret alone; `carryover forget SESSION` erases a whole session"}
	}
	report := redactReport{Schema: schema, DryRun: cmd.DryRun, Places: places}
	if !cmd.JSON {
		a.drawPlaces(places, unread == nil)
	}
	// A redaction that was killed may have only the index left to do.
	again := known.Has(secret[0])
	elsewhere := len(places.Left) > 0 || exchange.IsSetUp(c.Store) // another machine may hold it
	if !cmd.DryRun && (again || places.InStore() || elsewhere) {
		if err := cmd.carryOut(a, c.Store, secret, again); err != nil {
			return err
		}
		report.Redacted = true
	}
	if cmd.JSON {
		err = printJSON(a.stdout, report)
	} else {
		a.drawOutcome(report, unread == nil)
	}
	return errors.Join(err, unsearched(unread))
}

func (cmd *redactCmd) carryOut(a *app, s store.Store, secret redaction.Secret, again bool) error {
	switch {
	case cmd.Yes || again:
	case !ui.IsTerminal(a.stdin):
		return hinted{errors.New("nothing was redacted: there is no terminal to ask on"), "add --yes"}
	case !a.ask("Overwrite it, and keep it out of the store? This cannot be undone."):
		return errors.New("nothing was redacted")
	}
	if err := s.Redact(secret...); err != nil {
		return err
	}
	if err := redaction.ApplyAgain(context.Background(), s, a.progressOf("Redacting")); err != nil {
		return hinted{fmt.Errorf("the secret may not be gone everywhere: %w", err), "run the same command again; of a damaged session, first `carryover verify` and `carryover watch --once`, or else `carryover forget`"}
	}
	return nil
}

func unsearched(err error) error {
	if err == nil {
		return nil
	}
	return hinted{fmt.Errorf("not all could be searched: %w", err), "`carryover verify` lists all damage, and `carryover forget SESSION` erases a session"}
}

func (a *app) progressOf(label string) redaction.Progress {
	progress := paced(a.aside)
	return func(done, total int64) { progress(label, done, total) }
}

func (a *app) readSecret() (redaction.Secret, error) {
	if !ui.IsTerminal(a.stdin) {
		return redaction.Read(a.stdin)
	}
	fd := int(a.stdin.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return nil, err
	}
	ctx, stop := untilSignal()
	defer stop()
	fmt.Fprint(a.stderr, "Secret (not shown): ")
	defer fmt.Fprintln(a.stderr)
	type answer struct {
		text []byte
		err  error
	}
	typed := make(chan answer, 1)
	go func() {
		text, err := term.ReadPassword(fd)
		typed <- answer{text, err}
	}()
	select {
	case <-ctx.Done(): // which would leave the terminal without its echo
		return nil, errors.Join(errors.New("interrupted"), term.Restore(fd, state))
	case got := <-typed:
		if got.err != nil {
			return nil, got.err
		}
		return redaction.Read(bytes.NewReader(got.text))
	}
}

// derivedRedactions comes first, so that the others start from redacted data.
func derivedRedactions() derived {
	return derived{
		refresh: func(ctx context.Context, c capture.Capturer, progress func(label string, done, total int64)) error {
			return redaction.Apply(ctx, c.Store, func(done, total int64) { progress("Redacting", done, total) })
		},
		erase: func(context.Context, capture.Capturer, string) error { return nil },
	}
}
