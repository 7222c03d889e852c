//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// npmClient is a host's package.
type npmClient struct {
	variable      string // which hands the program's path to the tests
	name, version string
	program       string // a pattern under node_modules
}

// installClients installs that version of Claude Code, and with the pinned one
// the other hosts. It returns the variables that name their programs.
func installClients(cache, version string) (env []string, err error) {
	if cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		cache = filepath.Join(dir, "carryover-dev")
	}
	clients := []npmClient{{clientVar, "@anthropic-ai/claude-code", version, "@anthropic-ai/claude-code-linux-*/claude"}}
	if version == pinnedClient {
		node, err := exec.Command("node", "-p", "parseInt(process.versions.node) >= 20 ? process.execPath : process.exit(1)").Output()
		if err != nil {
			return nil, fmt.Errorf("finding node 20 or later, which Gemini CLI needs: %w", err)
		}
		env = append(env, nodeVar+"="+strings.TrimSpace(string(node)))
		clients = append(clients,
			npmClient{codexVar, "@openai/codex", pinnedCodex, "@openai/codex-linux-*/vendor/*/bin/codex"},
			npmClient{geminiVar, "@google/gemini-cli", pinnedGemini, "@google/gemini-cli/bundle/gemini.js"})
	}
	for _, c := range clients {
		path, err := c.install(cache)
		if err != nil {
			return nil, err
		}
		env = append(env, c.variable+"="+path)
	}
	return env, nil
}

// install returns the path of the program, which it installs from npm on first
// use. A tag such as "latest" is installed anew.
func (c npmClient) install(cache string) (string, error) {
	root, spec := filepath.Join(cache, filepath.Base(c.name)+"-"+c.version), c.name+"@"+c.version
	if path := c.programIn(root); path != "" && strings.Contains(c.version, ".") {
		return path, nil
	}
	fmt.Fprintf(os.Stderr, "e2e: installing %s in %s\n", spec, root)
	cmd := exec.Command("npm", "install", "--prefix", root, "--ignore-scripts", "--no-audit", "--no-fund", spec)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "CLAUDE") || strings.HasPrefix(v, "ANTHROPIC")
	})
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("installing %s with npm: %w\n%s", spec, err, out)
	}
	if path := c.programIn(root); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("npm installed no program of %s in %s", spec, root)
}

func (c npmClient) programIn(root string) string {
	// The first in order is the build for glibc; the one for musl follows it.
	paths, _ := filepath.Glob(filepath.Join(root, "node_modules", c.program))
	if len(paths) == 0 {
		return ""
	}
	return paths[0]
}
