package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/transcript/archive"
)

type showCmd struct {
	Address string `arg:"" help:"SESSION:RECORD or note:ID, from a digest or from recall. SESSION alone lists its prompts."`
	Context int    `short:"C" default:"2" placeholder:"N" help:"Show N records before and after, up to 50."`
	Page    int    `default:"1" placeholder:"N" help:"Show that page of a long record or outline."`
	Full    bool   `help:"Show a long record or outline whole."`
	JSON    bool   `help:"Report as JSON."`
}

type showReport struct {
	Schema  int    `json:"schema"`
	Preface string `json:"preface"`
	recall.Excerpt
}

func (cmd *showCmd) Run(a *app) error {
	switch {
	case cmd.Context < 0:
		return usageError{errors.New("-C cannot be negative")}
	case cmd.Page < 1:
		return usageError{errors.New("--page must be at least 1")}
	}
	c, err := a.caller(true)
	if err != nil {
		return err
	}
	if id, ok := strings.CutPrefix(cmd.Address, "note:"); ok {
		return cmd.showNote(a, c, id)
	}
	if cmd.Full {
		cmd.Page = 0
	}
	if !strings.Contains(cmd.Address, ":") {
		return cmd.showOutline(a, c)
	}
	x, err := c.Show(context.Background(), recall.Request{Address: cmd.Address, Context: cmd.Context, Page: cmd.Page})
	switch {
	case err != nil:
		return explainShow(err)
	case cmd.JSON:
		return printJSON(a.stdout, showReport{schema, recall.Preface, x})
	}
	if printExcerpt(a.out, x); x.Page < x.Pages {
		a.out.Line()
		printNextPage(a.out, x.Address, x.Page, x.Pages)
	}
	return nil
}

func printNextPage(out *ui.Printer, address string, page, pages int) {
	out.Line(out.Faint(fmt.Sprintf("Page %d of %d. Next: carryover show %s --page %d", page, pages, address, page+1)))
}

func explainShow(err error) error {
	switch {
	case errors.Is(err, recall.ErrAddress):
		return usageError{hinted{err, "an address is SESSION:RECORD, such as 3f2a9c1e:7b44d0a2 or 3f2a9c1e:@18230, or a SESSION alone"}}
	case errors.Is(err, archive.ErrAmbiguous):
		return hinted{errors.New(shown(err.Error())), "give more of the id"}
	case errors.Is(err, recall.ErrNoRecord):
		return hinted{err, "`carryover recall WORDS` finds a record by its words"}
	}
	return err
}

func printExcerpt(out *ui.Printer, x recall.Excerpt) {
	out.Line(out.Faint(recall.Preface))
	for _, e := range x.Entries {
		mark := ""
		if e.Target {
			mark = out.Bold(">") + " "
		}
		out.Line()
		out.Wrapped(mark, heading{e.Address, e.Time, e.Speaker, e.About, x.Subagent, e.Rewound}.format(out))
		// The indent keeps a text from passing for a heading.
		for line := range strings.SplitSeq(strings.TrimRight(e.Text, "\n"), "\n") {
			if line == "" {
				out.Line()
			} else {
				out.Wrapped("    ", line)
			}
		}
	}
}

// heading is the line above a hit or a record.
type heading struct {
	address        string
	time           time.Time
	speaker, about string
	subagent       bool
	rewound        bool
}

func (h heading) format(out *ui.Printer) string {
	parts := []string{out.Accent(shown(h.address))}
	if !h.time.IsZero() {
		parts = append(parts, h.time.Local().Format(minuteLayout))
	}
	who := h.speaker
	if who == "user" || who == "note" {
		who = out.Bold(who)
	}
	if h.about != "" {
		who += " (" + strings.Join(strings.Fields(h.about), " ") + ")"
	}
	if h.subagent {
		who += ", in a subagent"
	}
	parts = append(parts, who)
	if h.rewound {
		parts = append(parts, out.Warn("[rewound]"))
	}
	return strings.Join(parts, "  ")
}

func (cmd *showCmd) showNote(a *app, c ops.Caller, id string) error {
	note, err := c.Note(id)
	switch {
	case err != nil:
		return unknownHint(err, "notes --all")
	case cmd.JSON:
		return printJSON(a.stdout, noteReport{Schema: schema, Note: note})
	}
	printNote(a.out, note, true)
	return nil
}
