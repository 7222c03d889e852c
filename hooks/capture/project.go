package capture

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/links"
)

// running is how long a session's transcript can rest while its subagents work.
const running = 24 * time.Hour

// CatchUp is an Update of the sessions of one project, or of all for "", that
// were written to after their last capture. It goes by the times of files, so
// that a search can afford it; what that misses is left to the next sweep.
func (c Capturer) CatchUp(ctx context.Context, project string, options Options) (Summary, error) {
	accepted, linked := Accepted(c.Store), links.Of(c.Store, project)
	wanted := func(session, path string, last time.Time, others func() []transcript.File) bool {
		if ctx.Err() != nil || !c.isBehind(session, last, others, accepted) {
			return false
		}
		return project == "" || slices.Contains(linked, projectOf(path))
	}
	var paths []string
	for _, f := range slices.Backward(transcript.Sessions(c.ClaudeDir)) { // of two copies, the later goes last
		if wanted(archive.SessionOf(f.Path), f.Path, f.Modified, func() []transcript.File { return transcript.Subagents(f.Path) }) {
			paths = append(paths, f.Path)
		}
	}
	// Another host's files tell their session only from within, so all are gathered in one pass.
	var bundles []transcript.Bundle
	for _, folder := range c.Folders()[1:] {
		folder.Bundles(func(b transcript.Bundle) {
			if b.Path != "" && wanted(b.Session, b.Path, modified(archive.SourceOf(b)), func() []transcript.File { return nil }) {
				bundles = append(bundles, b)
			}
		}, func(error) {}) // a sweep reports it
	}
	if len(paths)+len(bundles) == 0 {
		return Summary{Complete: ctx.Err() == nil}, nil
	}
	return c.update(ctx, paths, bundles, options)
}

// isBehind asks for the session's other files only if it may still be running.
func (c Capturer) isBehind(id string, last time.Time, others func() []transcript.File, accepted bool) bool {
	folder, err := os.Stat(c.Store.Path("archive", id))
	if err != nil {
		return accepted || hooked(c.Store, id)
	}
	if c.Now().Sub(last) > running {
		return last.After(folder.ModTime())
	}
	// A capture ends a moment after it has read its files.
	since := folder.ModTime().Add(-settle)
	return last.After(since) || slices.ContainsFunc(others(), func(f transcript.File) bool { return f.Modified.After(since) })
}

func projectOf(path string) string {
	cwd, _ := transcript.Origin(path)
	return transcript.Project(cwd)
}
