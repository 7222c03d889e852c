package hooks

import (
	"context"
	"time"

	"github.com/carryover/carryover/hooks/internal/deadline"
)

// withDeadline is deadline.Within for a whole step of a hook. If the process may be ended at
// the deadline, work needs no goroutine, whose thread and stack would be a tenth
// of an idle hook's time.
func withDeadline[T any](env Env, event string, limit time.Duration, work func(context.Context) (T, error)) (value T, err error) {
	if env.Exit == nil {
		return deadline.Within(limit, work)
	}
	watchdog := time.AfterFunc(limit, func() {
		defer env.Exit()
		if !IsOn(env.getenv("CARRYOVER_DISABLE")) {
			env.log("error", event+": "+deadline.GaveUp(limit).Error())
		}
	})
	defer func() {
		if !watchdog.Stop() {
			select {} // the process is about to end, and must not print half a reply
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	defer deadline.Rescue(&err)
	return work(ctx)
}
