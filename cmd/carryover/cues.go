package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/cues"
)

// cuesCmd keeps the flags, exit codes and line formats of MemHooks, so that
// scripts written for it work. That is why its errors look unlike our others.
type cuesCmd struct {
	Init     cuesInitCmd     `cmd:"" help:"Create the project's root MEMHOOKS.md."`
	Validate cuesValidateCmd `cmd:"" help:"Check MEMHOOKS.md files."`
	Explain  cuesExplainCmd  `cmd:"" help:"Show the cues that hold in a folder."`
	Note     cuesNoteCmd     `cmd:"" help:"Add a cue to the nearest file."`
	Remove   cuesRemoveCmd   `cmd:"" help:"Take a cue out of the nearest file."`
	Prune    cuesPruneCmd    `cmd:"" help:"Drop files that are gone from generated cues."`
	Event    cuesEventCmd    `cmd:"" help:"Record the files of a tool call, given as JSON on stdin."`
	Handoff  cuesHandoffCmd  `cmd:"" help:"Print bounded cues for another runtime, given JSON on stdin."`
}

// cueEnv reads the variables of MemHooks, for which empty is not unset.
func cueEnv() cues.Env {
	lookup := func(name string) *string {
		if value, ok := os.LookupEnv(name); ok {
			return &value
		}
		return nil
	}
	return cues.Env{Root: lookup("MEMHOOKS_ROOT"), AutoPaths: lookup("MEMHOOKS_AUTO_PATHS")}
}

// cueWalkEnv is cueEnv for a command that searches folders. It runs git, so
// it is not for hooks.
func (a *app) cueWalkEnv() cues.Env {
	env := cueEnv()
	git := exec.Command("git", "config", "--global", "--includes", "--path", "core.excludesFile")
	git.Dir = a.home // a broken checkout would make git fail
	if out, err := git.Output(); err == nil {
		env.GlobalIgnore = strings.TrimSpace(string(out))
	} else if config := a.folder("XDG_CONFIG_HOME", ".config"); config != "" {
		env.GlobalIgnore = filepath.Join(config, "git", "ignore")
	}
	return env
}

// cuePayload reads standard input, which a person at a terminal will not fill.
func (a *app) cuePayload() ([]byte, error) {
	const limit = 64 << 20
	if ui.IsTerminal(a.stdin) {
		return nil, fmt.Errorf("%w: this command reads JSON from standard input, which is a terminal", cues.ErrArgument)
	}
	payload, err := io.ReadAll(io.LimitReader(a.stdin, limit+1))
	if len(payload) > limit {
		return nil, fmt.Errorf("standard input is larger than the limit of %d MiB", limit>>20)
	}
	return []byte(strings.TrimPrefix(string(payload), "\uFEFF")), err
}

// cueFailure prints an error as MemHooks does, and returns its exit code.
func (a *app) cueFailure(err error) error {
	a.aside.Wrapped(a.aside.Bad("error:")+" ", cueLine(err.Error()))
	if errors.Is(err, cues.ErrArgument) {
		return exitCode(exitUsage)
	}
	return exitCode(exitFailure)
}

func printCueDiagnostic(p *ui.Printer, d cues.Diagnostic) {
	style := p.Warn
	if d.IsError() {
		style = p.Bad
	}
	p.Wrapped(style(fmt.Sprintf("%s[%s]:", d.Severity, d.Code))+" ", cueLine(d.Message))
	p.Linef("  %s %s:%d:%d", p.Faint("-->"), cueLine(d.Path), cmp.Or(d.Line, 1), cmp.Or(d.Column, 1))
	if d.Help != "" {
		p.Wrapped("  "+p.Faint("help:")+" ", d.Help)
	}
}

// cueLine makes text from the repository one line that cannot drive a terminal.
func cueLine(s string) string { return strings.ReplaceAll(redact.Plain(s), "\n", " ") }
