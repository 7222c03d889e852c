package capture

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

// running is how long a session's transcript can rest while its subagents work.
const running = 24 * time.Hour

// CatchUp is an Update of the sessions of one project, or of all for "", that
// were written to after their last capture. It goes by the times of files, so
// that a search can afford it; what that misses is left to the next sweep.
func (c Capturer) CatchUp(ctx context.Context, project string, options Options) (Summary, error) {
	accepted := Accepted(c.Store)
	var paths []string
	for _, f := range slices.Backward(transcript.Sessions(c.ClaudeDir)) { // of two copies, the later goes last
		if ctx.Err() == nil && c.isBehind(f, accepted) && (project == "" || projectOf(f.Path) == project) {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) == 0 {
		return Summary{Complete: ctx.Err() == nil}, nil
	}
	return c.Update(ctx, paths, options)
}

func (c Capturer) isBehind(f transcript.File, accepted bool) bool {
	id := archive.SessionOf(f.Path)
	folder, err := os.Stat(c.Store.Path("archive", id))
	if err != nil {
		return accepted || hooked(c.Store, id)
	}
	if c.Now().Sub(f.Modified) > running {
		return f.Modified.After(folder.ModTime())
	}
	// A capture ends a moment after it has read its files.
	since := folder.ModTime().Add(-settle)
	return slices.ContainsFunc(append(transcript.Subagents(f.Path), f), func(f transcript.File) bool { return f.Modified.After(since) })
}

func projectOf(path string) string {
	cwd, _ := archive.Source{Files: []archive.SourceFile{{Name: "session.jsonl", Path: path}}}.Origin()
	return transcript.Project(cwd)
}
