package notes

import (
	"os"
	"path/filepath"

	"github.com/carryover/carryover/transcript/links"
)

// Folder spells dir as a note's Path: with slashes, from the top of the
// checkout that cwd is in, so that worktrees and submodules agree. The top itself is empty.
// ok is false if dir lies outside. A relative dir starts at cwd.
func Folder(cwd, dir string) (folder string, ok bool) {
	if dir = filepath.FromSlash(dir); !filepath.IsAbs(dir) {
		dir = filepath.Join(cwd, dir)
	}
	rel, err := filepath.Rel(top(resolved(cwd)), resolved(dir))
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), true
}

func top(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, ".git")); err == nil && links.Superproject(at) == "" {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
