//go:build e2e

package e2e

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/sandbox"
)

const (
	// The client compacts when a reply reports more tokens than its window holds.
	contextWindow = 100_000
	fullContext   = 190_000
	// patience bounds each process, so that a hang fails one test and not the run.
	patience = 4 * time.Minute
)

// world is one user's machine: a home, a git project and a model.
type world struct {
	t       *testing.T
	home    string
	project string
	env     []string // of every process; later entries win
	model   *model
}

// newWorld returns a world in which nothing is installed. Its test runs in
// parallel with others.
func newWorld(t *testing.T) *world {
	t.Parallel()
	root, err := os.MkdirTemp("", "carryover-world-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() || *keep {
			t.Logf("the world is kept in %s", root)
		} else if err := os.RemoveAll(root); err != nil {
			t.Log(err)
		}
	})
	w := &world{t: t, home: filepath.Join(root, "home"), project: filepath.Join(root, "shop"), model: &model{}}
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	w.env = append(sandbox.Env(w.home),
		"TMPDIR="+root, "SHELL=/bin/bash", "LANG=C.UTF-8",
		"ANTHROPIC_BASE_URL="+server.URL,
		"ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_AUTO_COMPACT_WINDOW="+strconv.Itoa(contextWindow),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1",
	)
	w.write(filepath.Join(w.home, ".claude", "settings.json"), "{}\n")
	w.write("README.md", "# shop\n")
	w.run("git", "init", "-q", "-b", "main")
	return w
}

// write makes a file. A relative path is in the project.
func (w *world) write(path, content string) {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.project, path)
	}
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

// carryover runs the binary under test, which is not on PATH.
func (w *world) carryover(args ...string) string {
	w.t.Helper()
	return w.run(os.Getenv(binaryVar), args...)
}

// doctor returns the report of a doctor that must find no failure.
func (w *world) doctor() string {
	w.t.Helper()
	return w.output(w.doctorCommand())
}

// doctorCommand has the client under test on its PATH, and no administrator.
func (w *world) doctorCommand() *exec.Cmd {
	cmd := w.command(os.Getenv(binaryVar), "doctor", "--managed", filepath.Join(w.home, "managed"))
	cmd.Env = append(slices.Clip(cmd.Env), "PATH="+filepath.Dir(os.Getenv(clientVar))+":/usr/bin:/bin")
	return cmd
}

// claude runs one of the client's own commands.
func (w *world) claude(args ...string) string {
	w.t.Helper()
	return w.run(os.Getenv(clientVar), args...)
}

// run returns the output of a program that must succeed.
func (w *world) run(program string, args ...string) string {
	w.t.Helper()
	return w.output(w.command(program, args...))
}

func (w *world) output(cmd *exec.Cmd) string {
	w.t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%q: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	w.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.project, w.env, 5*time.Second
	return cmd
}

// transcript returns the path of a session's transcript.
func (w *world) transcript(session string) string {
	w.t.Helper()
	paths, err := filepath.Glob(filepath.Join(w.home, ".claude", "projects", "*", session+".jsonl"))
	if err != nil || len(paths) != 1 {
		w.t.Fatalf("transcripts of %s: %q, %v", session, paths, err)
	}
	return paths[0]
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
