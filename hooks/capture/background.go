package capture

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/carryover/carryover/hooks/internal/detach"
	"github.com/carryover/carryover/hooks/internal/environ"
	"github.com/carryover/carryover/hooks/internal/timemark"
	"github.com/carryover/carryover/transcript/store"
)

const (
	sweepEvery = 30 * time.Minute
	sweepLimit = 2 * time.Minute

	// Each mark is a file in the cache whose time is that of the event.
	startedMark = "sweep-started"
	sweptMark   = "swept"
	watcherMark = "watcher-swept"

	sweepLock = "sweep"
	watchLock = "watch"
)

// StartSweep is for SessionStart and SessionEnd. It starts `carryover sweep`,
// detached and at low priority, if none was started lately or the spool holds a
// record; and never beside another sweep, or a watcher that has swept lately.
func (c Capturer) StartSweep() error {
	if c.Executable == "" || environ.Get(c.Env, "CARRYOVER_SWEEP") == "off" || !c.sweepDue() {
		return nil
	}
	if err := c.Store.Create(); err != nil {
		return err
	}
	unlock, err := tryLock(c.Store, sweepLock)
	if errors.Is(err, store.ErrLocked) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unlock()
	if _, trusted := WatcherLastSwept(c.Store, c.Now()); !c.sweepDue() || trusted && isHeld(c.Store, watchLock) {
		return nil
	}
	if err := timemark.Set(c.Store.Disk, c.Store.Path("cache", startedMark), c.Now()); err != nil {
		return err
	}
	// It must not keep the session's folder busy, and so needs whole paths.
	claudeDir, err := filepath.Abs(c.ClaudeDir)
	if err != nil {
		return err
	}
	env := append([]string{}, c.Env...)
	env = append(env, "CLAUDE_CONFIG_DIR="+claudeDir, "CARRYOVER_HOME="+c.Store.Dir)
	return detach.Program{Path: c.Executable, Args: []string{"sweep"}, Env: env, Dir: c.Store.Dir, Nice: true}.Start()
}

func (c Capturer) sweepDue() bool {
	// A mark from the future was made by a wrong clock.
	since := c.Now().Sub(timemark.Get(c.Store.Path("cache", startedMark)))
	return since >= sweepEvery || since < -time.Minute || len(spoolNames(c.Store)) > 0
}

// Background is what `carryover sweep` runs: one Sweep and then after, within a
// time limit, unless another is running. Having nobody to tell, it logs what fails.
func (c Capturer) Background(ctx context.Context, after func(context.Context) error) error {
	if err := c.Store.Create(); err != nil {
		return err
	}
	// The hook that started us still has the lock for a moment.
	waiting, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	unlock, err := c.Store.Lock(waiting, sweepLock)
	if errors.Is(err, store.ErrLocked) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unlock()

	ctx, cancel = context.WithTimeout(ctx, sweepLimit)
	defer cancel()
	log := c.NewLog(nil)
	for range 2 { // a session that ends meanwhile starts no sweep of its own
		if _, err := c.Sweep(ctx, Options{Warn: log.Warn}); err != nil {
			return err
		}
		if err := after(ctx); err != nil && ctx.Err() == nil {
			log.Warn(err)
		}
		if ctx.Err() != nil {
			return os.RemoveAll(c.Store.Path("cache", startedMark)) // so the next hook goes on from here
		}
		if len(spoolNames(c.Store)) == 0 {
			break
		}
	}
	return nil
}

// BecomeWatcher takes the lock that one watcher per store holds, or fails with
// store.ErrLocked.
func (c Capturer) BecomeWatcher(ctx context.Context) (unlock func(), err error) {
	if err := c.Store.Create(); err != nil {
		return nil, err
	}
	// Whoever asks whether a watcher runs takes the lock for a moment.
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	if unlock, err = c.Store.Lock(ctx, watchLock); err == nil {
		c.WatcherSwept()
	}
	return unlock, err
}

// WatcherSwept is the watcher's sign of life, for WatcherLastSwept.
func (c Capturer) WatcherSwept() {
	now := time.Now
	if c.Now != nil {
		now = c.Now
	}
	_ = timemark.Set(c.Store.Disk, c.Store.Path("cache", watcherMark), now()) // without it, hooks sweep too
}

func tryLock(s store.Store, name string) (unlock func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return s.Lock(ctx, name)
}

func isHeld(s store.Store, lock string) bool {
	if !exists(s.Path("locks", lock)) {
		return false
	}
	unlock, err := tryLock(s, lock)
	if err == nil {
		unlock()
	}
	return errors.Is(err, store.ErrLocked)
}
