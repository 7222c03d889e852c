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

// installClient returns the path of that version of Claude Code, which it
// installs from npm on first use. A tag such as "latest" is installed anew.
func installClient(cache, version string) (string, error) {
	if cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		cache = filepath.Join(dir, "carryover-dev")
	}
	root := filepath.Join(cache, "claude-code-"+version)
	if path := clientIn(root); path != "" && strings.Contains(version, ".") {
		return path, nil
	}
	fmt.Fprintf(os.Stderr, "e2e: installing Claude Code %s in %s\n", version, root)
	cmd := exec.Command("npm", "install", "--prefix", root, "--ignore-scripts", "--no-audit", "--no-fund", "@anthropic-ai/claude-code@"+version)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "CLAUDE") || strings.HasPrefix(v, "ANTHROPIC")
	})
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("installing Claude Code %s with npm: %w\n%s", version, err, out)
	}
	if path := clientIn(root); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("npm installed no Claude Code binary in %s", root)
}

func clientIn(root string) string {
	// The first in order is the build for glibc; the one for musl follows it.
	paths, _ := filepath.Glob(filepath.Join(root, "node_modules/@anthropic-ai/claude-code-linux-*/claude"))
	if len(paths) == 0 {
		return ""
	}
	return paths[0]
}
