package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/cues"
)

type cuesExplainCmd struct {
	Path    string   `arg:"" default:"." help:"A file or folder."`
	Role    []string `sep:"none" help:"Leave out the cues of other roles. Repeatable."`
	Format  string   `enum:"human,json" default:"human" help:"One of human or json."`
	JSON    bool     `help:"The same as --format json."`
	Answers bool     `help:"Answer the cues from this project's notes and history."`
}

func (c *cuesExplainCmd) wantsJSON() bool { return c.JSON || c.Format == "json" }

func (c *cuesExplainCmd) Run(a *app) error {
	plan, err := cues.Explain(context.Background(), cueEnv(), c.Path, c.Role)
	if d, ok := errors.AsType[cues.Diagnostic](err); ok {
		printCueDiagnostic(a.aside, d)
		return exitCode(exitFailure)
	}
	if err != nil {
		return a.cueFailure(err)
	}
	if c.Answers {
		return c.printAnswers(a, plan)
	}
	if !c.wantsJSON() {
		printCuePlan(a.out, plan, c.Role)
		return nil
	}
	data, err := plan.JSON()
	if err != nil {
		return a.cueFailure(err)
	}
	_, err = a.stdout.Write(data)
	return err
}

func printCuePlan(p *ui.Printer, plan cues.Plan, roles []string) {
	p.Line(p.Bold("MemHooks plan"))
	p.Line("root: ", cueLine(plan.Root))
	p.Line("target: ", cueLine(plan.Target))
	p.Line("sources:")
	for _, source := range plan.Sources {
		p.Line("  - ", cueLine(source))
	}
	if len(plan.Sources) == 0 {
		p.Line("  ", p.Faint("(none)"))
	}
	printCueNames(p, "active roles: ", roles)
	printCueNames(p, "backend namespaces: ", plan.Backends)
	p.Line(p.Bold(fmt.Sprintf("recall queries (%d):", len(plan.Cues))))
	for _, cue := range plan.Cues {
		p.Wrapped("  - ", cueLabel(cue)+" "+redact.Mask(cueLine(cue.Question)))
		p.Line("    ", p.Faint("source: "+cueLine(cue.Source)))
		printCueNames(p, "    backends: ", slices.Compact(slices.Sorted(slices.Values(slices.Concat(plan.Backends, cue.Backends)))))
	}
	p.Linef("entities: %d", len(plan.Entities))
	p.Linef("resources: %d", len(plan.Resources))
	p.Linef("exclusions: %d", len(plan.Exclude))
	p.Line(p.Bold(fmt.Sprintf("guidance blocks (%d):", len(plan.Guidance))))
	for _, block := range plan.Guidance {
		p.Line("  - ", p.Faint(cueLine(block.Source)))
		for line := range strings.SplitSeq(redact.Clean(block.Text), "\n") {
			p.Wrapped("      ", line)
		}
	}
}

func printCueNames(p *ui.Printer, label string, names []string) {
	if len(names) > 0 {
		p.Wrapped(label, cueLine(strings.Join(names, ", ")))
	}
}

func cueLabel(cue cues.Cue) string {
	priority, roles := "default", "all"
	if cue.Priority != nil {
		priority = fmt.Sprintf("%.2f", *cue.Priority)
	}
	if len(cue.Roles) > 0 {
		roles = cueLine(strings.Join(cue.Roles, ","))
	}
	return "[" + priority + " | roles:" + roles + "]"
}
