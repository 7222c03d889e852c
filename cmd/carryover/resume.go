package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall/handoff"
)

type resumeCmd struct {
	Session string `arg:"" optional:"" help:"The start of its id. By default, this project's latest other session that did real work."`
	JSON    bool   `help:"Report as JSON."`
}

type resumeReport struct {
	Schema  int       `json:"schema"`
	Session string    `json:"session"`
	Project string    `json:"project"`
	Title   string    `json:"title"`
	Active  time.Time `json:"active,omitzero"`
	Text    string    `json:"text"`
}

func (cmd *resumeCmd) Run(a *app) error {
	c, err := a.caller(false)
	if err != nil {
		return err
	}
	s, text, err := c.Resume(context.Background(), cmd.Session)
	switch {
	case errors.Is(err, handoff.ErrNone):
		return hinted{fmt.Errorf("%s has %w", a.tilde(c.Project), err), "name a session of another project; `carryover sessions` lists them"}
	case err != nil:
		return sessionHint(err)
	case cmd.JSON:
		return printJSON(a.stdout, resumeReport{schema, s.ID, s.Project, s.Title, s.Active, text})
	}
	printHandoff(a.out, text)
	return nil
}

// printHandoff wraps between words on a terminal. Piped, the text is as the agent gets it.
func printHandoff(p *ui.Printer, text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		switch mark := line[:min(len(line), 2)]; {
		case mark == "> " || mark == "- ":
			p.Wrapped(mark, line[len(mark):])
		case strings.HasPrefix(line, "#"):
			p.WrappedIn(p.Bold, line)
		default:
			p.Wrapped("", line)
		}
	}
}
