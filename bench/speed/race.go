//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	peakMode = "peak"
	patience = 5 * time.Minute // for one run
	// slowPeer is the time from which a peer is measured only once.
	slowPeer = 10 * time.Second
)

// program is one side of a comparison.
type program struct {
	timing
	home   *home
	args   []string
	stdin  string
	before func() error              // prepares each run, off the clock
	during func(*os.Process)         // is called once it has started
	check  func(stdout []byte) error // proves that the run did its work
	peer   bool

	wall, cpu []float64
}

// race runs programs in turns, so that a change in the machine's load falls on
// all alike. A first round warms the caches and measures memory.
func (b *bench) race(r *result, runs int, programs ...*program) error {
	programs = slices.DeleteFunc(programs, func(p *program) bool { return p == nil })
	for round := range 1 + b.scaled(runs) {
		for i := range programs {
			p := programs[(i+round)%len(programs)] // none always follows the same one
			if p.Error != "" || p.peer && len(p.wall) > 1 && p.wall[0] > milliseconds(slowPeer) {
				continue
			}
			if err := b.once(p, round == 0); err != nil && !p.peer {
				return fmt.Errorf("%s: %w", p.Name, err)
			} else if err != nil {
				p.Error = err.Error()
			}
		}
	}
	for _, p := range programs {
		if p.Error == "" {
			p.Runs, p.P50, p.P99, p.CPU = len(p.wall)-1, percentile(p.wall[1:], 50), percentile(p.wall[1:], 99), percentile(p.cpu[1:], 50)
		}
		r.Timings = append(r.Timings, &p.timing)
	}
	return nil
}

// percentile goes by nearest rank, so of under 100 runs the 99th is the slowest.
func percentile(values []float64, p float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(p/100*float64(len(values))))-1]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// once runs a program. Its streams are files, which need no goroutine of ours.
func (b *bench) once(p *program, forPeak bool) error {
	if p.before != nil {
		if err := p.before(); err != nil {
			return err
		}
	}
	args := p.args
	if forPeak {
		args = append([]string{b.self, peakMode, b.path("peak")}, args...)
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	cmd := p.home.command(ctx, args...)
	if err := os.WriteFile(b.path("stdin"), []byte(p.stdin), 0o600); err != nil {
		return err
	}
	var streams []*os.File
	for i, flags := range []int{os.O_RDONLY, os.O_WRONLY | os.O_TRUNC, os.O_WRONLY | os.O_TRUNC} {
		f, err := os.OpenFile(b.path([]string{"stdin", "stdout", "stderr"}[i]), flags|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer f.Close()
		streams = append(streams, f)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams[0], streams[1], streams[2]
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	if p.during != nil {
		p.during(cmd.Process)
	}
	err := cmd.Wait()
	p.wall = append(p.wall, milliseconds(time.Since(start)))
	if err != nil {
		said, _ := os.ReadFile(b.path("stderr"))
		return fmt.Errorf("%w: %.200q", err, said)
	}
	p.cpu = append(p.cpu, milliseconds(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()))
	if forPeak {
		peak, _ := os.ReadFile(b.path("peak"))
		if p.PeakMB, err = strconv.ParseFloat(string(peak), 64); err != nil {
			return err
		}
	}
	if p.check == nil {
		return nil
	}
	printed, err := os.ReadFile(b.path("stdout"))
	return errors.Join(err, p.check(printed))
}

// reportPeak runs args[1:], and writes its peak memory in MB to the file args[0].
// Linux starts a child's figure at its parent's, so the parent has to be this
// fresh process, and not the one that has made a gigabyte of transcripts.
func reportPeak(args []string) error {
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	peak := float64(usage.Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		peak *= 1024
	}
	return os.WriteFile(args[0], fmt.Append(nil, peak/mb), 0o600)
}
