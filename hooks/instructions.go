package hooks

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/carryover/carryover/transcript/store"
)

// readUpwards returns the texts of the files that patterns name in a folder and
// in those above it.
func readUpwards(dir string, patterns ...string) (texts []string) {
	for ; ; dir = filepath.Dir(dir) {
		if texts = append(texts, readIn(dir, patterns...)...); dir == filepath.Dir(dir) {
			return texts
		}
	}
}

func readIn(dir string, patterns ...string) (texts []string) {
	const maxFiles, maxSize = 200, 1 << 20
	if !filepath.IsAbs(dir) {
		return nil
	}
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are ours
		for _, name := range names[:min(len(names), maxFiles)] {
			data, _ := store.ReadFile(filepath.Join(dir, name), maxSize) // what cannot be read is not loaded either
			texts = append(texts, string(data))
		}
	}
	return texts
}
