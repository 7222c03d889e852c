package links

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Top returns the outermost repository that vouches for a project, or the project.
func Top(project string) string {
	paths := lineage(project)
	return paths[len(paths)-1]
}

// lineage returns a project, the repository that vouches for it, and so on.
func lineage(project string) []string {
	paths := []string{project}
	for at := voucher(project); at != "" && !slices.Contains(paths, at); at = voucher(at) {
		paths = append(paths, at)
	}
	return paths
}

// voucher goes by what encloses a folder, and never by what the folder says of itself.
func voucher(project string) string {
	if !filepath.IsAbs(project) {
		return ""
	}
	if _, err := os.Lstat(filepath.Join(project, ".git")); err == nil {
		return transcript.Project(Superproject(project))
	}
	// The worktrees of a submodule, and those around a .bare, are named after a git folder.
	if _, err := os.Lstat(filepath.Join(project, "HEAD")); err != nil {
		return ""
	}
	checkout := enclosing(project)
	if rel, err := filepath.Rel(gitDir(checkout), project); checkout == "" || err != nil || !filepath.IsLocal(rel) {
		return ""
	}
	return transcript.Project(checkout)
}

// Superproject returns the checkout that lists a checkout as its submodule, or nothing.
func Superproject(checkout string) string {
	above := enclosing(checkout)
	if above == "" {
		return ""
	}
	for _, v := range readConfig(filepath.Join(above, ".gitmodules")) {
		if v.section == "submodule" && v.name == "path" && filepath.Join(above, filepath.FromSlash(v.value)) == checkout {
			return above
		}
	}
	return ""
}

// enclosing returns the nearest checkout above a folder, or nothing.
func enclosing(dir string) string {
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// gitDir returns the folder with a project's config. A bare repository is its own.
func gitDir(project string) string {
	dir := filepath.Join(project, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return project
	}
	if info.IsDir() {
		return dir
	}
	dir = follow(project, ".git")
	if common := follow(dir, "commondir"); common != "" {
		return common
	}
	return dir
}

// follow returns the path that one of git's files holds, or nothing.
func follow(dir, file string) string {
	data, err := store.ReadFile(filepath.Join(dir, file), 1<<16)
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return filepath.Clean(target)
}
