package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/cmdline"
	"github.com/carryover/carryover/hooks/projects"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/links"
)

func (e *exam) checkProjects(context.Context) {
	if err := links.Check(e.Store); err != nil {
		e.warn("upgrade carryover, or delete that file and run `carryover link` again", "A record of which folders are one project cannot be read: %v.", err)
	}
	standing := links.Look(e.Store, transcript.Project(e.WorkDir))
	const confirm = "`carryover link` shares them; `carryover link --remove` keeps this folder apart"
	switch {
	case standing.Suspended:
		e.warn(confirm, "This folder's remote is now %s, so it gets no notes or history from the folders linked with it.", standing.Remote)
	case len(standing.Offered) > 0 && !standing.Apart:
		e.warn(confirm, "This folder names the same remote as %s, but does not have its notes and history.", strings.Join(standing.Offered, " and "))
	case len(standing.Linked) > 1:
		e.ok("This project is also %s.", strings.Join(standing.Linked[1:], ", "))
	}
	known := projects.Known(e.Store)
	orphans := slices.DeleteFunc(projects.Orphans(e.Store, known), func(p projects.Project) bool { return slices.Contains(standing.Offered, p.Path) })
	var names []string
	for _, p := range orphans {
		names = append(names, p.Path+" ("+p.Holdings()+")")
	}
	if len(names) > 0 { // most were deleted on purpose, or are another machine's, so it is no warning
		e.ok("Orphans, whose folder is not on this machine: %s. If one has moved, run `%s NEW`.", strings.Join(names, ", "), cmdline.Join("carryover", "link", orphans[0].Path))
	}
}
