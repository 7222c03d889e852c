package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/carryover/carryover/install/doctor"
	"github.com/carryover/carryover/transcript/store"
)

type doctorCmd struct {
	JSON    bool   `help:"Report as JSON."`
	Managed string `placeholder:"DIR" help:"The folder of Claude Code's managed settings, if not the system's usual one."`
}

type doctorReport struct {
	Schema   int              `json:"schema"`
	OK       bool             `json:"ok"`
	Findings []doctor.Finding `json:"findings"`
}

func (c doctorCmd) Run(a *app) (err error) {
	m := doctor.Machine{
		Store: store.Store{Dir: a.storeDir}, Home: a.home, ClaudeDir: a.claudeDir, StateDir: a.stateDir(), ManagedDir: cmp.Or(c.Managed, doctor.ManagedDir()),
		Service: a.service().Installed(), Cues: a.cueWalkEnv(), Getenv: a.getenv, Now: a.now(),
	}
	if m.WorkDir, err = os.Getwd(); err != nil {
		return err
	}
	if m.Binary, err = os.Executable(); err != nil {
		return err
	}
	if path, err := exec.LookPath("claude"); err == nil {
		m.Client = path
	}
	findings := doctor.Run(context.Background(), m)
	ok := !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Fail })
	if c.JSON {
		err = printJSON(a.stdout, doctorReport{schema, ok, findings})
	} else {
		a.showFindings(findings)
	}
	if err == nil && !ok {
		return exitCode(exitFailure)
	}
	return err
}

func (a *app) showFindings(findings []doctor.Finding) {
	marks := map[doctor.Status]string{doctor.OK: a.out.Good("✓"), doctor.Warn: a.out.Warn("!"), doctor.Fail: a.out.Bad("✗")}
	for _, f := range findings {
		a.out.Wrapped(fmt.Sprintf("%s %-10s", marks[f.Status], f.Check), a.tilde(f.Message))
		if f.Fix != "" {
			a.out.Wrapped(strings.Repeat(" ", 12)+a.out.Faint("fix: "), a.out.Code(a.tilde(f.Fix)))
		}
	}
}
