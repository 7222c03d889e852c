//go:build unix

// Speed times whole carryover processes against controls, and says of each
// target whether it is met. docs/benchmarks.md gives the method.
//
//	make bench
//	make bench ROWS='cold|warm' FROM=DIR PEER='COMMAND'
//
// Everything runs in a scratch home with a cleared environment. It exits 1 if a
// row cannot be measured, and 0 whether or not the targets are met.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"syscall"
)

type options struct {
	binary, rows, from, peer, dir string
	scale                         float64
	json                          bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := dispatch(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	switch {
	case len(args) > 1 && args[0] == peakMode:
		return reportPeak(args[1:])
	case len(args) == 1 && args[0] == importMode:
		return importOnly(ctx)
	}
	var o options
	flags := flag.NewFlagSet("speed", flag.ExitOnError)
	flags.StringVar(&o.binary, "binary", ".bin/carryover", "the carryover to measure")
	flags.StringVar(&o.rows, "rows", "", "a regular expression for the names of the rows to run")
	flags.StringVar(&o.from, "from", "", "a folder of real transcripts to use in place of made-up ones")
	flags.StringVar(&o.peer, "peer", "", "another tool's SessionStart hook, as a shell command")
	flags.StringVar(&o.dir, "dir", "", "a folder in which to keep the inputs for the next run")
	flags.Float64Var(&o.scale, "scale", 1, "a factor for sizes and numbers of runs; the targets are for 1")
	flags.BoolVar(&o.json, "json", false, "report as JSON")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() > 0 || o.scale <= 0 {
		return errors.New("it takes only flags, and a -scale above 0; see -h")
	}
	return run(ctx, o, os.Stdout)
}

func run(ctx context.Context, o options, out io.Writer) (err error) {
	chosen, err := choose(o.rows)
	if err != nil {
		return err
	}
	b, err := newBench(ctx, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	all := report{Schema: 1, Machine: fmt.Sprintf("%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version()), Scale: o.scale}
	for _, r := range chosen {
		result := result{Name: r.name, Work: r.work}
		if failure := r.measure(b, &result); failure != nil {
			result.Error, err = failure.Error(), errors.New("not every row could be measured")
		}
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if all.Rows = append(all.Rows, result); !o.json {
			result.print(out)
		}
	}
	if o.json {
		return errors.Join(err, json.NewEncoder(out).Encode(all))
	}
	all.printSummary(out)
	return err
}

func choose(pattern string) ([]row, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("-rows: %w", err)
	}
	var names []string
	chosen := slices.DeleteFunc(rows(), func(r row) bool {
		names = append(names, r.name)
		return !re.MatchString(r.name)
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-rows %q matches none of %v", pattern, names)
	}
	return chosen, nil
}

// row is one piece of work, with its controls and targets.
type row struct {
	name, work string
	measure    func(*bench, *result) error
}

func rows() []row {
	return []row{
		{"cold-4mb", "Digest of 4 MB, no ledger yet", coldSmall},
		{"cold-100mb", "Digest of 100 MB, no ledger yet", coldLarge},
		{"cold-1gb", "Digest of 1 GB, no ledger yet", coldHuge},
		{"deadline", "The same, held up past its deadline", pastDeadline},
		{"warm", "Digest of 100 MB and of 1 GB, with a current ledger", warm},
		{"long-line", "Digest of one 50 MB user line", longLine},
		{"failures", "Digest of 20,000 failed commands", failures},
		{"idle-stop", "Stop with nothing owed", idleStop},
		{"idle-cue", "PostToolUse in a folder that was seen already", idleCue},
		{"idle-call", "Hooks of a call that none of 300 notes is about", idleCall},
		{"many-notes", "Each hook with 5,000 notes, and with 300", manyNotes},
		{"session-end", "SessionEnd with 500 MB unarchived", sessionEnd},
		{"import", "Import of 1 GB of history, without and with indexing", importing},
		{"recall", "Recall over 1 GB of history", recalling},
		{"first-cue", "A folder's first answer, from 1 GB of history", firstCue},
		{"watcher", "An idle watcher over 10,000 transcripts", idleWatcher},
	}
}
