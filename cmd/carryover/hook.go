package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/store"
)

// hookCmd is in the grammar for its help alone. main runs a hook before it
// builds the parser, which would take longer than the hook and could refuse it.
type hookCmd struct {
	Event string `arg:"" optional:"" help:"PreCompact, SubagentStop, SessionStart, Stop, SessionEnd or PostToolUse. By default, the payload's own."`
}

func isHook(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && (len(args) != 2 || args[1] != "--help" && args[1] != "-h")
}

// pipedPayload returns stdin if a JSON object comes down it. A client that drops
// a hook's arguments must not put the status screen into the model's context.
func pipedPayload(stdin *os.File) (io.Reader, bool) {
	const patience = 250 * time.Millisecond // a script may leave its pipe open, and send nothing
	if info, err := stdin.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return nil, false
	}
	r, isObject := bufio.NewReader(stdin), make(chan bool, 1)
	go func() {
		start, _ := r.Peek(len("\ufeff{")) // less is no payload
		isObject <- bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \r\n"), []byte("{"))
	}()
	select {
	case ok := <-isObject:
		return r, ok
	case <-time.After(patience):
		return nil, false
	}
}

func (a *app) runHook(args []string, stdin io.Reader) {
	growStack(false)
	// Reading makes much garbage around a few live megabytes, and a hook is short.
	debug.SetGCPercent(400)
	executable, _ := os.Executable() // without it there is no sweep, and no line on searching
	env := hooks.Env{Store: store.Store{Dir: a.storeDir}, ClaudeDir: a.claudeDir, Executable: executable, Environ: os.Environ(), Now: a.now}
	env.Exit = func() { os.Exit(exitOK) }
	hooks.Run(env, args, stdin, hookStdout{})
}

// growStack makes room for a hook while the stack is shallow. To grow a deep one,
// the runtime pages in the tables of every function on it, which is a twentieth
// of an idle hook's time. The frame is never touched.
//
//go:noinline
func growStack(use bool) {
	if use {
		var frame [24 << 10]byte
		keep(&frame)
	}
}

//go:noinline
func keep(*[24 << 10]byte) {}

// hookEnv is for the commands that do a hook's work.
func hookEnv(c capture.Capturer) hooks.Env {
	return hooks.Env{Store: c.Store, ClaudeDir: c.ClaudeDir, Executable: c.Executable, Environ: c.Env, Now: c.Now}
}

// hookStdout outlives a client that has stopped listening, which would
// otherwise end the process by a signal.
type hookStdout struct{}

func (hookStdout) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return os.Stdout.Write(p)
}
