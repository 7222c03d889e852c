package capture

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWithinGoesByTheFileSystem(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct {
		goos, path, dir string
		want            bool
	}{
		{"darwin", "clients/acme", "Clients", true},
		{"darwin", "Cafe\u0301/menu", "caf\u00e9", true},
		{"darwin", "clients2", "Clients", false},
		{"windows", "CLIENTS", "clients", true},
		{"linux", "other", "clients", false},
	} {
		if got := within(c.goos, filepath.Join(root, c.path), filepath.Join(root, c.dir)); got != c.want {
			t.Errorf("%+v", c)
		}
	}
	if folded("linux", "/A") == folded("linux", "/a") {
		t.Error("case is folded on Linux")
	}
	if os.Symlink(t.TempDir(), filepath.Join(root, "link")) == nil {
		target, _ := os.Readlink(filepath.Join(root, "link"))
		if !within("linux", filepath.Join(root, "link", "gone"), target) {
			t.Error("another name of the folder is not within it")
		}
	}
}
