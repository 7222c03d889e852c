package install

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tidy removes the temporary copies of a file that a killed run left beside it,
// or among the backups. They can hold secrets. The folder is not ours, so a copy
// must name carryover or be the start of a state that we know the file in.
func (s Setup) tidy(c Change) {
	target, err := follow(c.Path)
	if err != nil {
		return
	}
	r, _ := readReceipt(s.Store, c.Path)
	for _, path := range temporaries(filepath.Dir(target)) {
		left, err := read(path)
		begins := func(state content) bool { return bytes.HasPrefix(state.Data, left.Data) }
		if err == nil && (left.mentionsUs() || slices.ContainsFunc([]content{c.before, c.after, r.Original}, begins)) {
			_ = os.Remove(path) // the next run tries again
		}
	}
	for _, path := range append(temporaries(s.Store.Path("backups")), temporaries(receiptDir(s.Store))...) {
		_ = os.Remove(path)
	}
}

// temporaries returns the files in dir that are named as store.Disk names its own.
func temporaries(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // no folder, no files
	for _, entry := range entries {
		if digits, ok := strings.CutPrefix(entry.Name(), ".tmp-"); ok && entry.Type().IsRegular() && strings.Trim(digits, "0123456789") == "" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
