package main

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/carryover/carryover/hooks"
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

func (a *app) runHook(args []string) {
	// Reading makes much garbage around a few live megabytes, and a hook is short.
	debug.SetGCPercent(400)
	executable, _ := os.Executable() // without it there is no sweep, and no line on searching
	env := hooks.Env{Store: store.Store{Dir: a.storeDir}, ClaudeDir: a.claudeDir, Executable: executable, Environ: os.Environ(), Now: a.now}
	env.Exit = func() { os.Exit(exitOK) }
	hooks.Run(env, args, a.stdin, hookStdout{})
}

// hookStdout outlives a client that has stopped listening, which would
// otherwise end the process by a signal.
type hookStdout struct{}

func (hookStdout) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return os.Stdout.Write(p)
}
