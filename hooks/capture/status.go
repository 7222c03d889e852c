package capture

import (
	"time"

	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// Status is the state of archiving.
type Status struct {
	Accepted  bool      // otherwise only sessions in which our hooks fired are archived
	Watching  bool      // a watcher is running
	Sweeping  bool      // a background sweep is running
	LastSweep time.Time // when one last ran to its end; zero if none has
	Spooled   int       // sessions that wait for a sweep
	Sessions  int
	Bytes     int64 // of the disk, that the archive takes
}

// ReadStatus looks at the store and changes nothing.
func ReadStatus(s store.Store) (Status, error) {
	ids, err := archive.IDs(s)
	status := Status{
		Accepted: Accepted(s), Watching: isHeld(s, watchLock), Sweeping: isHeld(s, sweepLock),
		LastSweep: timemark.Get(s.Path("cache", sweptMark)), Spooled: len(spoolNames(s)), Sessions: len(ids),
		Bytes: diskUse(s.Path("archive")),
	}
	return status, err
}

// WatcherLastSwept returns when the watcher last showed that it sweeps, and
// whether that is lately enough to rely on it. A hung one still has its lock.
func WatcherLastSwept(s store.Store, now time.Time) (last time.Time, trusted bool) {
	if last = timemark.Get(s.Path("cache", watcherMark)); last.IsZero() {
		last = timemark.Get(s.Path("cache", sweptMark)) // an earlier release leaves no other
	}
	return last, now.Sub(last) < sweepEvery
}
