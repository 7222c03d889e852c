package install

import (
	"path/filepath"
	"runtime"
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

func claudeBlock(binary string, o Options) []byte {
	f, _ := settings.Parse("", Block(binary, o.Cues != nil && *o.Cues)) // it is our own
	if o.MCP && o.Allow {
		_ = f.Include(claudeRules(), "permissions", "allow") // nothing is in its way
	}
	return f.Bytes()
}

// claudeSetup chooses among the scope's files: one that has our hooks, or else
// the one that the client itself writes to.
func (s Site) claudeSetup() Setup {
	files := s.Scope.Files(s.Dir, s.WorkDir)
	if i := slices.IndexFunc(files, s.hasClaudeHooks); i >= 0 {
		return s.setup(files[i])
	}
	return s.setup(files[len(files)-1])
}

func (s Site) hasClaudeHooks(path string) bool {
	f, err := settings.Load(path)
	return err == nil && len(f.Hooks(s.Binary)) > 0
}

// Servers returns the file in which the scope lists its MCP servers, and the
// keys that lead to them.
func (s Site) Servers() (path string, table []string) {
	state := filepath.Join(s.StateDir, ".claude.json")
	switch s.Scope {
	case Project:
		return filepath.Join(s.WorkDir, ".mcp.json"), []string{"mcpServers"}
	case Local:
		root := transcript.Project(s.WorkDir)
		if runtime.GOOS == "windows" {
			root = filepath.ToSlash(root)
		}
		return state, []string{"projects", root, "mcpServers"}
	}
	return state, []string{"mcpServers"}
}

func (s Site) addClaude(o Options) (p Plan, err error) {
	server, foreign, err := s.planClaudeServer(o.MCP)
	if err != nil {
		return p, err
	}
	if p.Tools = o.MCP && !foreign; o.MCP && foreign {
		p.Remarks = append(p.Remarks, nameTaken(server.Path))
	}
	setup := s.claudeSetup()
	hooks, err := setup.Register(o.Cues)
	if err != nil {
		return p, err
	}
	p.NewHooks = !hooks.Empty()
	if !foreign { // whose rules are not ours to touch
		if hooks, err = setup.allow(hooks, p.Tools && o.Allow); err != nil {
			return p, err
		}
	}
	p.Settings = []Change{hooks, server}
	if o.Skills {
		if p.Skills, err = setup.planSkills(true, []string{s.Dir, filepath.Dir(claudeconfig.ProjectFile(s.WorkDir))}); err != nil {
			return p, err
		}
	}
	if s.Scope != Local {
		return p, nil
	}
	exclude, err := setup.exclude(s.WorkDir, append([]string{setup.Settings}, setup.ownSkills(p.Skills)...))
	p.Settings = append(p.Settings, exclude)
	return p, err
}

// allow adds the rules for the tools to a change of the settings, or takes them away.
func (s Setup) allow(c Change, on bool) (Change, error) {
	f, err := settings.Parse(c.Path, c.after.Data)
	if err != nil {
		return c, err
	}
	original, _ := s.original()
	if on {
		// A fault is placed in the file as the person sees it.
		before, _ := settings.Parse(c.Path, c.before.Data) // Register has parsed it
		if err := before.Include(claudeRules(), "permissions", "allow"); err != nil {
			return c, err
		}
		err = f.Include(claudeRules(), "permissions", "allow")
	} else if !c.first {
		f.Exclude(claudeRules(), original, "permissions", "allow")
	}
	c.after.Data = f.Bytes()
	return c, err
}

// planClaudeServer also reports whether another server has our name.
func (s Site) planClaudeServer(wanted bool) (c Change, foreign bool, err error) {
	path, table := s.Servers()
	setup := s.setup(path)
	if c, err = unchanged(path); !wanted && (err != nil || !c.before.mentionsUs()) {
		return Change{}, false, nil
	}
	c, f, err := setup.load()
	if err != nil {
		return c, false, problem{err, "mend that file, or leave the tools out with --no-mcp"}
	}
	server, found := f.Server(table...)
	switch {
	case found && !server.Ours(s.Binary):
		return c, true, nil
	case wanted:
		// Several scopes and projects share .claude.json, and its one receipt.
		c.first = !hasClaudeServer(f, s.Binary)
		err = f.SetServer(s.Binary, table...)
		c.after = content{Exists: true, Data: f.Bytes()}
	case found:
		original, _ := setup.original()
		f.DropServer(original, table...)
		c = setup.removal(c, f)
		c.last = !hasClaudeServer(f, s.Binary)
	}
	c.replan = func() (Change, error) {
		c, _, err := s.planClaudeServer(wanted)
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

func (s Site) removeClaude() (p Plan, err error) {
	server, _, err := s.planClaudeServer(false)
	if err != nil {
		return p, err
	}
	for _, path := range s.Scope.Files(s.Dir, s.WorkDir) {
		c, err := s.setup(path).Unregister()
		if err != nil {
			return p, err
		}
		p.Settings = append(p.Settings, c)
		if s.sharesSkills(path) {
			continue
		}
		skills, err := s.setup(path).planSkills(false, nil)
		if err != nil {
			return p, err
		}
		p.Skills = append(p.Skills, skills...)
	}
	p.Settings = append(p.Settings, server)
	if s.Scope != Local {
		return p, nil
	}
	exclude, err := s.claudeSetup().exclude(s.WorkDir, nil)
	p.Settings = append(p.Settings, exclude)
	return p, err
}

// sharesSkills reports whether the other settings file in a folder has our hooks too.
func (s Site) sharesSkills(path string) bool {
	return slices.ContainsFunc([]string{"settings.json", "settings.local.json"}, func(name string) bool {
		return name != filepath.Base(path) && s.hasClaudeHooks(filepath.Join(filepath.Dir(path), name))
	})
}
