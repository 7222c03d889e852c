package doctor

import (
	"context"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
)

func (e *exam) checkArchive(context.Context) {
	sessions, err := archive.List(e.Store)
	config, _ := e.Store.Config() // checkConfig reports a fault
	damaged, first := damageIn(sessions)
	_, unusable := e.Store.Redactions()
	switch {
	case unusable != nil:
		e.fail("copy the file from a backup or another machine, or else delete it and redact its secret again", "Nothing is archived: %v.", unusable)
	case err != nil:
		e.fail("run `carryover verify`", "The archive cannot be read in full: %v.", err)
	case damaged > 0:
		e.fail("run `carryover verify`, and then `carryover watch --once`, which mends what the transcripts still have",
			"Sessions that are damaged: %d of %d. The first problem: %v.", damaged, len(sessions), first)
	case config.ArchiveOff:
		e.ok("Turned off by config.yaml. Sessions held: %d.", len(sessions))
	case capture.Accepted(e.Store):
		e.ok("Sessions held: %d. Every session is archived.", len(sessions))
	default:
		e.ok("Sessions held: %d. Only those in which the hooks fire are archived; `carryover watch --once` adds the rest, and all later ones.", len(sessions))
	}
}

// hashBudget is how many stored bytes doctor reads. The latest sessions get it,
// as their transcripts can still mend them.
const hashBudget = 256 << 20

func damageIn(sessions []archive.Session) (damaged int, first error) {
	left := int64(hashBudget)
	for _, s := range sessions {
		problems := s.Damage()
		if len(problems) == 0 && s.Stored <= left {
			left, problems = left-s.Stored, s.CheckHashes()
		}
		if len(problems) > 0 {
			if damaged++; first == nil {
				first = problems[0]
			}
		}
	}
	return damaged, first
}
