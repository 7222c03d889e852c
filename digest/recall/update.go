package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

const (
	lockName = "index"
	// largeUpdate, in bytes of transcripts, leaves enough segments to double the time of a quick search.
	largeUpdate = 128 << 20
)

// Options adjusts an Update. The zero value does all that is due.
type Options struct {
	// Project, if set, leaves other projects' sessions for later.
	Project string
	// Wait, if set, bounds the wait for another process's Update.
	Wait time.Duration
	// Rebuild starts from nothing.
	Rebuild bool
	// Progress, if set, is told how many bytes of transcripts have been dealt with.
	Progress func(done, total int64)
}

// Result says what an Update did.
type Result struct {
	Bytes  int64 // of transcripts that were read
	Behind int   // sessions that it did not finish
}

// Update adds what is new in the archive to the index, the latest sessions
// first. A missing or damaged index is rebuilt, and one of a newer format is
// left alone with store.ErrNewer. When ctx ends it keeps what it has done, and
// that is no error. A session that cannot be read is named in the error, and
// the others are still added.
func Update(ctx context.Context, s store.Store, o Options) (Result, error) {
	ids, err := archive.IDs(s)
	if err = cmp.Or(s.Check(), err); err != nil || len(ids) == 0 && !o.Rebuild {
		return Result{}, err
	}
	if err := s.Create(); err != nil {
		return Result{}, err
	}
	wait, cancel := context.WithTimeout(ctx, cmp.Or(o.Wait, time.Hour))
	defer cancel()
	unlock, err := s.Lock(wait, lockName)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	if !o.Rebuild {
		if result, err := update(ctx, s, ids, o); !errors.Is(err, ErrDamaged) {
			return result, err
		}
	}
	if err := index.Remove(s); err != nil {
		return Result{}, err
	}
	return update(ctx, s, ids, o)
}

func update(ctx context.Context, s store.Store, ids []string, o Options) (Result, error) {
	db, err := index.OpenToWrite(s)
	if err != nil {
		return Result{}, err
	}
	defer db.Close()
	known, err := db.Sessions()
	if err != nil {
		return Result{}, err
	}
	in := intake{Options: o, db: db, known: known}
	if in.writer, err = db.NewWriter(); err != nil {
		return Result{}, err
	}
	for _, session := range in.due(ctx, s, ids) {
		if err := in.readSession(ctx, session); err != nil {
			return in.Result, cmp.Or(in.writer.Wait(), err)
		}
	}
	if err = cmp.Or(in.writer.Commit(), in.writer.Wait()); err == nil && in.Bytes >= largeUpdate {
		err = db.Merge(ctx)
	}
	return in.Result, cmp.Or(err, in.unreadable)
}

// dueSession is a session whose archive may hold something new.
type dueSession struct {
	archive.Session
	stamp int64
}

// due returns the sessions to read, the latest first. Those that have not
// changed cost one stat each.
func (in *intake) due(ctx context.Context, s store.Store, ids []string) (list []dueSession) {
	here := links.Of(s, in.Project)
	elsewhere := func(project string) bool { return here != nil && project != "" && !slices.Contains(here, project) }
	stampOf := stamper(s)
	for _, id := range ids {
		if elsewhere(in.known[id].Project) {
			continue
		}
		stamp := stampOf(id)
		if stamp != 0 && stamp == in.known[id].Stamp {
			continue
		}
		if ctx.Err() != nil {
			in.Behind++
			continue
		}
		switch session, err := archive.Load(s, id); {
		case errors.Is(err, archive.ErrNotFound):
		case err != nil:
			in.Behind++
			in.unreadable = errors.Join(in.unreadable, err)
		case elsewhere(session.Project):
			in.setSession(session, 0)
		default:
			list, in.total = append(list, dueSession{session, stamp}), in.total+transcriptBytes(session)
		}
	}
	slices.SortStableFunc(list, func(a, b dueSession) int { return b.Modified.Compare(a.Modified) })
	return list
}

// stamper returns a function whose value changes when a session's archive does,
// or is zero if it is too early to tell. Files in the archive never change, so
// the time of their folder is enough. The stamp names the place as well, since
// an index that was copied here has not seen what is here.
func stamper(s store.Store) func(id string) int64 {
	const tick = 2 * time.Second // of the coarsest file system
	host, _ := os.Hostname()
	now := time.Now()
	return func(id string) int64 {
		info, err := os.Stat(folderOf(s, id))
		if err != nil || now.Sub(info.ModTime()).Abs() < tick {
			return 0
		}
		h := fnv.New64a()
		fmt.Fprint(h, host, s.Dir, info.ModTime().UnixNano())
		return int64(h.Sum64() | 1)
	}
}

func folderOf(s store.Store, session string) string { return s.Path("archive", session) }

// Discard deletes the index, which the next Update rebuilds.
func Discard(ctx context.Context, s store.Store) error {
	return withIndexLocked(ctx, s, func() error { return index.Remove(s) })
}

// withIndexLocked does nothing where there is no index.
func withIndexLocked(ctx context.Context, s store.Store, f func() error) error {
	if _, err := os.Lstat(s.Path("index")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := s.Lock(ctx, lockName)
	if err != nil {
		return err
	}
	defer unlock()
	return f()
}

// Prune erases the sessions that have left the archive from the index, down to
// the bytes of its file. When there are any it rewrites the file, and if that
// fails it deletes the index, which the next Update rebuilds.
func Prune(ctx context.Context, s store.Store) error {
	return withIndexLocked(ctx, s, func() error {
		ids, err := archive.IDs(s)
		if err = cmp.Or(s.Check(), err); err != nil {
			return err
		}
		if len(ids) == 0 || prune(s, ids) != nil {
			return index.Remove(s)
		}
		return nil
	})
}

func prune(s store.Store, archived []string) error {
	db, err := index.OpenToWrite(s)
	if err != nil {
		return err
	}
	defer db.Close()
	known, err := db.Sessions()
	var gone []string
	for id := range known {
		if _, found := slices.BinarySearch(archived, id); !found {
			gone = append(gone, id)
		}
	}
	if err != nil || len(gone) == 0 {
		return err
	}
	return db.Erase(gone)
}
