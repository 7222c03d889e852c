//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/carryover/carryover/bench/speed/internal/synth"
)

const (
	// slack is what "no slower" and "linear" allow for noise.
	slack = 1.1
	// partial is how a digest says that it ran out of time.
	partial = "For want of time"
)

// digest returns the SessionStart after a compaction, which must read the whole
// transcript. Before each run, the store forgets the last compaction and stale.
func (h *home) digest(name string, stale ...string) *program {
	p := h.hook(name, payload{Event: "SessionStart", Source: "compact"}, "additionalContext")
	p.before = func() error { return errors.Join(h.forget(append(stale, "compacting")...), h.summarise()) }
	check := p.check
	p.check = func(stdout []byte) error {
		if bytes.Contains(stdout, []byte(partial)) {
			return errors.New("it met its deadline, and read only a part")
		}
		return check(stdout)
	}
	return p
}

func (h *home) cold(name string) *program { return h.digest(name, "ledgers") }

func (h *home) wc() *program { return h.program("wc -l", "wc", "-l", h.transcript) }

// rival returns the peer on the same compaction, or nil if there is none.
func (h *home) rival() *program {
	if h.peer == "" {
		return nil
	}
	p := h.program("peer", "sh", "-c", h.peer)
	p.stdin, p.peer = h.cold("").stdin, true
	p.before = func() error { return h.forget("ledgers", "compacting") } // it may be another carryover
	p.check = func(stdout []byte) error {
		if len(stdout) == 0 {
			return errors.New("printed nothing")
		}
		return nil
	}
	return p
}

func coldSmall(b *bench, r *result) error {
	h, err1 := b.sized(4)
	empty, err2 := b.empty()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	ours := h.cold("carryover")
	if err := b.race(r, 100, ours, empty, h.rival()); err != nil {
		return err
	}
	r.ratio(25, ours, empty)
	return nil
}

func coldLarge(b *bench, r *result) error {
	h, err := b.sized(100)
	if err != nil {
		return err
	}
	ours, wc := h.cold("carryover"), h.wc()
	if err := b.race(r, 20, ours, wc, h.rival()); err != nil {
		return err
	}
	r.ratio(15, ours, wc)
	r.memory(64, ours)
	return nil
}

func coldHuge(b *bench, r *result) error {
	large, err1 := b.sized(100)
	huge, err2 := b.sized(1000)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	ours, tenth := huge.cold("1 GB"), large.cold("100 MB")
	cut := 0
	ours.check = func(stdout []byte) error {
		cut += bytes.Count(stdout, []byte(partial))
		return prints("additionalContext")(stdout)
	}
	if err := b.race(r, 3, ours, tenth, huge.wc(), huge.rival()); err != nil {
		return err
	}
	if r.atMost(0, float64(cut), " runs stopped at the deadline"); cut == 0 { // else their times prove nothing
		r.ratio(10*slack, ours, tenth)
	}
	r.memory(64, ours)
	return nil
}

// pastDeadline stands in for a slow disk or a far larger file: it stops the hook
// for the 5 s that it allows itself for reading.
func pastDeadline(b *bench, r *result) error {
	h, err := b.sized(1000)
	if err != nil {
		return err
	}
	ours := h.cold("carryover")
	ours.check = prints(partial)
	ours.during = func(p *os.Process) {
		time.Sleep(200 * time.Millisecond)
		_ = syscall.Kill(-p.Pid, syscall.SIGSTOP) // if it has ended, the check fails
		time.Sleep(5 * time.Second)
		_ = syscall.Kill(-p.Pid, syscall.SIGCONT)
	}
	if err := b.race(r, 1, ours); err != nil {
		return err
	}
	r.atMost(10, ours.P50/1000, " s to a digest of the newest part that says so")
	return nil
}

func warm(b *bench, r *result) error {
	large, err1 := b.sized(100)
	huge, err2 := b.sized(1000)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	ours, more, wc := large.digest("100 MB"), huge.digest("1 GB"), large.wc()
	for _, h := range []*home{large, huge} { // a first compaction leaves the ledger
		first := h.digest("")
		first.check = nil // if it runs out of time, the next run reads the rest
		if err := errors.Join(b.once(first, false), b.once(first, false)); err != nil {
			return err
		}
	}
	if err := b.race(r, 100, ours, more, wc); err != nil {
		return err
	}
	r.ratio(1.2, ours, wc)
	r.ratio(slack, more, ours)
	return nil
}

func longLine(b *bench, r *result) error {
	size := b.scaled(50 * mb)
	h, err := b.homeWith("line", madeUp(sessionID, b.path("shop"), 1, func(s *synth.Session) { s.Paste(size) }))
	if err != nil {
		return err
	}
	ours := h.cold("carryover")
	if err := b.race(r, 5, ours, h.rival()); err != nil {
		return err
	}
	r.atMost(1, ours.P99/1000, " s for the slowest run")
	r.atMost(3, ours.PeakMB*mb/float64(size), "× the line in memory")
	return nil
}

func failures(b *bench, r *result) error {
	failing := func(n int) (*home, error) {
		return b.homeWith(fmt.Sprint(n, "failures"), madeUp(sessionID, b.path("shop"), 1, func(s *synth.Session) { s.Failures(b.scaled(n)) }))
	}
	many, err1 := failing(20_000)
	few, err2 := failing(2000)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	ours, tenth := many.cold("20,000"), few.cold("2,000")
	if err := b.race(r, 5, ours, tenth, many.rival()); err != nil {
		return err
	}
	r.ratio(10*slack, ours, tenth)
	return nil
}
