package doctor

import (
	"context"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/archive"
)

func (e *exam) checkArchive(context.Context) {
	sessions, err := archive.List(e.Store)
	config, _ := e.Store.Config() // checkConfig reports a fault
	switch {
	case err != nil:
		e.fail("run `carryover verify`", "The archive cannot be read in full: %v.", err)
	case config.ArchiveOff:
		e.ok("Turned off by config.yaml. Sessions held: %d.", len(sessions))
	case capture.Accepted(e.Store):
		e.ok("Sessions held: %d. Every session is archived.", len(sessions))
	default:
		e.ok("Sessions held: %d. Only those in which the hooks fire are archived; `carryover watch --once` adds the rest, and all later ones.", len(sessions))
	}
}
