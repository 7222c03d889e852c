package install

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// StablePath returns the absolute path by which to run the running binary from
// now on. executable is where the system says it is, invoked is its first
// argument, and searchPath is PATH.
//
// A link to it on PATH comes first, since package managers keep the link and
// move the file with each version.
func StablePath(executable, invoked, searchPath string) (string, error) {
	if builtByGoRun(executable) {
		return "", problem{
			errors.New("this binary lies in Go's build cache, which will delete it"),
			"run `make install` or `go install ./cmd/carryover`, and use the installed carryover",
		}
	}
	running, err := os.Stat(executable)
	if err != nil {
		return "", err
	}
	var candidates []string
	for _, dir := range filepath.SplitList(searchPath) {
		if filepath.IsAbs(dir) {
			candidates = append(candidates, filepath.Join(dir, "carryover"), filepath.Join(dir, "carryover.exe"))
		}
	}
	if path, err := filepath.Abs(invoked); err == nil {
		candidates = append(candidates, path)
	}
	candidates = append(slices.DeleteFunc(candidates, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !os.SameFile(info, running)
	}), executable)
	unversioned := slices.IndexFunc(candidates, func(path string) bool { return Versioned(path) == "" })
	return candidates[max(unversioned, 0)], nil
}

// Versioned returns the folder above a binary that is named for a version, as
// those of mise, asdf, Homebrew and Nix are, or "". An upgrade deletes it.
func Versioned(binary string) string {
	numbered := regexp.MustCompile(`^.*?/((go|v)?\d+(\.\d+)+([-_+a-z][^/]*)?|nix/store/[^/]+)/`)
	return filepath.FromSlash(strings.TrimSuffix(numbered.FindString(filepath.ToSlash(binary)), "/"))
}

// builtByGoRun goes by the shape of the path, since GOCACHE and GOTMPDIR can be
// anywhere: go run links in a temporary folder, and later runs from its cache.
func builtByGoRun(path string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{2}/[0-9a-f]{64}-d)/[^/]+$`).MatchString(filepath.ToSlash(path))
}
