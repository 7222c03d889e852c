package redaction

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func appliedPath(s store.Store) string { return s.Path("cache", "redacted", "applied") }

// Apply carries out the store's redactions. Once it has got through them all, it
// only looks at what a union of stores may have added since: at the notes, and at
// whether settling a session has left the index behind.
func Apply(ctx context.Context, s store.Store, progress Progress) error {
	r, err := s.Redactions()
	if r.ID() == "" || err != nil {
		return err
	}
	if applied, _ := store.ReadFile(appliedPath(s), 1<<10); string(applied) != r.ID() {
		return ApplyAgain(ctx, s, progress)
	}
	return errors.Join(clearFiles(s, r, "notes"), archive.AfterRedaction(s, func() error { return recall.Discard(ctx, s) }))
}

// ApplyAgain is Apply for the whole store, whatever has been done before. Each step
// can be repeated, and none loses anything but secrets and caches if it is killed.
// An archive.Problem in the error is a damaged segment that may still hold one.
func ApplyAgain(ctx context.Context, s store.Store, progress Progress) error {
	r, err := s.Redactions()
	if err != nil {
		return err
	}
	failed := errors.Join(os.RemoveAll(appliedPath(s)), archive.Tidy(ctx, s), clearFiles(s, r, "."), removeCaches(s))
	var lasting error // which another try would not change
	for _, err := range eachID(ctx, s, progress, func(id string) error { return archive.Settle(ctx, s, id) }) {
		if _, damaged := errors.AsType[archive.Problem](err); damaged || errors.Is(err, store.ErrNewer) {
			lasting = errors.Join(lasting, err)
		} else if !errors.Is(err, archive.ErrForgotten) {
			failed = errors.Join(failed, err)
		}
	}
	// The index goes last, or an update could fill it again from the old segments.
	discard := func() error { return recall.Discard(ctx, s) }
	if failed = errors.Join(failed, archive.AfterRedaction(s, discard), discard()); failed == nil {
		failed = s.Disk.WriteCache(appliedPath(s), []byte(r.ID()))
	}
	return errors.Join(failed, lasting)
}

func clearFiles(s store.Store, r store.Redactions, below string) error {
	return eachHolder(s, r, below, func(f file) error { return f.clear(s, r) })
}

// removeCaches takes all ledgers and tables of notes, since one may have a secret
// cut short or split into words.
func removeCaches(s store.Store) (err error) {
	caches, _ := os.ReadDir(s.Path("cache"))
	for _, cache := range caches {
		if strings.HasPrefix(cache.Name(), "notes.") {
			err = errors.Join(err, os.RemoveAll(s.Path("cache", cache.Name())))
		}
	}
	sessions, _ := os.ReadDir(s.Path("sessions")) // clearFiles reports a folder that cannot be read
	for _, session := range sessions {
		if session.IsDir() {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.SessionDir(session.Name()), "ledgers")))
		}
	}
	return err
}
