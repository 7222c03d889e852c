package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/journal"
)

// compaction is one that happened since the install.
type compaction struct {
	journal.Compaction
	session string
}

func (e *exam) checkDigests(ctx context.Context) {
	if !e.installed() {
		return
	}
	all, complete := e.compactions(ctx)
	span := "since the install"
	if !complete {
		span = "in the sessions that could be read in time"
	}
	if len(all) == 0 {
		e.ok("No compaction %s.", span)
		return
	}
	if i := slices.IndexFunc(all, func(c compaction) bool { return c.Outcome == journal.Digest }); i >= 0 && all[i].Arrived {
		e.ok("The last digest reached the transcript %s.", e.ago(all[i].Time))
	} else if i >= 0 {
		e.fail("upgrade carryover and Claude Code; `claude --debug` shows what became of a hook's output",
			"The last digest was handed to Claude Code, but is not in the transcript: %s.", e.name(all[i]))
	}
	missed := slices.DeleteFunc(slices.Clone(all), func(c compaction) bool { return c.Outcome != journal.Missed && c.Outcome != journal.Late })
	if len(missed) == 0 {
		e.ok("No compaction was missed (%d %s).", len(all), span)
		return
	}
	const listed = 10
	var names []string
	for _, c := range missed[:min(len(missed), listed)] {
		names = append(names, e.name(c))
	}
	if len(missed) > listed {
		names = append(names, fmt.Sprintf("%d earlier", len(missed)-listed))
	}
	// A miss cannot be undone, so it is a failure only until the hook runs again.
	report, fix := e.warn, "`carryover digest "+missed[0].session+"` prints what its last compaction dropped"
	if journal.LastFired(e.Store, "SessionStart").Before(missed[0].Time) && missed[0].Outcome == journal.Missed {
		report, fix = e.fail, silentCauses
	}
	report(fix, "Missed %d of %d %s: %s.", len(missed), len(all), span, strings.Join(names, "; "))
}

// compactions returns those since the install, newest first.
func (e *exam) compactions(ctx context.Context) (all []compaction, complete bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, s := range e.sessions() {
		list, err := journal.Compactions(ctx, e.Store, s.ID, s.Path)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			e.warn("mend the file's permissions", "Session %s could not be judged: %v.", s.ID, err)
			continue
		}
		for _, c := range list {
			all = append(all, compaction{c, s.ID})
		}
	}
	slices.SortStableFunc(all, func(a, b compaction) int { return b.Time.Compare(a.Time) })
	return all, ctx.Err() == nil
}

func (e *exam) name(c compaction) string {
	name := fmt.Sprintf("session %.8s, %s", c.session, e.ago(c.Time))
	if c.Outcome == journal.Late {
		name += " (delivered late)"
	}
	return name
}
