package install

import (
	"path/filepath"

	"github.com/carryover/carryover/install/internal/settings"
)

// geminiSite is one settings.json, with the hooks and the MCP server.
type geminiSite struct{ Site }

func (s geminiSite) hooksFile() string { return filepath.Join(s.scopeDir(".gemini"), "settings.json") }

func (s geminiSite) serversFile() string { return s.hooksFile() }

func (s geminiSite) print(o Options) []byte {
	f := s.block(o)
	_, _ = s.syncServer(f, o) // nothing is in its way
	return f.Bytes()
}

func (s geminiSite) add(o Options) (p Plan, err error) {
	registered, err := s.file(s.hooksFile()).register(o.Cues)
	if err != nil {
		return p, err
	}
	var foreign bool
	whole, err := s.file(registered.Path).amend(registered, func(f *settings.File) (err error) {
		foreign, err = s.syncServer(f, o)
		return err
	})
	p = newPlan(registered, o, foreign, whole.Path)
	if p.Settings[0] = whole; p.NewHooks {
		p.Remarks = append(p.Remarks, "Gemini CLI runs hooks only in folders that you trust.")
	}
	return p, err
}

// syncServer reports whether another server has our name.
func (s geminiSite) syncServer(f *settings.File, o Options) (foreign bool, err error) {
	server, found := f.Server("mcpServers")
	switch {
	case found && !server.Ours(s.Binary):
		return true, nil
	case o.MCP:
		if err = f.SetServer(s.Binary, "mcpServers"); err == nil {
			f.TrustServer(o.Allow, "mcpServers")
		}
	case found:
		original, _ := s.file(s.hooksFile()).original()
		f.DropServer(original, "mcpServers")
	}
	return false, err
}

func (s geminiSite) remove() (Plan, error) {
	c, err := s.file(s.hooksFile()).remove(func(f, original *settings.File) {
		f.Sync(s.Binary, nil, original)
		_, _ = s.syncServer(f, Options{}) // only adding can fail
	})
	return Plan{Settings: []Change{c}}, err
}
