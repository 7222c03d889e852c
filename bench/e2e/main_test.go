//go:build e2e

package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/carryover/carryover/testdata/sandbox"
)

// Codex and Gemini CLI run only along with pinnedClient, so that testing
// several versions of Claude Code runs them once.
const (
	pinnedClient = "2.1.358"
	pinnedCodex  = "0.177.3"
	pinnedGemini = "0.72.0"
)

var (
	clientVersion = flag.String("client", pinnedClient, "the `version` of Claude Code to install and run")
	cacheDir      = flag.String("cache", "", "the `folder` that clients are installed in")
	binaryPath    = flag.String("binary", "", "a carryover `file` to test, in place of a new build")
	keep          = flag.Bool("keep", false, "keep every world, not only those of failed tests")
)

// The first run of the test binary hands these to the second.
const (
	clientVar = "E2E_CLIENT"
	codexVar  = "E2E_CODEX"
	geminiVar = "E2E_GEMINI"
	nodeVar   = "E2E_NODE"
	binaryVar = "E2E_BINARY"
)

// TestMain runs twice: with the network, to install and build, and then
// without it, to test.
func TestMain(m *testing.M) {
	if os.Getenv(clientVar) != "" {
		if err := loopbackUp(); err != nil {
			fail(fmt.Errorf("bringing up loopback: %w", err))
		}
		os.Exit(m.Run())
	}
	flag.Parse()
	if err := runIsolated(); err != nil {
		fail(err)
	}
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "e2e:", err)
	os.Exit(1)
}

func runIsolated() (err error) {
	attr, err := isolation()
	if err != nil {
		return err
	}
	clients, err := installClients(*cacheDir, *clientVersion)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "carryover-e2e-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// A space and a dollar sign would break a command that went through a shell.
	binary := *binaryPath
	if binary == "" {
		if binary, err = sandbox.Build(filepath.Join(dir, "my $tools")); err != nil {
			return err
		}
	}
	cmd := exec.Command(os.Args[0], os.Args[1:]...)
	cmd.Env = append(append(sandbox.Env(dir), clients...), "TMPDIR="+os.TempDir(), binaryVar+"="+binary)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, attr
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("making a network namespace, which needs root or unprivileged user namespaces: %w", err)
	}
	return cmd.Wait()
}
