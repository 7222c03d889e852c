package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript/store"
)

// Site is all the files of one scope of a host, as seen from a working folder.
type Site struct {
	Scope Scope
	Dir   string // the host's own folder
	// StateDir holds Claude Code's .claude.json: it is Dir if CLAUDE_CONFIG_DIR is
	// set, and else the home folder.
	StateDir string
	WorkDir  string
	Binary   string
	Store    store.Store
}

// Options are the parts of an install that can be chosen.
type Options struct {
	Cues   *bool // nil keeps the hook for cues if it is there
	MCP    bool  // the MCP server
	Allow  bool  // its tools, without approval
	Skills bool
}

// Plan is the changes to a Site. Some may be empty.
type Plan struct {
	Settings []Change // edits of the user's files, those with the hooks first
	Skills   []Change // whole files of carryover's
	// NewHooks says that the hooks themselves are missing or out of date.
	NewHooks bool
	// Tools says that the MCP server will be registered.
	Tools bool
	// Remarks are what the person should know before they agree.
	Remarks []string
}

// Add plans to install carryover, or to bring it up to date. An MCP server or a
// permission that is declined is taken away.
func (s Site) Add(o Options) (Plan, error) {
	if err := s.check(); err != nil {
		return Plan{}, err
	}
	return s.addClaude(o)
}

// Remove plans to undo Add.
func (s Site) Remove() (Plan, error) {
	if err := s.check(); err != nil {
		return Plan{}, err
	}
	return s.removeClaude()
}

// Print returns what Add puts in the file of the hooks, for pasting.
func (s Site) Print(o Options) []byte { return claudeBlock(s.Binary, o) }

// Settings returns the file of the hooks.
func (s Site) Settings() string { return s.claudeSetup().Settings }

// Apply is Setup.Apply for a change from a Plan.
func (s Site) Apply(c Change, now time.Time) (backup string, err error) {
	return Setup{Store: s.Store}.Apply(c, now)
}

// MarkTools tells the hooks whether the MCP server is registered beside them.
func (s Site) MarkTools(registered bool) error {
	return hooks.MarkTools(s.Store, s.Settings(), registered)
}

func (s Site) setup(file string) Setup {
	return Setup{Settings: file, Binary: s.Binary, Store: s.Store}
}

func (s Site) check() error {
	if !filepath.IsAbs(s.Dir) {
		return problem{fmt.Errorf("the folder of Claude Code, %q, is not an absolute path", s.Dir), "set HOME, or CLAUDE_CONFIG_DIR to an absolute path"}
	}
	if !filepath.IsAbs(s.WorkDir) {
		return errors.New("the working folder is not an absolute path")
	}
	return nil
}

// nameTaken is the remark on a server called carryover that is somebody else's.
func nameTaken(path string) string {
	return "In " + path + " another MCP server is called carryover. It stays, and carryover's own tools are left out."
}
