package doctor

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/install/internal/codexconfig"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
)

func (e *exam) checkCodex(ctx context.Context) {
	files := e.holdingHooks(e.checkHost(ctx, transcript.Codex, "Stop"))
	if len(files) == 0 {
		return
	}
	path, _ := e.site(transcript.Codex, install.User).Servers()
	config, err := codexconfig.Load(path)
	if err != nil {
		e.fail("mend it, or Codex does not start", "%v", err)
		return
	}
	if on := config.Features.Hooks; on != nil && !*on {
		e.fail("remove that line", "features.hooks = false in %s turns every hook off.", path)
	}
	for _, l := range files {
		if l.scope == install.Project && !e.codexTrusts(config) {
			e.fail("start `codex` here and trust the project", "Codex does not trust this project, so it does not read %s.", l.path)
		} else {
			e.checkApproval(config, l)
		}
	}
	e.checkCodexServer(ctx)
}

func (e *exam) checkCodexServer(ctx context.Context) {
	for _, scope := range []install.Scope{install.Project, install.User} {
		path, _ := e.site(transcript.Codex, scope).Servers()
		config, err := codexconfig.Load(path)
		if err != nil {
			e.fail("mend it, or Codex does not start here", "%v", err)
			return
		}
		if server, found := config.Servers[settings.ServerName]; found && server.Enabled != nil && !*server.Enabled {
			e.ok("The MCP server is disabled in %s.", path)
			return
		} else if found {
			e.tryServer(ctx, server.Server, layer{host: transcript.Codex, scope: scope, path: path}, server.Unapproved())
			return
		}
	}
}

// codexTrusts goes by the decision on the working folder, or else on its repository.
func (e *exam) codexTrusts(config *codexconfig.File) bool {
	for _, dir := range []string{e.WorkDir, transcript.Project(e.WorkDir)} {
		for path, project := range config.Projects {
			if claudeconfig.SamePath(path, dir) && project.Trust != "" {
				return project.Trust == "trusted"
			}
		}
	}
	return false
}

func (e *exam) checkApproval(config *codexconfig.File, l layer) {
	events := map[codexconfig.Approval][]string{}
	info, err := os.Stat(l.path)
	for _, h := range l.Hooks(e.Binary) {
		approval := config.Approval(l.path, h)
		// Another version of Codex may hash an entry in another way.
		if approval == codexconfig.Edited && err == nil && lastFired(e.Store, l.host, h.Event).After(info.ModTime()) {
			approval = codexconfig.Approved
		}
		events[approval] = append(events[approval], h.Event)
	}
	before := len(e.findings)
	for _, fault := range []struct {
		approval codexconfig.Approval
		words    string
	}{
		{codexconfig.Unapproved, "You have not approved these hooks"},
		{codexconfig.Edited, "These hooks have changed since you approved them"},
		{codexconfig.Disabled, "These hooks are disabled"},
	} {
		if list := events[fault.approval]; len(list) > 0 {
			e.fail("start `codex` and approve them under /hooks", "%s, so Codex does not run them: %s.", fault.words, strings.Join(slices.Compact(list), ", "))
		}
	}
	if len(e.findings) == before {
		e.ok("The hooks in %s are approved.", l.path)
	}
}
