package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// app is what every command gets from the world around it.
type app struct {
	stdin     *os.File
	stdout    io.Writer
	stderr    io.Writer
	out       *ui.Printer // stdout, for people
	aside     *ui.Printer // stderr, for people
	now       func() time.Time
	getenv    func(string) string
	home      string // empty if unknown
	claudeDir string // $CLAUDE_CONFIG_DIR or ~/.claude
	storeDir  string // not checked; use store
}

func newApp() *app {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: time.Now, getenv: os.Getenv}
	a.home, _ = os.UserHomeDir() // store reports it where it matters
	a.claudeDir = transcript.ClaudeCode.Dir(a.home, a.getenv)
	a.storeDir = a.folder("CARRYOVER_HOME", ".carryover")
	return a
}

func (a *app) folder(variable, name string) string {
	if dir := a.getenv(variable); dir != "" || a.home == "" {
		return dir
	}
	return filepath.Join(a.home, name)
}

// store returns the store, which need not exist yet, or says why this release
// cannot use it.
func (a *app) store() (store.Store, error) {
	s := store.Store{Dir: a.storeDir}
	switch {
	case s.Dir == "":
		return s, hinted{errors.New("no home folder to keep the store in"), "set HOME, or CARRYOVER_HOME to an absolute path"}
	case !filepath.IsAbs(s.Dir):
		return s, hinted{fmt.Errorf("CARRYOVER_HOME is %q, which is not absolute", s.Dir), "hooks run in many folders, so give the whole path"}
	}
	return s, s.Check()
}

// stableBinary returns the path by which settings and services run this binary.
func (a *app) stableBinary() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	return install.StablePath(executable, os.Args[0], a.getenv("PATH"))
}
