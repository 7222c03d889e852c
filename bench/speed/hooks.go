//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"

	"github.com/carryover/carryover/bench/speed/internal/synth"
)

// leastHook returns a shell script that only saves the same payload.
func (p *program) leastHook() *program {
	shell := p.home.program("sh: cat, mv", "sh", "-c", "cat > ../t && mv ../t ../u")
	shell.stdin = p.stdin
	return shell
}

// raceIdle holds a hook against the least that any hook could do.
func (b *bench) raceIdle(r *result, ours *program) error {
	empty, err := b.empty()
	if err != nil {
		return err
	}
	shell := ours.leastHook()
	if err := b.race(r, 1000, ours, shell, empty); err != nil {
		return err
	}
	r.ratio(1.25, ours, shell)
	r.ratio(3, ours, empty)
	return nil
}

// idleStop has a new exchange before each Stop, as there is in use.
func idleStop(b *bench, r *result) error {
	h := b.home("stop")
	if err := errors.Join(os.RemoveAll(h.dir), input(h.transcript, func(io.Writer) error { return nil })); err != nil {
		return err
	}
	f, err := os.OpenFile(h.transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	const reply = "It adds up the lines of the cart, in cents."
	s, ours := synth.New(f, sessionID, b.path("shop"), 2), h.hook("carryover", payload{Event: "Stop", Reply: reply}, "")
	ours.before = func() error {
		s.Exchange("What does total.go do?", reply)
		return s.Flush()
	}
	return b.raceIdle(r, ours)
}

// opening returns the PostToolUse for a file in the folder that has cues.
func (h *home) opening(name, wanted string) *program {
	p := payload{Event: "PostToolUse", Tool: "Read"}
	p.Input.File = h.path("shop/cart/total.go")
	return h.hook(name, p, wanted)
}

func idleCue(b *bench, r *result) error {
	h, err := b.sized(4)
	if err != nil {
		return err
	}
	return b.raceIdle(r, h.opening("carryover", ""))
}

func sessionEnd(b *bench, r *result) error {
	h, err := b.sized(500)
	if err != nil {
		return err
	}
	ours := h.hook("carryover", payload{Event: "SessionEnd"}, "")
	ours.before = h.clear
	if err := b.race(r, 10, ours); err != nil {
		return err
	}
	r.atMost(1, ours.P99/1000, " s for the slowest run")
	// This is the sweep that the hook would have started.
	if err := h.prepare(b.binary, "sweep"); err != nil {
		return err
	}
	return h.restores()
}

// restores fails unless the archive gives the session back byte for byte.
func (h *home) restores() error {
	f, err := os.Open(h.transcript)
	if err != nil {
		return err
	}
	defer f.Close()
	source, restored := sha256.New(), sha256.New()
	restore := h.command(h.ctx, h.binary, "restore", sessionID, "--to", "-")
	restore.Stdout = restored
	_, err = io.Copy(source, f)
	if err = errors.Join(err, restore.Run()); err == nil && !bytes.Equal(source.Sum(nil), restored.Sum(nil)) {
		err = errors.New("after a sweep, the archive differs from the transcript")
	}
	return err
}
