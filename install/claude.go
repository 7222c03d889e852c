package install

import (
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
)

// claudeRules allow each tool by name, so that a later one is not allowed unseen.
func claudeRules() (rules []string) {
	for _, tool := range settings.Tools() {
		rules = append(rules, "mcp__"+settings.ServerName+"__"+tool)
	}
	return rules
}

// claudeSite is a settings file with the skills beside it, and the MCP server in
// .claude.json or .mcp.json.
type claudeSite struct{ Site }

func (s claudeSite) print(o Options) []byte {
	f := s.block(o)
	if o.MCP && o.Allow {
		_ = f.Include(claudeRules(), "permissions", "allow") // nothing is in its way
	}
	return f.Bytes()
}

// hooksFile chooses among the scope's files: one that has our hooks, or else the
// one that the client itself writes to.
func (s claudeSite) hooksFile() string {
	files := s.Scope.Files(s.Dir, s.WorkDir)
	if i := slices.IndexFunc(files, func(path string) bool { return s.file(path).hasHooks() }); i >= 0 {
		return files[i]
	}
	return files[len(files)-1]
}

func (s claudeSite) serversFile() string {
	if s.Scope == Project {
		return filepath.Join(s.WorkDir, ".mcp.json")
	}
	return filepath.Join(s.StateDir, ".claude.json")
}

// serverTable returns the keys that lead to the scope's servers in that file.
func (s claudeSite) serverTable() []string {
	if s.Scope == Local {
		return []string{"projects", filepath.ToSlash(transcript.Project(s.WorkDir)), "mcpServers"}
	}
	return []string{"mcpServers"}
}

func (s claudeSite) add(o Options) (p Plan, err error) {
	file := s.file(s.hooksFile())
	registered, err := file.register(o.Cues)
	if err != nil {
		return p, err
	}
	server, foreign, err := s.planServer(o.MCP)
	if err != nil {
		return p, err
	}
	p = newPlan(registered, o, foreign, server.Path)
	p.Settings[0], err = file.amend(registered, func(f *settings.File) error {
		if p.Tools && o.Allow {
			return f.Include(claudeRules(), "permissions", "allow")
		}
		if original, _ := file.original(); !foreign && !registered.first { // or the rules are not ours
			f.Exclude(claudeRules(), original, "permissions", "allow")
		}
		return nil
	})
	if p.Settings = append(p.Settings, server); err == nil && o.Skills {
		p.Skills, err = file.planSkills(true, []string{s.Dir, filepath.Dir(claudeconfig.ProjectFile(s.WorkDir))})
	}
	if err != nil || s.Scope != Local {
		return p, err
	}
	exclude, err := file.exclude(s.WorkDir, append([]string{file.Settings}, file.ownSkills(p.Skills)...))
	p.Settings = append(p.Settings, exclude)
	return p, err
}

// planServer also reports whether another server has our name.
func (s claudeSite) planServer(wanted bool) (c Change, foreign bool, err error) {
	file, table := s.file(s.serversFile()), s.serverTable()
	if c, err = unchanged(file.Settings); !wanted && (err != nil || !c.before.mentionsUs()) {
		return Change{}, false, nil
	}
	c, f, err := file.load()
	if err != nil {
		return c, false, withoutMCP(err)
	}
	// Several scopes and projects share .claude.json, and its one receipt.
	switch server, found := f.Server(table...); {
	case found && !server.Ours(s.Binary):
		return c, true, nil
	case wanted:
		c.first = !hasClaudeServer(f, s.Binary)
		err = f.SetServer(s.Binary, table...)
		c.after = content{Exists: true, Data: f.Bytes()}
	case found:
		c, err = file.remove(func(edited, original *settings.File) {
			f = edited
			f.DropServer(original, table...)
		})
		c.last = !hasClaudeServer(f, s.Binary)
	}
	c.replan = func() (Change, error) {
		c, _, err := s.planServer(wanted)
		return c, err
	}
	return c, false, err
}

func hasClaudeServer(f *settings.File, binary string) bool {
	has := func(table ...string) bool {
		server, _ := f.Server(table...)
		return server.Ours(binary)
	}
	return has("mcpServers") || slices.ContainsFunc(f.Keys("projects"), func(dir string) bool { return has("projects", dir, "mcpServers") })
}

func (s claudeSite) remove() (p Plan, err error) {
	server, _, err := s.planServer(false)
	if err != nil {
		return p, err
	}
	for _, path := range s.Scope.Files(s.Dir, s.WorkDir) {
		c, err := s.file(path).Unregister()
		if err != nil {
			return p, err
		}
		p.Settings = append(p.Settings, c)
		if s.sharesSkills(path) {
			continue
		}
		skills, err := s.file(path).planSkills(false, nil)
		if err != nil {
			return p, err
		}
		p.Skills = append(p.Skills, skills...)
	}
	p.Settings = append(p.Settings, server)
	if s.Scope != Local {
		return p, nil
	}
	exclude, err := s.file(s.hooksFile()).exclude(s.WorkDir, nil)
	p.Settings = append(p.Settings, exclude)
	return p, err
}

// sharesSkills reports whether the other settings file in a folder has our hooks too.
func (s claudeSite) sharesSkills(path string) bool {
	return slices.ContainsFunc([]string{"settings.json", "settings.local.json"}, func(name string) bool {
		return name != filepath.Base(path) && s.file(filepath.Join(filepath.Dir(path), name)).hasHooks()
	})
}
