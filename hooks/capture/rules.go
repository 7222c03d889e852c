package capture

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks/internal/environ"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// rules is config.yaml as it bears on one run.
type rules struct {
	store   store.Store
	off     bool
	exclude []string  // absolute
	oldest  time.Time // zero if any age is kept
	maxAge  time.Duration
	maxSize int64
}

// rules gives usable rules even with an error: a fault in the archive's own
// settings turns it off, and any other fault leaves it be.
func (c Capturer) rules() (rules, error) {
	config, err := c.Store.Config()
	r := rules{store: c.Store, off: config.ArchiveOff, maxAge: config.ArchiveMaxAge, maxSize: config.ArchiveMaxSize}
	if r.maxAge > 0 {
		r.oldest = c.Now().Add(-r.maxAge)
	}
	for _, dir := range config.ArchiveExclude {
		if rest, ok := strings.CutPrefix(dir, "~"); ok {
			home := cmp.Or(environ.Get(c.Env, "HOME"), environ.Get(c.Env, "USERPROFILE"))
			r.off = r.off || home == "" // we cannot tell what is excluded
			dir = filepath.Join(home, rest)
		}
		r.exclude = append(r.exclude, dir)
		if target, err := filepath.EvalSymlinks(dir); err == nil && target != dir {
			r.exclude = append(r.exclude, target)
		}
	}
	return r, err
}

func (r rules) allow(src archive.Source) bool {
	return !r.off && len(src.Files) > 0 && !modified(src).Before(r.oldest) && !archive.Forgotten(r.store, src.Session) && !r.excludes(src)
}

func (r rules) excludes(src archive.Source) bool {
	if len(r.exclude) == 0 {
		return false
	}
	cwd, _ := src.Origin()
	if cwd == "" {
		// A prompt can be on disk before any record names its folder.
		return slices.ContainsFunc(r.exclude, func(dir string) bool { return transcript.MayBeIn(cmp.Or(src.Path, src.Files[0].Path), dir) })
	}
	return r.excludesFolder(cwd)
}

func (r rules) excludesFolder(cwd string) bool {
	if len(r.exclude) == 0 || cwd == "" {
		return false
	}
	project := transcript.Project(cwd)
	return slices.ContainsFunc(r.exclude, func(dir string) bool { return within(runtime.GOOS, cwd, dir) || within(runtime.GOOS, project, dir) })
}

// modified returns the time of the last change to any of a session's files.
func modified(src archive.Source) (last time.Time) {
	for _, file := range src.Files {
		if t := file.Info.ModTime(); t.After(last) {
			last = t
		}
	}
	return last
}
