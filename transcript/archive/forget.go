package archive

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

const removedPrefix = stagePrefix + "removed-"

// Forgotten reports, for the price of one stat, whether the user has had a
// session erased. Nothing of such a session may be stored again.
func Forgotten(s store.Store, id string) bool {
	_, err := os.Lstat(s.Path("forgotten", store.Name(id)))
	return err == nil
}

// ForgottenIDs returns the ids of all forgotten sessions.
func ForgottenIDs(s store.Store) ([]string, error) { return namesIn(s.Path("forgotten")) }

// Forget marks a session as forgotten, and then erases its archive and its
// store.SessionDir. It can be repeated, as it must be after a kill, or after a
// merge has brought the files back.
func Forget(ctx context.Context, s store.Store, id string) error {
	if err := s.Create(); err != nil {
		return err
	}
	var markErr error
	if !Forgotten(s, id) {
		markErr = s.WriteFile(s.Path("forgotten", store.Name(id)), nil)
	}
	err := errors.Join(Remove(ctx, s, id), os.RemoveAll(s.SessionDir(id)))
	if markErr != nil { // on a full disk there may be room for it now
		markErr = s.WriteFile(s.Path("forgotten", store.Name(id)), nil)
	}
	return errors.Join(err, markErr)
}

// Remove erases a session's archive. A later capture would start it afresh.
func Remove(ctx context.Context, s store.Store, id string) error {
	unlock, err := s.Lock(ctx, lockName(id))
	if err != nil {
		return err
	}
	defer unlock()
	// Half a session would be damage, so it leaves the archive in one step.
	aside := s.Path("archive", removedPrefix+store.Name(id))
	if err := os.RemoveAll(aside); err != nil {
		return err
	}
	if err := s.Rename(sessionDir(s, id), aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(os.RemoveAll(aside), os.RemoveAll(cleanPath(s, id)))
}

// Tidy finishes every Forget and Remove that a kill cut short or a merge undid.
func Tidy(ctx context.Context, s store.Store) error {
	ids, err := ForgottenIDs(s)
	for _, id := range ids {
		_, archived := os.Lstat(sessionDir(s, id))
		_, kept := os.Lstat(s.SessionDir(id))
		if archived == nil || kept == nil {
			err = errors.Join(err, Forget(ctx, s, id))
		}
	}
	entries, _ := os.ReadDir(s.Path("archive")) // IDs reports a folder that cannot be read
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), removedPrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.Path("archive"), entry.Name())))
		}
	}
	return err
}
