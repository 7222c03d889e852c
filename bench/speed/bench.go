//go:build unix

package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/carryover/carryover/bench/speed/internal/synth"
)

const mb = 1_000_000

// bench is the scratch folder of one run, and the inputs that rows share.
type bench struct {
	options
	ctx  context.Context
	self string
	root string
	real *synth.Real
}

func newBench(ctx context.Context, o options) (b *bench, err error) {
	b = &bench{options: o, ctx: ctx}
	if b.self, err = os.Executable(); err != nil {
		return nil, err
	}
	if b.binary, err = filepath.Abs(o.binary); err != nil {
		return nil, err
	}
	if _, err := os.Stat(b.binary); err != nil {
		return nil, fmt.Errorf("%w; `make bench` builds it", err)
	}
	if o.from != "" {
		if b.real, err = synth.Find(o.from); err != nil {
			return nil, err
		}
	}
	if o.dir == "" {
		b.root, err = os.MkdirTemp("", "carryover-speed-")
	} else {
		kind := sha256.Sum256(fmt.Append(nil, o.from, o.scale))
		b.root = filepath.Join(o.dir, fmt.Sprintf("inputs-%x", kind[:4]))
	}
	if err == nil {
		b.root, err = filepath.Abs(b.root)
	}
	if err != nil {
		return nil, err
	}
	if err := b.makeProject(); err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func (b *bench) close() error {
	if b.dir != "" {
		return nil
	}
	return os.RemoveAll(b.root)
}

func (b *bench) path(name string) string { return filepath.Join(b.root, name) }

func (b *bench) scaled(n int) int { return max(1, int(float64(n)*b.scale)) }

// makeProject makes the repository that the sessions work in. A digest asks git
// about it, as it would in use.
func (b *bench) makeProject() error {
	cues := "---\nschema: memhooks/v2\nrecall_queries:\n  - Why are invoice totals kept in cents?\n  - Which errors come back when the test config is changed?\n---\n"
	if err := errors.Join(os.MkdirAll(b.path("shop/cart"), 0o700), os.WriteFile(b.path("shop/cart/MEMHOOKS.md"), []byte(cues), 0o600)); err != nil {
		return err
	}
	return b.home("setup").prepare("git", "init", "-q")
}

// empty returns the control that is an empty Go program.
func (b *bench) empty() (*program, error) {
	if err := os.WriteFile(b.path("empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return nil, err
	}
	build := exec.CommandContext(b.ctx, "go", "build", "-trimpath", "-ldflags", "-s -w", "-o", b.path("empty"), b.path("empty.go"))
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w: %s", err, out)
	}
	return b.home("setup").program("empty Go", b.path("empty")), nil
}

// input writes a file, unless an earlier row or run has.
func input(path string, write func(io.Writer) error) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	// Synced, so that the disk is at rest again when the clock starts.
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// work writes a transcript of the usual mix, or of the real ones.
func (b *bench) work(id, cwd string, size int, seed uint64) func(io.Writer) error {
	if b.real != nil {
		return func(w io.Writer) error { return b.real.Write(w, int64(size)) }
	}
	return madeUp(id, cwd, seed, func(s *synth.Session) { s.Work(int64(size)) })
}

func madeUp(id, cwd string, seed uint64, write func(*synth.Session)) func(io.Writer) error {
	return func(w io.Writer) error {
		s := synth.New(w, id, cwd, seed)
		s.Exchange("Never touch the migrations folder without asking me first.", "Understood.")
		write(s)
		return s.Flush()
	}
}
