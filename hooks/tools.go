package hooks

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

func toolsMark(s store.Store, install string) string { return s.Path("tools", store.Name(install)) }

// MarkTools notes whether the MCP server is registered along with some hooks, so
// that they need not read the host's files to know. install is the path of their
// settings file for Claude Code, and else the host's name.
func MarkTools(s store.Store, install string, registered bool) error {
	if registered {
		_, err := s.Claim(toolsMark(s, install))
		return err
	}
	if err := os.Remove(toolsMark(s, install)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// hasTools reports whether the agent has the MCP server's tools. The plugin says
// so through its launcher.
func (h *hook) hasTools() bool {
	installs := []string{h.host.String()}
	if h.host == transcript.ClaudeCode {
		installs = append(claudeconfig.LocalFiles(h.ClaudeDir, h.homeDir()), claudeconfig.UserFile(h.ClaudeDir), claudeconfig.ProjectFile(h.homeDir()))
	}
	return IsOn(h.getenv("CARRYOVER_TOOLS")) || slices.ContainsFunc(installs, func(install string) bool {
		_, err := os.Stat(toolsMark(h.Store, install))
		return err == nil
	})
}
