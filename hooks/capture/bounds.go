package capture

import (
	"errors"
	"runtime"
	"slices"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

// Bounds is what config.yaml keeps out of the archive, for those who pass it on.
type Bounds struct {
	Off     bool
	Expires bool // sessions leave it for their age, or for room

	rules rules
}

// Bounds fails if a fault in the settings may hide a bound.
func (c Capturer) Bounds() (Bounds, error) {
	r, err := c.rules()
	switch config, _ := c.Store.Config(); {
	case !r.off:
		err = nil
	case !config.ArchiveOff:
		err = errors.New("archive.exclude names a folder below ~, and HOME is not set")
	}
	return Bounds{r.off, r.maxAge > 0 || r.maxSize > 0, r}, err
}

// Excludes reports whether any of the folders is an excluded one, or lies in one.
func (b Bounds) Excludes(folders ...string) bool {
	return slices.ContainsFunc(folders, b.rules.excludesFolder)
}

// ExcludesSession is Excludes for where a session ran.
func (b Bounds) ExcludesSession(s archive.Session) bool {
	if s.Cwd == "" && s.Source != "" {
		return slices.ContainsFunc(b.rules.exclude, func(dir string) bool { return transcript.MayBeIn(s.Source, dir) })
	}
	return b.Excludes(s.Cwd, s.Project)
}

// ExcludesPartOf reports whether an excluded folder lies in a project.
func (b Bounds) ExcludesPartOf(project string) bool {
	return project != "" && slices.ContainsFunc(b.rules.exclude, func(dir string) bool {
		return within(runtime.GOOS, dir, project) || transcript.Project(dir) == project
	})
}
