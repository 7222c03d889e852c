//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/carryover/carryover/bench/speed/internal/synth"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/store"
)

const (
	importMode = "import"
	maxMemory  = 150
	// fact is said once in the whole history.
	fact = "We keep invoice totals in cents because floats drifted in the refund report."
)

// history returns a home with 1 GB in 500 sessions of five projects.
func (b *bench) history() (*home, error) {
	h := b.home("history")
	for i := range b.scaled(500) {
		id, project := fmt.Sprintf("%08x-0000-4000-8000-000000000000", i), [...]string{"shop", "site", "docs", "api", "app"}[i%5]
		size := [...]int{mb / 10, mb * 4 / 10, 3 * mb / 2, 6 * mb}[i%4]
		if err := input(fmt.Sprintf("%s/-%s/%s.jsonl", h.projects, project, id), b.work(id, b.path(project), size, uint64(i))); err != nil {
			return nil, err
		}
	}
	return h, errors.Join(
		input(h.projects+"/-shop/fac7.jsonl", madeUp("fac7", b.path("shop"), 1<<32, func(s *synth.Session) { s.Exchange(fact, "Understood.") })),
		input(h.transcript, madeUp(sessionID, b.path("shop"), 1<<33, func(*synth.Session) {})))
}

// indexed returns the history with its archive and index up to date.
func (b *bench) indexed() (*home, error) {
	h, err := b.history()
	if err == nil {
		err = h.prepare(b.binary, "watch", "--once")
	}
	return h, err
}

// importOnly is the first half of `watch --once`. No command stops there, so
// this program runs the same code as a process of its own.
func importOnly(ctx context.Context) error {
	c := capture.Capturer{Store: store.Store{Dir: os.Getenv("HOME") + "/.carryover"}, ClaudeDir: os.Getenv("CLAUDE_CONFIG_DIR"), Now: time.Now}
	if err := errors.Join(c.Store.Create(), capture.Accept(c.Store)); err != nil {
		return err
	}
	summary, err := c.Sweep(ctx, capture.Options{})
	if err == nil && (!summary.Complete || summary.Captured != summary.Found) {
		err = fmt.Errorf("the import is not complete: %+v", summary)
	}
	return err
}

func importing(b *bench, r *result) error {
	h, err := b.history()
	if err != nil {
		return err
	}
	bare, whole := h.program("import", b.self, importMode), h.program("import and index", b.binary, "watch", "--once")
	bare.before, whole.before = h.clear, h.clear
	var stored float64
	whole.check = func([]byte) (err error) {
		stored, err = bytesIn(h.store)
		return err
	}
	zstd := h.program("zstd", "zstd", "-q", "-r", "-c", h.projects)
	raw, err := bytesIn(h.projects)
	if err := errors.Join(err, b.race(r, 3, bare, zstd, whole)); err != nil {
		return err
	}
	r.ratio(3, bare, zstd)
	r.ratio(10, whole, zstd)
	r.atMost(40, 100*stored/raw, "% of the raw size, for archive and index")
	r.memory(maxMemory, bare)
	r.memory(maxMemory, whole)
	return nil
}

func bytesIn(dir string) (sum float64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			sum += float64(info.Size())
		}
		return err
	})
	return sum, err
}

func recalling(b *bench, r *result) error {
	h, err := b.indexed()
	if err != nil {
		return err
	}
	rare := h.program("rare words", b.binary, "recall", "--all", "invoice", "totals", "drifted")
	common := h.program("common words", b.binary, "recall", "--all", "test", "error", "file", "change")
	grep := h.program("grep -r", "grep", "-r", "invoice totals", h.projects)
	rare.check, common.check, grep.check = prints("cents"), prints("error"), prints("cents")
	if err := b.race(r, 20, rare, common, grep); err != nil {
		return err
	}
	// That is about 400 ms where grep takes 700.
	r.ratio(0.55, rare, grep)
	r.ratio(0.55, common, grep)
	r.memory(maxMemory, common)
	return nil
}

// firstCue asks two questions: one has an answer, and one is all common words.
func firstCue(b *bench, r *result) error {
	h, err := b.indexed()
	if err != nil {
		return err
	}
	first, seen := h.opening("first answer", "floats drifted"), h.opening("seen folder", "")
	first.before = func() error { return h.forget("") }
	if err := b.race(r, 100, first, seen); err != nil {
		return err
	}
	r.ratio(5, first, seen)
	return nil
}
