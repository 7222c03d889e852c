package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
)

// claudeServer begins Claude Code's name for each of our tools.
const claudeServer = "mcp__" + settings.ServerName

// checkServer starts the MCP server that Claude Code would: the strongest scope's,
// or else the plugin's.
func (e *exam) checkServer(ctx context.Context) {
	for _, scope := range []install.Scope{install.Local, install.Project, install.User} {
		path, table := e.site(transcript.ClaudeCode, scope).Servers()
		f, err := settings.Load(path)
		if err != nil || !filepath.IsAbs(path) {
			continue
		}
		server, found := f.Server(table...)
		if !found {
			continue
		}
		if from, only := e.pluginsOnly("mcp"); only && e.found.Plugin == "" {
			e.warn("install the plugin", "strictPluginOnlyCustomization in %s turns off the MCP server in %s.", from.path, path)
		} else {
			e.tryServer(ctx, server, layer{scope: scope, path: path}, e.unallowed())
		}
		return
	}
	dir := e.pluginDir()
	if _, err := os.Stat(filepath.Join(dir, ".mcp.json")); err == nil && dir != "" {
		if err := e.listTools(ctx, "/bin/sh", launcherIn(dir), "mcp"); err != nil {
			e.warn("run `make install`, so that the plugin finds this release", "The plugin's MCP server does not work: %v.", err)
		} else {
			e.ok("The plugin's MCP server starts and has its tools.")
		}
	} else if files := e.registered(); len(files) > 0 && slices.Contains(files[0].List("permissions", "allow"), claudeServer+"__recall") {
		e.warn(files[0].repair()+", with --no-mcp if you do not want it", "%s allows the tools of an MCP server that is not registered.", files[0].path)
	}
}

// unallowed returns the tools that Claude Code's settings do not let the agent use unasked.
func (e *exam) unallowed() []string {
	listed := func(list, tool string) bool {
		return slices.ContainsFunc(e.layers, func(l layer) bool {
			return slices.ContainsFunc(l.List("permissions", list), func(rule string) bool {
				return rule == claudeServer || rule == claudeServer+"__*" || rule == claudeServer+"__"+tool
			})
		})
	}
	return slices.DeleteFunc(settings.Tools(), func(tool string) bool {
		return listed("allow", tool) && !listed("deny", tool) && !listed("ask", tool)
	})
}

// tryServer reports on a registered server. Its failure costs no digest, so it is a warning.
func (e *exam) tryServer(ctx context.Context, server settings.Server, in layer, unallowed []string) {
	remark := "They need no approval"
	if len(unallowed) > 0 {
		remark = "Not allowed in advance: " + strings.Join(unallowed, ", ")
	}
	switch {
	case !server.Ours(e.Binary):
		e.warn("rename that server, and "+in.repair(), "The MCP server called carryover in %s is another program, and was not tried.", in.path)
	case in.scope == install.Project && !claudeconfig.SamePath(server.Command, e.Binary):
		e.warn(in.repair(), "%s names %s, which is not this binary and was not tried.", in.path, server.Command)
	default:
		if err := e.listTools(ctx, append([]string{server.Command}, server.Args...)...); err != nil {
			e.warn(in.repair(), "The MCP server in %s does not work: %v.", in.path, err)
		} else {
			e.ok("The MCP server in %s starts and has its tools. %s.", in.path, remark)
		}
	}
}

// listTools starts a server against a scratch store, and asks for its tools.
func (e *exam) listTools(ctx context.Context, command ...string) error {
	return e.inScratch(func(_ string, env []string) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Env, cmd.Dir = env, e.WorkDir
		session, err := mcp.NewClient(&mcp.Implementation{Name: "carryover-doctor"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil && cmd.Process != nil {
			return errors.New("it did not answer as an MCP server")
		} else if err != nil {
			return err
		}
		defer func() { _ = session.Close() }()
		list, err := session.ListTools(ctx, nil)
		if err != nil {
			return err
		}
		for _, name := range settings.Tools() {
			if !slices.ContainsFunc(list.Tools, func(tool *mcp.Tool) bool { return tool.Name == name }) {
				return fmt.Errorf("it lacks the tool %s", name)
			}
		}
		return nil
	})
}
