//go:build linux

package faults

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/carryover/carryover/testdata/sandbox"
)

var (
	binary = flag.String("binary", "", "a carryover to test in place of a new build")
	seed   = flag.Uint64("seed", 1, "the seed for the moments of kills")
)

func TestMain(m *testing.M) {
	flag.Parse()
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	if *binary != "" {
		return m.Run(), nil
	}
	dir, err := os.MkdirTemp("", "carryover-faults-")
	if err != nil {
		return 1, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if *binary, err = sandbox.Build(dir); err != nil {
		return 1, err
	}
	if err := os.Chmod(dir, 0o755); err != nil { // another user runs it too
		return 1, err
	}
	return m.Run(), nil
}

// touchSources shows the product's files to `go test`, which would otherwise
// reuse a cached pass after they have changed.
var touchSources = sync.OnceFunc(func() {
	for _, top := range []string{"cmd", "hooks", "digest", "transcript", "install", "go.mod"} {
		_ = filepath.WalkDir(filepath.Join("..", "..", top), func(path string, _ fs.DirEntry, _ error) error {
			if !strings.HasSuffix(path, "_test.go") {
				_, _ = os.Stat(path)
			}
			return nil
		})
	}
})
