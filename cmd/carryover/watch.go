package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/watch"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

type watchCmd struct {
	Once        bool          `help:"Archive and index everything now, then exit."`
	JSON        bool          `help:"Report as JSON; without --once, one line for each capture."`
	QuietPeriod time.Duration `placeholder:"TIME" help:"How long a session rests before it is captured. Default: 20s."`
}

type sweepReport struct {
	Schema int `json:"schema"`
	capture.Summary
}

func (cmd *watchCmd) Run(a *app) error {
	if cmd.QuietPeriod < 0 {
		return usageError{errors.New("--quiet-period cannot be negative")}
	}
	c, err := a.capturer()
	if err != nil {
		return err
	}
	if c.ClaudeDir == "" {
		return hinted{errors.New("no home folder to find Claude Code's transcripts in"), "set HOME or CLAUDE_CONFIG_DIR"}
	}
	if c.ClaudeDir, err = filepath.Abs(c.ClaudeDir); err != nil { // manifests record whole paths
		return err
	}
	if err := consent(c.Store, a.aside); err != nil {
		return err
	}
	ctx, stop := untilSignal()
	defer stop()
	if cmd.Once {
		return cmd.once(ctx, a, c)
	}
	return cmd.follow(ctx, a, c)
}

// consent takes the running of watch as the user's yes to a complete archive.
func consent(s store.Store, stderr *ui.Printer) error {
	// A fault that leaves the archive's settings clear is only a warning, which the sweep gives.
	if config, err := s.Config(); config.ArchiveOff {
		if err == nil {
			stderr.Wrapped("", "The archive is turned off in "+s.ConfigPath()+", so no transcript is copied.")
		}
		return err
	}
	first, err := capture.MarkTold(s)
	if first {
		stderr.Wrapped("", capture.Terms(s))
	}
	if err != nil {
		return err
	}
	if !capture.Accepted(s) {
		stderr.Wrapped("", "From now on every session is archived, and not only those in which the hooks fire.")
	}
	return capture.Accept(s)
}

func (cmd *watchCmd) once(ctx context.Context, a *app, c capture.Capturer) error {
	progress := paced(a.aside)
	log := c.NewLog(func(err error) {
		progress("", 0, 0)
		a.aside.Error(shown(err.Error()), "")
	})
	summary, err := c.Sweep(ctx, capture.Options{
		Warn:     log.Warn,
		Progress: func(done, total int64) { progress("Archiving", done, total) },
	})
	if err != nil {
		return err
	}
	err = refreshDerived(ctx, c, progress)
	progress("", 0, 0)
	if cmd.JSON {
		err = errors.Join(err, printJSON(a.stdout, sweepReport{schema, summary}))
	} else if !summary.Off {
		a.out.Wrapped("", a.tilde(describeSweep(summary, roots(c.Folders()))))
	}
	switch {
	case ctx.Err() != nil:
		return hinted{errors.New("interrupted"), "what was archived is kept; run it again to go on"}
	case err == nil && summary.Failed > 0:
		return fmt.Errorf("%s could not be archived in full", ui.Count(summary.Failed, "session"))
	}
	return err
}

func (cmd *watchCmd) follow(ctx context.Context, a *app, c capture.Capturer) error {
	var printing sync.Mutex
	warn := func(err error) {
		printing.Lock()
		defer printing.Unlock()
		a.aside.Error(shown(err.Error()), "")
	}
	var syncing sync.WaitGroup
	defer syncing.Wait()
	err := watch.Watcher{
		Capturer: c, Quiet: cmd.QuietPeriod, After: refreshQuietly(c), Warn: warn,
		Ready: func() {
			a.aside.Line("Watching ", a.tilde(roots(c.Folders())))
			syncing.Go(func() { keepSyncing(ctx, c, warn) })
		},
		Report: func(summary capture.Summary) {
			printing.Lock()
			defer printing.Unlock()
			switch {
			case summary.Captured+summary.Missed+summary.Expired == 0:
			case cmd.JSON:
				_ = json.NewEncoder(a.stdout).Encode(sweepReport{schema, summary}) // nobody reading is no reason to stop
			default:
				a.out.Wrapped(a.out.Faint(a.now().Format(time.TimeOnly))+" ", a.tilde(describeSweep(summary, roots(c.Folders()))))
			}
		},
	}.Run(ctx)
	if errors.Is(err, store.ErrLocked) {
		return hinted{fmt.Errorf("a watcher is already running for %s", c.Store.Dir), "one is enough; `carryover watch --once` can run beside it"}
	}
	return err
}

func describeSweep(s capture.Summary, root string) string {
	var parts []string
	switch {
	case s.Captured > 0:
		parts = append(parts, fmt.Sprintf("Archived %s: %s new, stored in %s.", ui.Count(s.Captured, "session"), ui.Size(s.Bytes), ui.Size(s.Stored)))
	case s.Found == 0:
		parts = append(parts, "No transcripts in "+root+".")
	default:
		parts = append(parts, "Nothing new was archived from "+ui.Count(s.Found, "transcript")+".")
	}
	if s.Missed > 0 {
		parts = append(parts, ui.Count(s.Missed, "compaction")+" had no digest.")
	}
	if s.Expired > 0 {
		parts = append(parts, "Removed "+ui.Count(s.Expired, "session")+" to stay within the bounds in config.yaml.")
	}
	return strings.Join(parts, " ")
}

// roots names the folders that are swept.
func roots(folders transcript.Folders) string {
	var list []string
	for _, folder := range folders {
		list = append(list, folder.Root())
	}
	return strings.Join(list, ", ")
}
