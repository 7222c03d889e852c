package transcript

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// Project returns the folder that names the project of a working folder: the
// main checkout of its git repository, so that worktrees are one project, or
// else the folder itself. It runs no program, and dir need not exist.
func Project(dir string) string {
	if dir == "" {
		return ""
	}
	dir = filepath.Clean(dir)
	if !filepath.IsAbs(dir) {
		return dir // recorded on another system
	}
	// Claude Code's own worktrees are usually gone by the time we are asked.
	dir, _, _ = strings.Cut(dir, filepath.FromSlash(claudeWorktrees))
	dir, err := resolve(dir)
	if err != nil {
		return dir
	}
	for at := dir; ; at = filepath.Dir(at) {
		if info, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			if info.IsDir() {
				return at
			}
			return mainCheckout(at)
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// resolve follows the links in the part of dir that still exists.
func resolve(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		return resolved, nil
	}
	if parent := filepath.Dir(dir); parent != dir {
		if resolved, err = resolve(parent); err == nil {
			return filepath.Join(resolved, filepath.Base(dir)), nil
		}
	}
	return dir, err
}

// mainCheckout follows a linked worktree's .git file. A submodule has such a
// file too, but no commondir, and is a project of its own.
func mainCheckout(worktree string) string {
	follow := func(dir, file, prefix string) (string, bool) {
		data, err := store.ReadFile(filepath.Join(dir, file), 1<<16)
		target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return filepath.Clean(target), err == nil
	}
	gitDir, ok := follow(worktree, ".git", "gitdir:")
	if !ok {
		return worktree
	}
	common, ok := follow(gitDir, "commondir", "")
	if !ok {
		return worktree
	}
	// Anyone can write a .git file, so the repository must name this worktree
	// in return: a downloaded folder cannot join another project's history.
	back, ok := follow(gitDir, "gitdir", "")
	back, _ = resolve(filepath.Dir(back))
	if !ok || back != worktree || filepath.Dir(filepath.Dir(gitDir)) != common {
		return worktree
	}
	if filepath.Base(common) == ".git" {
		common = filepath.Dir(common)
	}
	common, _ = resolve(common)
	return common
}
