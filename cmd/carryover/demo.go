package main

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/bench/demo"
)

type demoCmd struct {
	JSON bool `name:"json" help:"Print the summary and the digest as JSON."`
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
	p.Wrapped("", "A made-up session has just been compacted for the second time.")
	p.Line()
	p.Line(p.Warn("━━ "), p.Bold("What Claude Code's summary keeps"))
	for line := range strings.SplitSeq(r.Summary, "\n") {
		number, text, _ := strings.Cut(line, " ")
		p.Wrapped(number+" ", text)
	}
	p.Line()
	p.Line(p.Good("━━ "), p.Bold("What carryover's hooks put back"))
	printDigest(p, r.Digest)
	p.Line()
	p.Line(p.Accent("━━ "), p.Bold("Next"))
	steps := [][]string{
		{p.Accent("carryover retro"), "measure this on your own history"},
		{p.Accent("carryover init"), "register the hooks; it shows the change and asks"},
	}
	if _, err := a.stableBinary(); err != nil { // as under `go run`
		steps = slices.Insert(steps, 0, []string{p.Accent("go install ./cmd/carryover"), "install the binary"})
	}
	p.Table(steps)
	return nil
}
