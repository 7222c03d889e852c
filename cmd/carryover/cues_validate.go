package main

import (
	"context"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/cues"
)

type cuesValidateCmd struct {
	Path   string `arg:"" default:"." help:"A file, or a folder to search."`
	All    bool   `help:"Search from the project's root."`
	Format string `enum:"human,json,sarif" default:"human" help:"One of human, json or sarif."`
	JSON   bool   `help:"The same as --format json."`
}

func (c *cuesValidateCmd) Run(a *app) error {
	base, found := cues.Validate(context.Background(), a.cueWalkEnv(), c.Path, c.All)
	failures := 0
	for _, d := range found {
		if d.IsError() {
			failures++
		}
	}
	var err error
	switch {
	case c.Format == "sarif":
		err = printJSON(a.stdout, newSARIF(base, found))
	case c.Format == "json" || c.JSON:
		err = printJSON(a.stdout, append([]cues.Diagnostic{}, found...))
	default:
		printCueFindings(a.out, found, failures)
	}
	if err == nil && failures > 0 {
		return exitCode(exitFailure)
	}
	return err
}

func printCueFindings(p *ui.Printer, found []cues.Diagnostic, failures int) {
	if len(found) == 0 {
		p.Line(p.Good("MemHooks validation passed."))
		return
	}
	for _, d := range found {
		printCueDiagnostic(p, d)
		p.Line()
	}
	p.Linef("%d error(s), %d warning(s)", failures, len(found)-failures)
}
