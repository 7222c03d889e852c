package main

import (
	"slices"

	"github.com/carryover/carryover/bench/demo"
)

type demoCmd struct {
	JSON bool `name:"json" help:"Print the texts as JSON."`
}

type demoReport struct {
	Schema int `json:"schema"`
	demo.Result
}

func (c *demoCmd) Run(a *app) error {
	ctx, stop := untilSignal()
	defer stop()
	r, err := demo.Run(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(a.stdout, demoReport{schema, r})
	}
	p := a.out
	heading := func(text string) {
		p.Line()
		p.Line(p.Accent("━━ "), p.Bold(text))
	}
	p.Wrapped("", "Two made-up sessions, run through the real hooks.")
	heading("Monday: you stop the agent")
	p.Wrapped("agent  ", p.Code("`"+r.Command+"`"))
	p.Wrapped("you    ", r.Said)
	heading("The summary proposes a lesson, and the transcript proves its quote")
	p.Wrapped("", r.Lesson)
	p.WrappedIn(p.Faint, r.Kept)
	heading("A compaction later, carryover puts back what the summary dropped")
	printDigest(p, r.Digest)
	heading("Tuesday: a new session is about to do the same, and is told")
	p.Wrapped("agent  ", p.Code("`"+r.Command+"`"))
	printDigest(p, r.Reminder)
	heading("Next")
	steps := [][]string{
		{p.Accent("carryover retro"), "see what it would have saved you"},
		{p.Accent("carryover init"), "register the hooks; it shows the change and asks"},
	}
	if _, err := a.stableBinary(); err != nil { // as under `go run`
		steps = slices.Insert(steps, 0, []string{p.Accent("go install ./cmd/carryover"), "install the binary"})
	}
	p.Table(steps)
	return nil
}
