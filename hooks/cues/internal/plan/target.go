package plan

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
)

// Target is a path with its place in a tree of MEMHOOKS.md files. All three
// paths are absolute and free of symlinks.
type Target struct {
	Path string // a file or a folder
	Dir  string // Path, or its parent if it is a file
	Root string
}

// Locate resolves path and finds its root. rootVariable is MEMHOOKS_ROOT, or
// nil if that is unset. An error is a cuefile.Diagnostic.
func Locate(path string, rootVariable *string) (Target, error) {
	if filepath.Base(path) == cuefile.Name {
		if err := cuefile.Refuse(filepath.Clean(path)); err != nil {
			return Target{}, err
		}
	}
	resolved, info, err := Real(path)
	if err != nil {
		return Target{}, cuefile.Finding(cuefile.Unresolvable, path, "cannot resolve the path: "+cuefile.Cause(err))
	}
	t := Target{Path: resolved, Dir: resolved}
	if !info.IsDir() {
		if err := cuefile.Refuse(resolved); err != nil {
			return Target{}, err
		}
		t.Dir = filepath.Dir(resolved)
	}
	t.Root, err = findRoot(t.Dir, rootVariable)
	return t, err
}

// Real makes a path absolute and follows its symlinks. As for the system, a
// .. after a symlink leads to the parent of the link's target.
func Real(path string) (string, os.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, err
	}
	if !filepath.IsAbs(path) {
		cwd, err := os.Getwd()
		if err != nil {
			return "", nil, err
		}
		path = From(cwd, path)
	}
	path, err = filepath.EvalSymlinks(path)
	return path, info, err
}

// From returns path as seen from dir. Unlike filepath.Join, it leaves a .. for
// Real to follow.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// Under returns path spelt as lying in dir, if it does. Both are real paths,
// but one folder can have several: on macOS in any case, and anywhere by a mount.
func Under(dir, path string) (_ string, ok bool) {
	if Within(dir, path) {
		return path, true
	}
	want, err := os.Stat(dir)
	if err != nil {
		return "", false
	}
	for _, at := range Ancestors(path) {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, want) {
			return filepath.Join(dir, path[len(at):]), true
		}
	}
	return "", false
}

// FolderUnder resolves path, if it is a folder in root, and spells it so.
func FolderUnder(root, path string) (dir string, ok bool) {
	dir, info, err := Real(path)
	if err != nil || !info.IsDir() {
		return "", false
	}
	return Under(root, dir)
}

func findRoot(dir string, rootVariable *string) (string, error) {
	if rootVariable != nil {
		root, info, err := Real(*rootVariable)
		switch {
		case *rootVariable == "":
			return "", cuefile.Finding(cuefile.Unresolvable, dir, "MEMHOOKS_ROOT is set but empty; unset it, or name a folder")
		case err != nil:
			return "", cuefile.Finding(cuefile.Unresolvable, *rootVariable, "cannot resolve MEMHOOKS_ROOT: "+cuefile.Cause(err))
		case !info.IsDir():
			return "", cuefile.Finding(cuefile.Unresolvable, *rootVariable, "MEMHOOKS_ROOT is not a folder")
		}
		for _, at := range Ancestors(dir) { // which give the root as dir spells it
			if same, err := os.Stat(at); at == root || err == nil && os.SameFile(same, info) {
				return at, nil
			}
		}
	}
	if checkout := Checkout(dir); checkout != "" {
		return checkout, nil
	}
	for _, at := range slices.Backward(Ancestors(dir)) {
		if cuefile.Exists(filepath.Join(at, cuefile.Name)) {
			return at, nil
		}
	}
	return dir, nil
}

// Checkout returns the nearest folder at or above path that has a .git, or "".
func Checkout(path string) string {
	for _, at := range Ancestors(path) {
		if cuefile.Exists(filepath.Join(at, ".git")) {
			return at
		}
	}
	return ""
}

// Ancestors lists dir and the folders above it, nearest first.
func Ancestors(dir string) []string {
	list := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		list = append(list, dir)
	}
	return list
}

// Chain lists every MEMHOOKS.md from the root down to the target. One that
// cannot be looked at is listed too, so that reading it reports why.
func (t Target) Chain() []string {
	var chain []string
	for _, dir := range Ancestors(t.Dir) {
		path := filepath.Join(dir, cuefile.Name)
		if _, err := os.Lstat(path); !os.IsNotExist(err) {
			chain = append(chain, path)
		}
		if dir == t.Root {
			break
		}
	}
	slices.Reverse(chain)
	return chain
}
