package journal

import (
	"os"
	"time"

	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/transcript/store"
)

// MarkFired notes that an event's hook ran. The mark is a file's time of
// modification, which costs an idle hook one system call.
func MarkFired(s store.Store, event string, now time.Time) error {
	path := s.Path("fired", store.Name(event))
	if os.Chtimes(path, now, now) == nil {
		return nil
	}
	if err := MarkInstalled(s, now); err != nil {
		return err
	}
	return timemark.Set(s.Disk, path, now)
}

// LastFired returns when an event's hook last ran, or the zero time.
func LastFired(s store.Store, event string) time.Time {
	return timemark.Get(s.Path("fired", store.Name(event)))
}

// MarkInstalled notes the time from which compactions should get a digest,
// unless one is noted already.
func MarkInstalled(s store.Store, now time.Time) error {
	if !Installed(s).IsZero() {
		return nil
	}
	return timemark.Set(s.Disk, s.Path("fired", "installed"), now)
}

// MarkRemoved undoes MarkInstalled and every MarkFired.
func MarkRemoved(s store.Store) error {
	return os.RemoveAll(s.Path("fired"))
}

// Installed returns when init ran or a hook first fired, or the zero time.
func Installed(s store.Store) time.Time {
	return timemark.Get(s.Path("fired", "installed"))
}
