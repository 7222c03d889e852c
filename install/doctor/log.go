package doctor

import (
	"context"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

func (e *exam) checkLog(context.Context) {
	const week = 7 * 24 * time.Hour
	var count int
	var last time.Time
	var message string
	for _, path := range []string{e.Store.LogPath() + ".1", e.Store.LogPath()} {
		data, _ := store.ReadFile(path, 16<<20) // no log, no errors
		for line := range strings.Lines(string(data)) {
			stamp, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			text, isError := strings.CutPrefix(rest, "error ")
			if at, err := time.Parse(time.RFC3339, stamp); err == nil && isError && e.Now.Sub(at) < week {
				count, last, message = count+1, at, text
			}
		}
	}
	if count == 0 {
		e.ok("No error in the last week.")
		return
	}
	e.warn("read "+e.Store.LogPath()+", and delete it once the cause is mended",
		"Errors in the last week: %d. The latest, %s: %s", count, e.ago(last), message)
}
