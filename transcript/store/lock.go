package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked is wrapped by the error for a lock that another process holds.
var ErrLocked = errors.New("in use by another carryover process")

// Lock takes the store's lock of that name, and waits for it until ctx ends.
// A ctx that has ended already gets one try. It is a lock of the operating
// system, so a killed holder leaves none behind.
func (s Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	path := s.Path("locks", Name(name))
	// NFS gives an exclusive lock only on a file that is open for writing.
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o600))
	ok, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		ok, err = lock.TryLock()
	}
	if !ok && err == nil {
		ok, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	if ok {
		return func() { _ = lock.Unlock() }, nil // at worst the lock ends with the process
	}
	if err == nil || errors.Is(err, ctx.Err()) {
		err = ErrLocked
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}
