package install

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/install/internal/codexconfig"
	"github.com/carryover/carryover/install/internal/settings"
)

// codexSite is hooks.json, and config.toml beside it for the MCP server. The
// user's approval of the hooks is in config.toml too, and only Codex writes it.
type codexSite struct{ Site }

func (s codexSite) hooksFile() string { return filepath.Join(s.scopeDir(".codex"), "hooks.json") }

func (s codexSite) serversFile() string { return filepath.Join(s.scopeDir(".codex"), "config.toml") }

func (s codexSite) print(o Options) []byte { return s.block(o).Bytes() }

func (s codexSite) add(o Options) (p Plan, err error) {
	registered, err := s.file(s.hooksFile()).register(o.Cues)
	if err != nil {
		return p, err
	}
	server, foreign, err := s.planServer(o.MCP, o.Allow)
	if err != nil {
		return p, err
	}
	p = newPlan(registered, o, foreign, server.Path)
	if p.Settings = append(p.Settings, server); p.NewHooks {
		p.Remarks = append(p.Remarks, "Codex runs no hook until you approve it: start `codex` and accept them, or see /hooks. "+
			"`codex exec` skips them without a word. An entry that is edited or moved needs approval again.")
	}
	if s.Scope == Project {
		p.Remarks = append(p.Remarks, "Codex reads a project's .codex folder only if you trust the project.")
	}
	return p, nil
}

func (s codexSite) remove() (p Plan, err error) {
	unregistered, err := s.file(s.hooksFile()).unregister()
	if err != nil {
		return p, err
	}
	if s.movesOthers(unregistered) {
		p.Remarks = append(p.Remarks, "Hooks of yours move up in "+unregistered.Path+", so Codex will ask you to approve them again.")
	}
	server, _, err := s.planServer(false, false)
	p.Settings = []Change{unregistered, server}
	return p, err
}

// movesOthers reports whether an entry of the user's stands after one that goes.
func (s codexSite) movesOthers(c Change) bool {
	before, errBefore := settings.ParseFor(s.Host, c.Path, c.before.Data)
	after, errAfter := settings.ParseFor(s.Host, c.Path, c.after.Data)
	return errBefore == nil && errAfter == nil && slices.ContainsFunc(before.Hooks(s.Binary), func(h settings.Hook) bool {
		return slices.ContainsFunc(hooks.EventsOf(s.Host), h.Does) && len(after.List("hooks", h.Event)) > h.Group
	})
}

// planServer also reports whether another server has our name.
func (s codexSite) planServer(wanted, approve bool) (c Change, foreign bool, err error) {
	if c, err = unchanged(s.serversFile()); !wanted && (err != nil || !c.before.mentionsUs()) {
		return Change{}, false, nil
	}
	var f *codexconfig.File
	if err == nil {
		f, err = codexconfig.Parse(c.Path, c.before.Data)
	}
	if err != nil {
		return c, false, withoutMCP(err)
	}
	server, found := f.Servers[settings.ServerName]
	switch {
	case found && !server.Ours(s.Binary):
		return c, true, nil
	case wanted:
		err = f.SetServer(s.Binary, approve)
	case found:
		err = f.DropServer()
	}
	if err != nil {
		return c, false, withoutMCP(err)
	}
	if bytes.Equal(f.Bytes(), c.before.Data) {
		return c, false, nil
	}
	return rewritten(s.Store, c, f.Bytes(), found, wanted), false, nil
}
