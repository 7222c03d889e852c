package plan

import (
	"os"
	"path/filepath"
	"testing"
)

// A link stands in for the second spelling that macOS gives every folder.
func TestUnderKnowsAFolderByIdentity(t *testing.T) {
	base := t.TempDir()
	shop, alias := filepath.Join(base, "shop"), filepath.Join(base, "alias")
	if err := os.MkdirAll(filepath.Join(shop, "cart"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(shop, alias); err != nil {
		t.Skip(err)
	}
	for path, want := range map[string]string{
		alias:                                   shop,
		filepath.Join(alias, "cart", "gone.go"): filepath.Join(shop, "cart", "gone.go"),
		shop + "2":                              "",
		base:                                    "",
	} {
		if got, ok := Under(shop, path); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", path, got, ok, want)
		}
	}
}
