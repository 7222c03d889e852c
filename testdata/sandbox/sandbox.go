// Package sandbox keeps tests away from the Claude Code and the store of
// whoever runs them. It is test support, and no part of carryover's API.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carryover/carryover/transcript/store"
)

// Env returns the whole environment for a process whose home is the folder home.
func Env(home string) []string {
	env := []string{
		"HOME=" + home,
		"USERPROFILE=" + home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
		"CARRYOVER_SWEEP=off",
		"GIT_CONFIG_NOSYSTEM=1",
		"GORACE=atexit_sleep_ms=0", // or each process takes a second more under -race
		"PATH=/usr/bin:/bin",
	}
	if root := os.Getenv("SYSTEMROOT"); root != "" {
		env = append(env, "SYSTEMROOT="+root)
	}
	return env
}

// Store returns a new, empty store.
func Store(t testing.TB) store.Store {
	t.Helper()
	s := store.Store{Dir: filepath.Join(t.TempDir(), ".carryover")}
	if err := s.Create(); err != nil {
		t.Fatal(err)
	}
	return s
}

// Build compiles carryover into dir and returns the binary's path. The
// compiler gets the caller's environment, less what belongs to Claude Code.
func Build(dir string) (string, error) {
	bin := filepath.Join(dir, "carryover")
	cmd := exec.Command("go", "build", "-trimpath", "-o", bin, "github.com/carryover/carryover/cmd/carryover")
	for _, v := range os.Environ() {
		if !strings.HasPrefix(v, "CLAUDE") && !strings.HasPrefix(v, "ANTHROPIC") {
			cmd.Env = append(cmd.Env, v)
		}
	}
	cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return bin, nil
}
