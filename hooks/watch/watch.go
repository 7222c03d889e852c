// Package watch is the backstop for hooks that do not fire: it follows the
// hosts' folders of transcripts and captures what changes there.
//
// Notifications only make it prompt. What makes it complete is the sweep, which
// runs at the start, at intervals, and whenever notifications may have been lost.
package watch

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/carryover/carryover/hooks/capture"
)

const (
	defaultQuiet = 20 * time.Second
	defaultEvery = 10 * time.Minute
	// blindEvery replaces the interval of sweeps while some folder cannot be watched.
	blindEvery = 15 * time.Second
	// beat is how long changes gather before they are looked at. It also lets
	// a boundary's summary arrive, so that both land in one segment.
	beat = 300 * time.Millisecond
	// captureLimit keeps one huge or locked session from holding up the others.
	captureLimit = time.Second
)

// Watcher says what to watch and whom to tell. Its callbacks may be nil, and
// may be called from several goroutines.
type Watcher struct {
	Capturer capture.Capturer
	Quiet    time.Duration // how long a session rests before it is captured; zero for the default

	// After runs, never twice at once, when a sweep or a capture has ended or
	// an auto-memory file has changed.
	After  func(context.Context) error
	Ready  func()                // notifications are set up
	Report func(capture.Summary) // a sweep or a capture has ended
	Warn   func(error)           // a failure that has not been seen before

	every time.Duration            // between sweeps; zero for the default
	open  func() (notifier, error) // nil for the system's
}

// run is the state of a running Watcher. But for the channels and the log, only
// its loop touches it.
type run struct {
	Watcher
	log       *capture.Log
	folders   folders
	changes   changes
	wantSweep chan struct{}
	wantAfter chan struct{}
}

// Run watches until ctx ends, and captures what is waiting before it returns. It
// fails with store.ErrLocked if the store has a watcher already.
func (w Watcher) Run(ctx context.Context) error {
	unlock, err := w.Capturer.BecomeWatcher(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	w.Quiet, w.every = cmp.Or(w.Quiet, defaultQuiet), cmp.Or(w.every, defaultEvery)
	r := &run{Watcher: w, log: w.Capturer.NewLog(w.Warn), wantSweep: make(chan struct{}, 1), wantAfter: make(chan struct{}, 1)}
	r.changes = changes{store: w.Capturer.Store, sessions: map[string]*activity{}}
	r.folders = folders{hosts: w.Capturer.Folders, open: w.open, warn: r.log.Warn}
	defer r.folders.stop()
	r.rescan()
	if w.Ready != nil {
		w.Ready()
	}

	// Sweeps have a goroutine of their own, so a long import delays no boundary.
	var background sync.WaitGroup
	background.Go(func() { r.sweeps(ctx) })
	r.loop(ctx)
	background.Wait()
	r.capture(context.WithoutCancel(ctx), r.changes.takeAll())
	return nil
}

func (r *run) loop(ctx context.Context) {
	sweep, look := time.NewTimer(r.interval()), time.NewTimer(beat)
	defer sweep.Stop()
	defer look.Stop()
	looking := true // so an idle watcher sleeps until the next sweep
	for {
		wasBlind := r.folders.blind
		select {
		case <-ctx.Done():
			return
		case event := <-r.folders.events:
			r.notice(event)
		case err := <-r.folders.errors:
			// EINVAL is the end of a watch whose folder was moved and then deleted.
			if !errors.Is(err, fsnotify.ErrEventOverflow) && !errors.Is(err, syscall.EINVAL) {
				r.log.Warn(err)
			}
			r.rescan()
		case <-sweep.C:
			r.rescan()
			sweep.Reset(r.interval())
		case <-look.C:
			looking = false
			if slices.ContainsFunc(r.folders.missing, isFolder) {
				r.rescan()
			}
			r.capture(ctx, r.changes.takeDue(time.Now(), r.Quiet))
		}
		if r.folders.blind && !wasBlind {
			sweep.Reset(r.interval())
		}
		if !looking && (len(r.folders.missing) > 0 || len(r.changes.sessions) > 0) {
			looking = true
			look.Reset(beat)
		}
	}
}

func (r *run) interval() time.Duration {
	if r.folders.blind {
		return min(r.every, blindEvery)
	}
	return r.every
}

// rescan watches first and sweeps second, so no change falls between the two.
func (r *run) rescan() {
	r.folders.refresh(r.Capturer.Now())
	ring(r.wantSweep)
}

func (r *run) notice(event fsnotify.Event) {
	if r.folders.isRoot(event.Name) && event.Has(fsnotify.Remove|fsnotify.Rename) {
		r.folders.refresh(r.Capturer.Now())
		return
	}
	if event.Op == fsnotify.Chmod {
		return
	}
	touch := func(path string) {
		for _, host := range r.folders.roots {
			if host.IsMemory(path) {
				ring(r.wantAfter)
			} else if session, beside := host.Owner(path); session != "" {
				r.changes.touch(session, path, time.Now())
				r.folders.addSession(beside)
			}
		}
	}
	if event.Has(fsnotify.Create) {
		r.folders.addTree(event.Name, touch) // files may have come before the watch
	}
	touch(event.Name)
}

func (r *run) capture(ctx context.Context, due []string) {
	for _, path := range due {
		limited, cancel := context.WithTimeout(ctx, captureLimit)
		summary, err := r.Capturer.Update(limited, []string{path}, capture.Options{Warn: r.log.Warn})
		cancel()
		if err == nil && !summary.Complete {
			ring(r.wantSweep)
		}
		r.report(summary, err)
		if summary.Captured > 0 {
			ring(r.wantAfter)
		}
	}
}

func (r *run) sweeps(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wantSweep:
			r.sweep(ctx)
		case <-r.wantAfter:
		}
		if r.After != nil {
			if err := r.After(ctx); err != nil && ctx.Err() == nil {
				r.log.Warn(err)
			}
		}
		debug.FreeOSMemory() // we are about to idle, and would keep an import's buffers for minutes
	}
}

// sweep shows signs of life as it goes, since an import can take long.
func (r *run) sweep(ctx context.Context) {
	shown := time.Now()
	summary, err := r.Capturer.Sweep(ctx, capture.Options{Warn: r.log.Warn, Progress: func(_, _ int64) {
		if time.Since(shown) > time.Minute {
			shown = time.Now()
			r.Capturer.WatcherSwept()
		}
	}})
	if summary.Complete {
		r.Capturer.WatcherSwept()
	}
	r.report(summary, err)
}

func (r *run) report(summary capture.Summary, err error) {
	if err != nil {
		r.log.Warn(err)
	} else if r.Report != nil {
		r.Report(summary)
	}
}

// ring asks for work once, however often it is called before the work starts.
func ring(bell chan struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}
