package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ops"
	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

type recallCmd struct {
	Words       []string `arg:"" optional:"" help:"Plain words. Put -- before one that starts with a dash."`
	All         bool     `help:"Search every project."`
	Limit       int      `short:"n" default:"12" placeholder:"N" help:"Show at most N hits, up to 50."`
	ops.Filters `embed:""`
	Rebuild     bool `help:"Make the index anew first, however long it takes. Needs no words."`
	JSON        bool `help:"Report as JSON."`
}

type recallReport struct {
	Schema  int    `json:"schema"`
	Preface string `json:"preface"`
	Project string `json:"project,omitempty"`
	// Complete is false if the index lacks some of what could be in it.
	Complete bool         `json:"complete"`
	Hits     []recall.Hit `json:"hits"`
}

func (cmd *recallCmd) Run(a *app) error {
	asks := len(cmd.Words) > 0 || cmd.Filters != ops.Filters{}
	switch {
	case cmd.Limit < 1:
		return usageError{errors.New("-n must be at least 1")}
	case !asks && !cmd.Rebuild:
		return usageError{hinted{errors.New("recall needs some words to search for"), "for example: carryover recall refund rounding"}}
	}
	c, err := a.caller(cmd.All || !asks)
	if err != nil {
		return err
	}
	if cmd.Rebuild {
		if _, err := ops.UpdateIndex(context.Background(), c.Store, recall.Options{Rebuild: true}, paced(a.aside)); err != nil {
			return err
		}
		if a.aside.Line("Rebuilt the index."); !asks {
			if cmd.JSON {
				return printJSON(a.stdout, recallReport{schema, recall.Preface, "", true, []recall.Hit{}})
			}
			return nil
		}
	}
	found, err := c.Recall(context.Background(), strings.Join(cmd.Words, " "), cmd.Limit, cmd.Filters)
	if found.Missing != nil {
		a.aside.Error(explainMissing(found.Missing), hintOf(found.Missing))
	}
	switch {
	case err != nil:
		return explainSearch(err)
	case cmd.JSON:
		return printJSON(a.stdout, recallReport{schema, recall.Preface, c.Project, found.Missing == nil, found.Hits})
	case len(found.Hits) == 0:
		a.out.Wrapped("", a.out.Code(a.tilde(explainNoHits(c, cmd.Filters))))
	default:
		printHits(a.out, found.Hits, cmd.All)
		a.out.Line(a.out.Faint("To read around a hit: carryover show ADDRESS -C 3"))
	}
	return nil
}

// caller describes who runs this command, for a use case of the project that
// the working folder is in, or else of all.
func (a *app) caller(all bool) (ops.Caller, error) {
	capturer, err := a.capturer()
	c := ops.Caller{Capturer: capturer, Progress: paced(a.aside), Worktree: a.worktree}
	for _, host := range transcript.Hosts() {
		c.Session = cmp.Or(c.Session, a.getenv(host.SessionVariable()))
	}
	if err != nil || all {
		return c, err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return c, hinted{err, "run it in the project's folder"}
	}
	c.Project = transcript.Project(cwd)
	return c, nil
}

func explainMissing(cause error) string {
	first, _, _ := strings.Cut(shown(cause.Error()), "\n")
	return "hits may be missing: " + first
}

func explainSearch(err error) error {
	if _, ok := errors.AsType[ops.Misuse](err); ok {
		return usageError{err}
	}
	if errors.Is(err, recall.ErrDamaged) {
		return hinted{err, "`carryover recall --rebuild` makes it anew; the archive is not affected"}
	}
	return sessionHint(err)
}

func printHits(out *ui.Printer, hits []recall.Hit, withProjects bool) {
	out.Line(out.Faint(recall.Preface))
	for _, hit := range hits {
		out.Line()
		h := heading{hit.Address, hit.Time, hit.Speaker, hit.About, hit.Subagent, hit.Rewound}
		out.Wrapped("", h.format(out))
		if withProjects && hit.Project != "" && !hit.Reply {
			out.Wrapped("  ", out.Faint("in "+shown(hit.Project)))
		}
		out.Wrapped("  ", hit.Snippet)
	}
	out.Line()
}

func explainNoHits(c ops.Caller, filters ops.Filters) string {
	s, project := c.Store, c.Project
	config, _ := s.Config() // doctor reports its faults
	ids, _ := archive.IDs(s)
	switch {
	case config.ArchiveOff:
		return "No hits. The archive is turned off in " + s.ConfigPath() + ", so new sessions cannot be searched."
	case len(ids) == 0:
		return "No hits: nothing is archived yet. `carryover watch --once` archives the sessions that exist."
	case filters != ops.Filters{}:
		return "No hits pass the filters."
	case project == "":
		return "No hits in any project."
	case c.Confined:
		return "No hits in this project."
	}
	return fmt.Sprintf("No hits in %s. Add --all to search every project.", shown(project))
}
