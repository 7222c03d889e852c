// Carryover puts back what Claude Code's summary drops when it compacts a
// conversation. Run `carryover --help` for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/transcript/store"
)

const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	a := newApp()
	if isHook(args) {
		a.runHook(args[1:], a.stdin)
		return exitOK
	}
	if len(args) == 0 {
		if payload, ok := pipedPayload(a.stdin); ok {
			a.runHook(nil, payload)
			return exitOK
		}
	}
	a.out, a.aside = ui.New(os.Stdout, a.getenv), ui.New(os.Stderr, a.getenv)
	return report(a.aside, a.dispatch(args))
}

// exitCode is the error of a command that has said all it has to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// hinted is an error with a way out. Any error with a Hint method, in any
// package, gets a hint line.
type hinted struct {
	error
	hint string
}

func (h hinted) Hint() string  { return h.hint }
func (h hinted) Unwrap() error { return h.error }

// usageError is a command line that makes no sense.
type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

// report prints a command's error and chooses the exit code.
func report(stderr *ui.Printer, err error) int {
	if err == nil {
		return exitOK
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	stderr.Error(shown(err.Error()), hintOf(err))
	if _, ok := errors.AsType[usageError](err); ok {
		return exitUsage
	}
	return exitFailure
}

func hintOf(err error) string {
	var h interface{ Hint() string }
	switch {
	case errors.As(err, &h):
		return h.Hint()
	case errors.Is(err, store.ErrNewer):
		return "upgrade carryover; nothing was changed"
	}
	return ""
}

// untilSignal returns a context that the first signal ends. A second one kills.
func untilSignal() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
