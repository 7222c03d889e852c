package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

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
	_, err = io.WriteString(a.stdout, text)
	return err
}
