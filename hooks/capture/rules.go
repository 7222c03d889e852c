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
		dir = ExcludedFolder(dir, func(name string) string { return environ.Get(c.Env, name) })
		r.off = r.off || dir == "" // we cannot tell what is excluded
		r.exclude = append(r.exclude, dir)
		if target, err := filepath.EvalSymlinks(dir); err == nil && target != dir {
			r.exclude = append(r.exclude, target)
		}
	}
	return r, err
}

// ExcludedFolder returns the folder that an entry of archive.exclude names, or ""
// if that depends on a home folder that is unknown.
func ExcludedFolder(entry string, getenv func(string) string) string {
	rest, ok := strings.CutPrefix(entry, "~")
	if !ok {
		return entry
	}
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	if home == "" {
		return ""
	}
	return filepath.Join(home, rest)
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
