// Package exchange keeps a store in step with a git remote.
//
// The data is immutable files, so a sync is a union: each side gets the files
// that it lacks, and the remote loses those that the store has erased or
// superseded. Each file travels sealed with age, under a keyed hash of its name.
// Nothing is written to the store until all that is new in the remote has been
// opened. The clone and the list of opened files are caches. docs/sync.md gives
// the format.
package exchange

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/projects"
	"github.com/carryover/carryover/transcript/store"
)

const (
	lockWait = time.Minute
	// maxRounds is how often another machine may be first to push.
	maxRounds = 20
)

// Syncer syncs one store. Its Env is git's.
type Syncer struct {
	capture.Capturer
	// Progress is told how far a step has come.
	Progress func(label string, done, total int64)
	// Refresh, if set, brings what is made from the store in step with it. It runs
	// between receiving and sending.
	Refresh func(context.Context) error
	// ReplaceHistory leaves the remote with one commit, and without its damaged files.
	ReplaceHistory bool

	batch int // bytes in one push; zero for the default
}

type hinted struct {
	error
	hint string
}

func (h hinted) Hint() string  { return h.hint }
func (h hinted) Unwrap() error { return h.error }

// state is what the last sync knew. It is a cache.
type state struct {
	Version    int             `json:"v"`
	Redactions string          `json:"redactions"` // those that the whole remote has had
	Files      map[string]file `json:"files"`
}

func statePath(s store.Store) string { return s.Path("sync", "state.json") }

func readState(s store.Store) (st state) {
	if data, _ := store.ReadFile(statePath(s), 1<<30); json.Unmarshal(data, &st) != nil || st.Version != version {
		return state{Version: version}
	}
	return st
}

// run is one Sync.
type run struct {
	Syncer
	Result
	key    key
	clone  clone
	bounds capture.Bounds
	state  state

	// These belong to one round.
	remote     *remote
	redactions store.Redactions
	erased     []string // the names of the remote's notes that this store has erased
	problems   error    // each with one session or file; the others go on
}

// Sync exchanges the archive, notes and links with the remote. With an error, the
// Result says what was done all the same.
func (y Syncer) Sync(ctx context.Context) (Result, error) {
	r := &run{Syncer: y}
	var err error
	if r.Remote, r.key, err = settings(y.Store); err != nil {
		return r.Result, err
	}
	if r.bounds, err = y.Bounds(); err != nil {
		return r.Result, err
	}
	unlock, err := y.lock(ctx)
	if err != nil {
		return r.Result, err
	}
	defer unlock()
	r.clone, r.state = clone{y.Store.Path("sync", "git"), r.Remote, y.Env}, readState(y.Store)
	if err = r.rounds(ctx); errors.Is(err, errClone) && ctx.Err() == nil {
		if err = os.RemoveAll(r.clone.dir); err == nil {
			err = r.rounds(ctx)
		}
	}
	return r.Result, errors.Join(err, r.problems)
}

func (y Syncer) lock(ctx context.Context) (unlock func(), err error) {
	for _, wait := range []time.Duration{0, lockWait} {
		limited, cancel := context.WithTimeout(ctx, wait)
		unlock, err = y.Store.Lock(limited, "sync")
		if cancel(); !errors.Is(err, store.ErrLocked) {
			return unlock, err
		}
		y.Progress("Waiting for another sync", 0, 1)
	}
	return nil, fmt.Errorf("another sync is running: %w", err)
}

// rounds starts again for as long as another machine is first to push.
func (r *run) rounds(ctx context.Context) error {
	if err := r.clone.prepare(ctx); err != nil {
		return err
	}
	err := r.round(ctx)
	for i := 1; i < maxRounds && errors.Is(err, errOvertaken); i++ {
		time.Sleep(rand.N(time.Duration(i) * 100 * time.Millisecond))
		err = r.round(ctx)
	}
	if ctx.Err() != nil || errors.Is(err, errClone) {
		return err
	}
	if err == nil && r.problems == nil {
		r.state.Redactions = r.redactions.ID()
	}
	data, saveErr := json.Marshal(r.state)
	return cmp.Or(err, errors.Join(saveErr, r.Store.WriteCache(statePath(r.Store), data), r.clone.trim(ctx)))
}

func (r *run) round(ctx context.Context) (err error) {
	r.erased, r.problems = nil, nil
	r.Progress("Fetching", 0, 1)
	r.remote, err = fetchRemote(ctx, r.clone, r.key)
	defer r.remote.close()
	if err == nil {
		err = r.remote.check(r.state.Files, r.Progress)
	}
	if err != nil {
		return err
	}
	if r.remote.damage != nil && !r.ReplaceHistory {
		return r.remote.damage
	}
	// What was captured is sent, whatever else could not be.
	_, err = r.CatchUp(ctx, "", capture.Options{Warn: r.NewLog(nil).Warn})
	r.problem(errors.Join(err, projects.Survey(r.Store)))
	if err := r.receive(ctx); err != nil {
		return err
	}
	if r.Refresh != nil {
		r.problem(r.Refresh(ctx))
	}
	return r.send(ctx)
}

func (r *run) problem(err error) { r.problems = errors.Join(r.problems, err) }

// listing returns the names of the data in one of the store's folders.
func (r *run) listing(dir string) (names []string) {
	entries, err := os.ReadDir(r.Store.Path(dir))
	if !errors.Is(err, os.ErrNotExist) {
		r.problem(err)
	}
	for _, entry := range entries {
		if isData(entry.Name()) && entry.Type().IsRegular() {
			names = append(names, dir+"/"+entry.Name())
		}
	}
	return names
}

func (r *run) holds(name string) bool {
	_, err := os.Lstat(r.Store.Path(name))
	return !errors.Is(err, os.ErrNotExist)
}
