package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
)

type digestCmd struct {
	Source    string `arg:"" optional:"" name:"path|session" help:"A transcript (.jsonl or .gz), or the start of a session's id. By default, this project's newest session."`
	Boundary  *int   `placeholder:"N" help:"Which compaction: 1 is the newest and the default, and 0 is one that would happen now."`
	Next      bool   `help:"Print what a compaction now would inject, with notes, cues and git."`
	Explain   bool   `help:"Give every candidate's id, and say why it was kept, filtered or cut."`
	Delivered bool   `help:"Print the text that the model was given at the time, with what git, notes and cues added."`
	JSON      bool   `name:"json" help:"Print the text and its items as JSON."`
}

type digestReport struct {
	Schema      int                `json:"schema"`
	Session     string             `json:"session"`
	Boundary    int                `json:"boundary"`
	Compactions int                `json:"compactions"`
	Text        string             `json:"text"`
	Delivered   string             `json:"delivered,omitempty"`
	Items       []digest.Item      `json:"items"`
	Candidates  []digest.Candidate `json:"candidates,omitempty"`
	Lines       transcript.Counts  `json:"lines"`
}

func (c *digestCmd) Run(a *app) error {
	ctx := context.Background()
	if c.Next && (c.Boundary != nil || c.Delivered) {
		return usageError{errors.New("--next goes with neither --boundary nor --delivered")}
	}
	src, err := c.source(a)
	if err != nil {
		return err
	}
	var outline transcript.Outline
	if err := src.read(func(r io.Reader) (err error) { outline, err = transcript.ReadOutline(ctx, r); return err }); err != nil {
		return err
	}
	if outline.Counts.Records == outline.Counts.Unknown && outline.Size+int64(outline.Counts.Torn) > 0 {
		return hinted{fmt.Errorf("%s holds no record of a conversation", src.name), "a transcript is a host's .jsonl file, with one JSON object on each line"}
	}
	n, compaction, err := c.choose(outline)
	if err != nil {
		return err
	}
	var d digest.Digest
	if c.Next {
		d, err = a.nextDigest(ctx, src, outline, c.Explain)
	} else {
		d, err = a.digestAt(ctx, src, outline, compaction, digest.Options{Handoff: n == 0, Explain: c.Explain})
	}
	if err != nil {
		return err
	}
	report := digestReport{
		Schema: schema, Session: outline.Session, Boundary: n, Compactions: len(outline.Compactions), Lines: outline.Counts,
		Text: d.Text, Items: d.Items, Candidates: d.Candidates,
	}
	if i := slices.IndexFunc(compaction.Injected, journal.HasMark); i >= 0 {
		report.Delivered = shown(compaction.Injected[i])
	}
	if c.Delivered && report.Delivered == "" {
		return hinted{errors.New("the transcript shows no digest at this compaction"), "leave --delivered out to see what it dropped"}
	}
	if c.JSON {
		return printJSON(a.stdout, report)
	}
	dropped := 0
	if c.Explain {
		err = src.read(func(r io.Reader) error {
			return outline.Dropped(ctx, r, compaction, func(*transcript.Record) { dropped++ })
		})
	}
	c.print(a, report, src.name, dropped)
	return err
}

func (c *digestCmd) source(a *app) (source, error) {
	if c.Source == "" {
		return a.newestSource()
	}
	return a.source(c.Source)
}

func (c *digestCmd) choose(o transcript.Outline) (int, transcript.Compaction, error) {
	n := min(1, len(o.Compactions))
	if c.Boundary != nil {
		n = *c.Boundary
	} else if c.Next {
		n = 0
	}
	switch {
	case n < 0 || n > len(o.Compactions):
		return 0, transcript.Compaction{}, hinted{
			fmt.Errorf("there is no boundary %d: the transcript has %s", n, ui.Count(len(o.Compactions), "compaction")),
			"1 is the newest, and 0 is a compaction that would happen now",
		}
	case n == 0:
		return 0, o.Live(), nil
	}
	return n, o.Compactions[len(o.Compactions)-n], nil
}

// print keeps stdout for the digest itself, and says which it is on stderr.
func (c *digestCmd) print(a *app, r digestReport, source string, dropped int) {
	aside := a.aside
	which := fmt.Sprintf("compaction %d of %d", r.Compactions-r.Boundary+1, r.Compactions)
	if c.Next {
		which = "as a compaction now would get it, less what its summary will have"
	} else if r.Boundary == 0 {
		which = "as it stands, with no summary to subtract"
	}
	if r.Session != "" {
		source = fmt.Sprintf("Session %.8s", shown(r.Session))
	}
	aside.WrappedIn(aside.Faint, shown(source)+", "+which)
	if unread := r.Lines.Broken + r.Lines.TooLong; unread > 0 {
		aside.Line(aside.Warn("! "), ui.Count(unread, "line"), " could not be read")
	}
	if r.Lines.Unknown*10 > r.Lines.Records {
		aside.Wrapped(aside.Warn("! "), fmt.Sprintf("%d of %s are of unknown types, so the digest may lack something", r.Lines.Unknown, ui.Count(r.Lines.Records, "record")))
	}
	if r.Delivered != "" && !c.Delivered {
		aside.WrappedIn(aside.Faint, "Rebuilt from the transcript alone; --delivered shows what the model was given.")
	}
	switch {
	case c.Delivered:
		printDigest(a.out, r.Delivered)
	case c.Explain:
		a.out.Linef("The window held %s.", ui.Count(dropped, "record"))
		printCandidates(a.out, r.Candidates)
	case r.Text == "":
		aside.Line("Nothing to add: the summary has all that carryover would say.")
	default:
		printDigest(a.out, r.Text)
	}
}

// printDigest prints a digest's own text, styled on a terminal.
func printDigest(p *ui.Printer, text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if item, ok := strings.CutPrefix(line, "- "); ok {
			p.Wrapped("- ", p.Code(item))
		} else if strings.HasPrefix(line, "## ") {
			p.WrappedIn(p.Bold, line)
		} else {
			p.WrappedIn(p.Faint, line)
		}
	}
}

func printCandidates(p *ui.Printer, candidates []digest.Candidate) {
	var kind digest.Kind
	for _, c := range candidates {
		if c.Kind != kind {
			kind = c.Kind
			p.Line()
			p.Line(p.Bold(string(kind)))
		}
		style := p.Faint
		switch c.Fate {
		case digest.Kept:
			style = p.Good
		case digest.Cut:
			style = p.Warn
		}
		p.Wrapped(style(fmt.Sprintf("%-9s", c.Fate)), c.Text)
		p.Wrapped(p.Faint(fmt.Sprintf("%-9s", c.ID)), p.Faint("why: ")+c.Reason)
	}
}
