package doctor

import (
	"context"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/journal"
)

// sweepOverdue is well above the time between the sweeps that hooks start.
const sweepOverdue = 24 * time.Hour

func (e *exam) checkWatcher(context.Context) {
	status, err := capture.ReadStatus(e.Store)
	if config, _ := e.Store.Config(); err != nil || config.ArchiveOff {
		return // checkArchive has spoken
	}
	sweep, source := e.variable("CARRYOVER_SWEEP")
	due := status.LastSweep
	if due.IsZero() {
		due = journal.Installed(e.Store)
	}
	const fix = "run `carryover watch --once`, which shows what goes wrong"
	swept, trusted := capture.WatcherLastSwept(e.Store, e.Now)
	const restart = "unless the machine has just woken, end the watcher and start it again; `carryover service install` restarts the service"
	switch {
	case status.Watching && swept.IsZero():
		e.warn(restart, "A watcher is running, but there is no sign that it sweeps.")
	case status.Watching && !trusted:
		e.warn(restart, "A watcher is running, but its last sweep was %s.", e.ago(swept))
	case status.Watching:
		e.ok("A watcher is running.")
	case e.Service:
		e.warn("run `carryover service install` to restart it", "The service is installed, but no watcher is running.")
	case status.Sweeping:
		e.ok("A sweep is running.")
	case sweep == "off" && status.Spooled > 0:
		e.warn(fix, "CARRYOVER_SWEEP is off in %s, and sessions wait to be archived: %d.", source, status.Spooled)
	case sweep == "off":
		e.ok("No watcher, and CARRYOVER_SWEEP is off in %s: only the hooks archive.", source)
	case !due.IsZero() && journal.LastFired(e.Store, "SessionStart").Sub(due) > sweepOverdue:
		e.warn(fix, "Sessions have started, but no sweep has finished since %s.", e.ago(due))
	case status.LastSweep.IsZero():
		e.ok("No watcher; the hooks will start a sweep now and then.")
	default:
		e.ok("No watcher; the last sweep finished %s.", e.ago(status.LastSweep))
	}
}
