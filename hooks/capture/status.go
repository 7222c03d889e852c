package capture

import (
	"io/fs"
	"path/filepath"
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
	Bytes     int64 // in the archive's files
}

// ReadStatus looks at the store and changes nothing.
func ReadStatus(s store.Store) (Status, error) {
	ids, err := archive.IDs(s)
	status := Status{
		Accepted: Accepted(s), Watching: isHeld(s, watchLock), Sweeping: isHeld(s, sweepLock),
		LastSweep: timemark.Get(s.Path("cache", sweptMark)), Spooled: len(spoolNames(s)), Sessions: len(ids),
	}
	_ = filepath.WalkDir(s.Path("archive"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				status.Bytes += info.Size()
			}
		}
		return nil // what cannot be read is for verify to name
	})
	return status, err
}
