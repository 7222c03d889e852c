package capture

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// within reports whether path is dir or lies below it, as a file system of goos
// sees it. Folders that exist are compared by identity, which sees through case,
// short names, links and mounts. For those that are gone, only spelling is left.
func within(goos, path, dir string) bool {
	if below(path, dir) {
		return true
	}
	want, dirErr := os.Stat(dir)
	_, pathErr := os.Stat(path)
	for at := path; dirErr == nil && at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return (dirErr != nil || pathErr != nil) && below(folded(goos, path), folded(goos, dir))
}

func below(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// folded makes equal the spellings that the usual file system of goos takes for one.
func folded(goos, path string) string {
	switch goos {
	case "darwin":
		return strings.ToUpper(norm.NFD.String(path))
	case "windows":
		return strings.ToUpper(strings.TrimPrefix(path, `\\?\`))
	}
	return path
}
