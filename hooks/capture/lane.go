package capture

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const (
	// A batch waits for the disk once, and holds its sessions' locks until then.
	batchSessions = 400
	batchBytes    = 64 << 20

	maxLanes    = 4 // each costs some 15 MB
	jobsPerLane = 4
)

// lane works through its share of a sweep's jobs, batch by batch.
type lane struct {
	*sweep
	writer archive.Writer
	batch  map[string]job // by session
}

// run has a lane more than there are cores, since one is usually waiting for
// the disk. The jobs of one session share a lane, and so keep their order.
func (s *sweep) run(ctx context.Context, jobs []job) {
	shares := make([][]job, min(len(jobs)/jobsPerLane+1, runtime.GOMAXPROCS(0)+1, maxLanes))
	for _, j := range jobs {
		i := j.stamp.Session % uint64(len(shares))
		shares[i] = append(shares[i], j)
		s.total += j.size
	}
	var lanes sync.WaitGroup
	for _, share := range shares {
		l := &lane{sweep: s, writer: archive.Writer{Store: s.Store, Thorough: s.thorough}, batch: map[string]job{}}
		lanes.Go(func() { l.work(ctx, share) })
	}
	lanes.Wait()
	s.Progress(s.total, s.total)
}

func (l *lane) work(ctx context.Context, jobs []job) {
	var batched int64
	for _, j := range jobs {
		if ctx.Err() != nil {
			break
		}
		if _, again := l.batch[j.Session]; again || len(l.batch) >= batchSessions || batched+j.size > batchBytes {
			l.commit(ctx)
			batched = 0
		}
		left := j.size
		l.writer.Progress = func(n int64) {
			n = min(n, left) // the file may have grown
			left -= n
			l.mu.Lock()
			defer l.mu.Unlock()
			l.done += n
			l.Progress(l.done, l.total)
		}
		l.add(ctx, j)
		l.writer.Progress(left)
		batched += j.size
	}
	l.commit(ctx)
}

func (l *lane) add(ctx context.Context, j job) {
	err := l.writer.Add(ctx, j.Source, l.Now())
	if errors.Is(err, store.ErrLocked) && len(l.batch) > 0 {
		l.commit(ctx) // whoever has that lock may be waiting for one of ours
		err = l.writer.Add(ctx, j.Source, l.Now())
	}
	if errors.Is(err, archive.ErrForgotten) {
		return
	}
	if ctx.Err() == nil {
		l.try(err)
	}
	l.batch[j.Session] = j
}

func (l *lane) commit(ctx context.Context) {
	results, err := l.writer.Commit()
	l.try(err)
	for _, result := range results {
		l.announce(result)
		j, missed := l.batch[result.Session], 0
		if result.Complete && j.Path != "" { // and so not an adopted subagent
			l.unspool(j.Session)
			missed = l.examine(ctx, &j, result.Project)
		}
		l.mu.Lock()
		if result.Changed {
			l.summary.Captured++
		}
		l.summary.Bytes += result.Bytes
		l.summary.Stored += result.Stored
		l.summary.Missed += missed
		if result.Complete {
			l.stamps[j.stamp.Path], l.stamps[folderKey(j.Session)] = j.stamp, l.folderStamp(j.Session)
			delete(l.batch, result.Session)
		}
		l.mu.Unlock()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.summary.Failed += len(l.batch)
	clear(l.batch)
}
