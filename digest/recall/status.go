package recall

import (
	"context"
	"errors"
	"io/fs"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// Status describes a store's index.
type Status struct {
	Size     int64 // of the file; zero if there is no index
	Sessions int   // in the archive
	Missing  int   // of those, the ones that the index has not met
}

// Check reads every page of the index, and changes nothing. The error wraps
// ErrDamaged or store.ErrNewer where that is the cause.
func Check(ctx context.Context, s store.Store) (Status, error) {
	ids, err := archive.IDs(s)
	status := Status{Sessions: len(ids), Missing: len(ids)}
	if err != nil {
		return status, err
	}
	db, err := index.Open(s)
	if errors.Is(err, fs.ErrNotExist) {
		return status, nil
	}
	if err != nil {
		return status, err
	}
	defer db.Close()
	status.Size = db.Size()
	if err := db.Check(ctx); err != nil {
		return status, err
	}
	indexed, err := db.Indexed()
	for _, id := range ids {
		if indexed[id] {
			status.Missing--
		}
	}
	return status, err
}
