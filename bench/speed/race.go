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
	// patience ends a run. A peer that takes a tenth of it is run only once.
	patience = 5 * time.Minute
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
			if p.Error != "" || p.peer && len(p.wall) > 1 && p.wall[0] > milliseconds(patience/10) {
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
	written := os.WriteFile(b.path("stdin"), []byte(p.stdin), 0o600)
	stdin, err1 := os.Open(b.path("stdin"))
	defer stdin.Close()
	stdout, err2 := os.Create(b.path("stdout"))
	defer stdout.Close()
	stderr, err3 := os.Create(b.path("stderr"))
	defer stderr.Close()
	if err := errors.Join(written, err1, err2, err3); err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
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
		said, _ := os.ReadFile(stderr.Name())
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
	printed, err := os.ReadFile(stdout.Name())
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
