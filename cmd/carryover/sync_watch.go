package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/capture"
)

const (
	syncEvery = 5 * time.Minute
	// syncLimit ends a transfer that hangs. The next goes on from the last push.
	syncLimit = time.Hour
)

// keepSyncing is the watcher's part: it syncs at intervals while config.yaml says so.
func keepSyncing(ctx context.Context, c capture.Capturer, warn func(error)) {
	y := newSyncer(c, func(string, int64, int64) {})
	y.Env = append(slices.Clone(c.Env), "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never") // nobody is there to answer
	log := c.NewLog(warn)
	for ticker := time.Tick(syncEvery); ; {
		if config, _ := c.Store.Config(); config.SyncWatch { // sweeps report a fault in it
			limited, cancel := context.WithTimeout(ctx, syncLimit)
			_, err := y.Sync(limited)
			if cancel(); err != nil && ctx.Err() == nil {
				log.Warn(fmt.Errorf("sync: %w", err))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker:
		}
	}
}
