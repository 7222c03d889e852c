package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
)

type outlineReport struct {
	Schema  int    `json:"schema"`
	Preface string `json:"preface"`
	ops.Outline
}

func (cmd *showCmd) showOutline(a *app, c ops.Caller) error {
	o, err := c.Outline(context.Background(), cmd.Address, cmd.Page)
	switch {
	case err != nil:
		return explainShow(err)
	case cmd.JSON:
		return printJSON(a.stdout, outlineReport{schema, recall.Preface, o})
	}
	if printOutline(a.out, o); o.Page < o.Pages {
		printNextPage(a.out, cmd.Address, o.Page, o.Pages)
	}
	a.out.Line(a.out.Faint("To read one, and the reply: carryover show ADDRESS"))
	return nil
}

func printOutline(out *ui.Printer, o ops.Outline) {
	out.Line(out.Faint(recall.Preface))
	out.Line()
	out.WrappedIn(out.Bold, strings.TrimSpace(shown(o.Session)+"  "+o.Title))
	if o.Branch != "" {
		out.Wrapped("", "On branch "+o.Branch+".")
	}
	if o.Damaged {
		out.Line(out.Warn("Part of its archive is damaged, and was not read."))
	}
	if len(o.Prompts) == 0 {
		out.Line("It has no prompts.")
	}
	var day string
	for _, p := range o.Prompts {
		clock := "     "
		if !p.Time.IsZero() {
			if today := p.Time.Local().Format(time.DateOnly); today != day {
				day = today
				out.Line("\n", day)
			}
			clock = p.Time.Local().Format("15:04")
		}
		if p.Speaker != "user" {
			p.Text = out.Faint("["+p.Speaker+"]") + " " + p.Text
		}
		if p.Rewound {
			p.Text = out.Warn("[rewound]") + " " + p.Text
		}
		out.Wrapped(fmt.Sprintf("%s  %s  ", out.Accent(shown(p.Address)), clock), p.Text)
	}
	out.Line()
}
