package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Site is all the files of one scope of a host, as seen from a working folder.
type Site struct {
	Host  transcript.Host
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

// hostSite is how one host lays out a Site.
type hostSite interface {
	hooksFile() string
	serversFile() string
	print(Options) []byte
	add(Options) (Plan, error)
	remove() (Plan, error)
}

func (s Site) layout() hostSite {
	switch s.Host {
	case transcript.Codex:
		return codexSite{s}
	case transcript.Gemini:
		return geminiSite{s}
	}
	return claudeSite{s}
}

// Add plans to install carryover, or to bring it up to date. An MCP server or a
// permission that is declined is taken away.
func (s Site) Add(o Options) (Plan, error) {
	if err := s.check(); err != nil {
		return Plan{}, err
	}
	return s.layout().add(o)
}

// Remove plans to undo Add.
func (s Site) Remove() (Plan, error) {
	if err := s.check(); err != nil {
		return Plan{}, err
	}
	return s.layout().remove()
}

// Print returns what Add puts in the file of the hooks, for pasting.
func (s Site) Print(o Options) []byte { return s.layout().print(o) }

// Settings returns the file of the hooks.
func (s Site) Settings() string { return s.layout().hooksFile() }

// Servers returns the file of the MCP servers and, if it is JSON, the keys that
// lead to them.
func (s Site) Servers() (path string, table []string) {
	return s.layout().serversFile(), claudeSite{s}.serverTable()
}

// HasHooks reports whether hooks of carryover's are registered at the site.
func (s Site) HasHooks() bool { return s.check() == nil && s.file(s.Settings()).hasHooks() }

// Apply is Setup.Apply for a change from a Plan.
func (s Site) Apply(c Change, now time.Time) (backup string, err error) {
	return Setup{Store: s.Store}.Apply(c, now)
}

// MarkAdded lets carryover read the host's sessions, and tells the hooks whether
// the MCP server is registered beside them.
func (s Site) MarkAdded(tools bool) error {
	return errors.Join(s.folder().Name(s.Store), s.markTools(tools))
}

// MarkRemoved undoes MarkAdded, once the changes from Remove are made. A host
// that still has hooks in another scope or project stays named.
func (s Site) MarkRemoved() error {
	if s.Host == transcript.ClaudeCode {
		var err error
		for _, path := range s.Scope.Files(s.Dir, s.WorkDir) {
			err = errors.Join(err, hooks.MarkTools(s.Store, path, false))
		}
		return err
	}
	user := s
	user.Scope = User
	if user.HasHooks() || slices.ContainsFunc(receipts(s.Store), func(r receipt) bool { return s.file(r.Path).hasHooks() }) {
		return nil
	}
	return errors.Join(s.folder().Unname(s.Store), s.markTools(false))
}

func (s Site) markTools(registered bool) error {
	if s.Host == transcript.ClaudeCode {
		return hooks.MarkTools(s.Store, s.Settings(), registered)
	}
	return hooks.MarkTools(s.Store, s.Host.String(), registered)
}

func (s Site) folder() transcript.Folder { return transcript.Folder{Host: s.Host, Dir: s.Dir} }

func (s Site) file(path string) hostFile {
	return hostFile{Setup{Settings: path, Binary: s.Binary, Store: s.Store}, s.Host}
}

// scopeDir returns the host's own folder, or the project's of that name.
func (s Site) scopeDir(name string) string {
	if s.Scope == Project {
		return filepath.Join(s.WorkDir, name)
	}
	return s.Dir
}

// block returns a new file with the hooks in it.
func (s Site) block(o Options) *settings.File {
	f, _ := settings.ParseFor(s.Host, "", nil) // no content is good content
	f.Sync(s.Binary, events(s.Host, o.Cues != nil && *o.Cues), nil)
	return f
}

func (s Site) check() error {
	switch {
	case s.Scope == Local && s.Host != transcript.ClaudeCode:
		return problem{fmt.Errorf("%s has no local settings", s.Host.Product()), "use --scope user or --scope project"}
	case !filepath.IsAbs(s.Dir):
		return problem{
			fmt.Errorf("the folder of %s, %q, is not an absolute path", s.Host.Product(), s.Dir),
			"set HOME, or " + s.Host.Variable() + " to an absolute path",
		}
	case !filepath.IsAbs(s.WorkDir):
		return errors.New("the working folder is not an absolute path")
	}
	return nil
}

// newPlan starts from the change that registers the hooks. foreign says that a
// server in the file servers has our name.
func newPlan(registered Change, o Options, foreign bool, servers string) Plan {
	p := Plan{Settings: []Change{registered}, NewHooks: !registered.Empty(), Tools: o.MCP && !foreign}
	if o.MCP && foreign {
		p.Remarks = []string{"In " + servers + " another MCP server is called carryover. It stays, and carryover's own tools are left out."}
	}
	return p
}

func withoutMCP(err error) error {
	return problem{err, "mend that file, or leave the tools out with --no-mcp"}
}
