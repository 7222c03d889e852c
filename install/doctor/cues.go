package doctor

import (
	"context"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/cues"
)

func (e *exam) checkCues(ctx context.Context) {
	// The working folder may be a whole home folder.
	walk, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	invalid := cues.Invalid(walk, e.Cues, e.WorkDir)
	for _, d := range invalid {
		e.warn("`carryover cues validate --all` gives the details; an invalid file gives no cues", "%v", d)
	}
	plan, err := cues.Explain(ctx, e.Cues, e.WorkDir, nil)
	if err != nil || len(plan.Sources) == 0 || len(invalid) > 0 {
		return
	}
	if slices.ContainsFunc(hooks.Events(), func(event hooks.Event) bool { return event.Cues && e.serves(event) }) {
		e.ok("This project's MEMHOOKS.md files are valid, and the hook for folder cues is registered.")
	} else {
		e.ok("This project's MEMHOOKS.md files are valid. `carryover init --cues` delivers a folder's cues when the agent works there.")
	}
}
