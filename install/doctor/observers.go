package doctor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks"
)

func (e *exam) checkObservers(context.Context) {
	var working, files []string
	for _, o := range hooks.Observers(e.Store) {
		if files = append(files, filepath.Base(o.Path)); o.Err != nil {
			e.warn("make it an executable file, with `chmod +x`", "%s cannot run: %v.", o.Path, o.Err)
		} else {
			working = append(working, o.Name)
		}
	}
	// Other files may be an observer's own, but "on-" was meant as a name.
	entries, _ := os.ReadDir(e.Store.Path("hooks"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "on-") && !slices.Contains(files, entry.Name()) {
			e.warn("name it on-timeline-written, on-checkpoint-written or on-learning-written",
				"%s is never run.", e.Store.Path("hooks", entry.Name()))
		}
	}
	if len(working) > 0 {
		e.ok("In place: %s.", strings.Join(working, ", "))
	}
}
