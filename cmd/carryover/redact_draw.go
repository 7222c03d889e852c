package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/redaction"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func (a *app) drawPlaces(places redaction.Places, searchedAll bool) {
	p := a.out
	switch {
	case places.InStore():
		p.Line("The secret is in:")
	case searchedAll:
		p.Line("No session or note in the store holds the secret.")
	default:
		p.Line("The secret is in nothing that could be read.")
	}
	for _, h := range places.Sessions {
		p.Line("  session ", p.Accent(h.ID), ", ", ui.Count(h.Count, "time"), p.Faint(a.tilde("  "+shown(h.Project))))
	}
	for _, id := range places.Notes {
		p.Line("  note ", p.Accent(shown(id)))
	}
	for _, path := range places.Files {
		p.Line("  ", a.tilde(shown(path)))
	}
}

func (a *app) drawOutcome(report redactReport, searchedAll bool) {
	p := a.out
	switch {
	case !report.Redacted:
		p.Line("Nothing was changed.")
	case searchedAll:
		p.Wrapped(p.Good("✓")+" ", "Redacted. The secret will not be stored again.")
	default:
		p.Wrapped(p.Warn("!")+" ", "Redacted in all that could be read.")
	}
	if report.Redacted {
		a.mentionSync()
	}
	if len(report.Left) > 0 {
		p.Wrapped("", "The host's own copies and your own files are untouched, so change the secret if you can. It stays in:")
	}
	for _, path := range report.Left {
		p.Line("  ", a.tilde(shown(path))) // unwrapped, so that the path can be copied
	}
}

type scanReport struct {
	Schema   int                 `json:"schema"`
	Findings []redaction.Finding `json:"findings"`
}

func (cmd *redactCmd) scan(a *app, s store.Store) error {
	if cmd.Yes {
		return usageError{errors.New("--scan only lists, so --yes has nothing to agree to")}
	}
	findings, unread := redaction.Scan(context.Background(), s, a.progressOf("Scanning"))
	switch {
	case cmd.JSON:
		return errors.Join(printJSON(a.stdout, scanReport{schema, append([]redaction.Finding{}, findings...)}), unsearched(unread))
	case len(findings) == 0:
		a.out.Wrapped("", "The masker recognises no secret in the archive. It knows only common forms.")
	default:
		ids, _ := archive.IDs(s) // Scan has reported it
		drawFindings(a.out, findings, shortIDs(ids))
	}
	return unsearched(unread)
}

func drawFindings(p *ui.Printer, findings []redaction.Finding, short map[string]string) {
	rows := [][]string{{p.Bold("KIND"), p.Bold("SESSION"), p.Bold("SECRETS"), p.Bold("FIRST IN")}}
	for _, f := range findings {
		place := "transcript"
		if f.File != f.Session+".jsonl" {
			place = shown(strings.TrimPrefix(f.File, f.Session+"/"))
		}
		if f.Line > 0 {
			place += ", line " + strconv.Itoa(f.Line)
		}
		rows = append(rows, []string{f.Kind, p.Accent(short[f.Session]), strconv.Itoa(f.Count), place})
	}
	p.Table(rows)
	p.Line()
	p.Wrapped("", p.Code("`carryover restore SESSION --to -` prints the raw bytes, and `carryover redact` removes a secret."))
}
