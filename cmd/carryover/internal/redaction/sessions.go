package redaction

import (
	"bufio"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// Progress is told how many sessions have been dealt with. No two calls overlap.
type Progress func(done, total int64)

// eachID calls visit for every archived session, on all cores.
func eachID(ctx context.Context, s store.Store, progress Progress, visit func(id string) error) []error {
	ids, err := archive.IDs(s)
	failures := make([]error, len(ids))
	var mu sync.Mutex
	var workers sync.WaitGroup
	next, done := make(chan int), int64(0)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range next {
				if ctx.Err() == nil {
					failures[i] = visit(ids[i])
				}
				mu.Lock()
				done++
				progress(done, int64(len(ids)))
				mu.Unlock()
			}
		})
	}
	for i := range ids {
		next <- i
	}
	close(next)
	workers.Wait()
	return append(failures, err, ctx.Err())
}

// readSessions collects what read finds in each session. The error names all
// that it could not read, damaged bytes too.
func readSessions[T any](ctx context.Context, s store.Store, progress Progress, read func(archive.Session) ([]T, error)) (all []T, err error) {
	var mu sync.Mutex
	failures := eachID(ctx, s, progress, func(id string) error {
		session, err := archive.Load(s, id)
		if errors.Is(err, archive.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		found, err := read(session)
		if damage := session.Damage(); err == nil && len(damage) > 0 {
			err = damage[0]
		}
		mu.Lock()
		defer mu.Unlock()
		all = append(all, found...)
		return err
	})
	return all, errors.Join(failures...)
}

// readPastDamage lets read see what survives of a generation, and then names the
// first hole.
func readPastDamage(g archive.Generation, read func(*archive.Reader) error) error {
	r := g.OpenPastDamage()
	defer r.Close()
	err := read(r)
	if holes := r.Holes(); err == nil && len(holes) > 0 {
		return holes[0].Problem
	}
	return err
}

// eachLine calls visit with each line, however long, and its number.
func eachLine(r io.Reader, visit func(number int, line []byte)) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), 1<<31-1)
	for number := 1; lines.Scan(); number++ {
		visit(number, lines.Bytes())
	}
	return lines.Err()
}
