//go:build linux

package faults

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/carryover/carryover/testdata/sandbox"
)

// hang is how long anything may take before it counts as stuck.
const hang = 2 * time.Minute

// world is a scratch home with a project, and the processes that run in it.
type world struct {
	*testing.T
	home, claude, store, project string

	env     []string
	user    *syscall.Credential // nil for the tests' own
	wrapper []string            // the start of each command line
}

func newWorld(t *testing.T) *world {
	touchSources()
	root, err := os.MkdirTemp("", "carryover-world-") // another user cannot enter t.TempDir
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	home := filepath.Join(root, "home")
	w := &world{T: t, home: home, claude: home + "/.claude", store: home + "/.carryover", project: home + "/shop", env: sandbox.Env(home)}
	w.must(err, os.Chmod(root, 0o755), os.MkdirAll(w.project+"/.git", 0o700), os.MkdirAll(w.claude+"/projects", 0o700))
	t.Cleanup(func() { w.must(os.RemoveAll(root)) })
	return w
}

func (w *world) must(errs ...error) {
	w.Helper()
	if err := errors.Join(errs...); err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(path, text string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) read(path string) string {
	w.Helper()
	data, err := os.ReadFile(path)
	w.must(err)
	return string(data)
}

// process is one run of carryover.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (p *process) String() string {
	return fmt.Sprintf("%q: %v\nstdout: %.2000s\nstderr: %.2000s", p.Args[1:], p.ProcessState, &p.stdout, &p.stderr)
}

func (p *process) ok() bool { return p.ProcessState.Success() }

// command prepares a run.
func (w *world) command(stdin string, args ...string) *process {
	ctx, cancel := context.WithTimeout(w.Context(), hang)
	w.Cleanup(cancel)
	line := append(append(w.wrapper[:len(w.wrapper):len(w.wrapper)], *binary), args...)
	p := &process{Cmd: exec.CommandContext(ctx, line[0], line[1:]...)}
	p.Dir, p.Env = w.project, w.env
	p.Stdin, p.Stdout, p.Stderr = strings.NewReader(stdin), &p.stdout, &p.stderr
	p.SysProcAttr = &syscall.SysProcAttr{Credential: w.user}
	return p
}

// finish runs a process that may fail, but must neither crash nor hang.
func (w *world) finish(p *process) *process {
	w.Helper()
	if p.Process == nil {
		w.must(p.Start())
	}
	_ = p.Wait() // the state says more
	if !p.ProcessState.Exited() || strings.Contains(p.stderr.String(), "goroutine ") {
		w.Fatalf("crashed or hung: %v", p)
	}
	return p
}

func (w *world) try(args ...string) *process {
	w.Helper()
	return w.finish(w.command("", args...))
}

// run returns the output of a command that must succeed.
func (w *world) run(args ...string) string {
	w.Helper()
	p := w.try(args...)
	if !p.ok() {
		w.Fatalf("%v", p)
	}
	return p.stdout.String()
}

// refuses runs a command that must fail, and name one of the causes.
func (w *world) refuses(args []string, causes ...string) {
	w.Helper()
	p := w.try(args...)
	said := strings.Join(strings.Fields(p.stdout.String()+p.stderr.String()), " ")
	for _, cause := range causes {
		if p.ProcessState.ExitCode() == 1 && strings.Contains(said, cause) {
			return
		}
	}
	w.Errorf("want status 1 and one of %q from %v", causes, p)
}

// quiesce waits until every process has ended. A detached one is known by its
// working folder, which is the store.
func (w *world) quiesce() {
	w.Helper()
	for deadline := time.Now().Add(hang); ; time.Sleep(5 * time.Millisecond) {
		links, err := filepath.Glob("/proc/[0-9]*/cwd")
		w.must(err)
		i := slices.IndexFunc(links, func(link string) bool {
			dir, _ := os.Readlink(link) // another user's, or just ended
			return strings.HasPrefix(dir, w.home)
		})
		if i < 0 {
			return
		}
		if time.Now().After(deadline) {
			w.Fatalf("a process is left: %s", filepath.Dir(links[i]))
		}
	}
}

// archived checks that the archive has all of a session.
func (w *world) archived(s *session) {
	w.Helper()
	if got, want := w.run("restore", s.Session, "--to", "-"), w.read(s.path); got != want {
		w.Errorf("the archive gives %d bytes of %s that differ from its %d", len(got), s.Session, len(want))
	}
}

// sound is the end of every test: one more sweep completes the archive of these
// sessions, it verifies, nothing has panicked, and no lock or process is left.
func (w *world) sound(sessions ...*session) {
	w.Helper()
	w.quiesce()
	locks, _ := filepath.Glob(w.store + "/locks/*")
	for _, path := range locks {
		lock := flock.New(path)
		if free, err := lock.TryLock(); !free {
			w.Errorf("%s is still held: %v", path, err)
		}
		w.must(lock.Close())
	}
	w.run("watch", "--once")
	w.run("verify")
	for _, s := range sessions {
		w.archived(s)
	}
	if log := w.log(); strings.Contains(log, "panic") {
		w.Errorf("the log has a panic:\n%s", log)
	}
}

func (w *world) log() string {
	data, _ := os.ReadFile(w.store + "/log") // there is none until something fails
	return string(data)
}

// walk visits all that lies below dir, and follows no link.
func (w *world) walk(dir string, visit func(path string, entry fs.DirEntry)) {
	w.Helper()
	w.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			visit(path, entry)
		}
		return err
	}))
}

// snapshot maps each path below dir to its mode and a hash of its content.
func (w *world) snapshot(dir string) map[string]string {
	w.Helper()
	files := map[string]string{}
	w.walk(dir, func(path string, entry fs.DirEntry) {
		files[path] = entry.Type().String()
		if entry.Type().IsRegular() {
			files[path] += fmt.Sprintf(" %x", sha256.Sum256([]byte(w.read(path))))
		}
	})
	return files
}

// unchanged compares dir with a snapshot, apart from what lies below except.
func (w *world) unchanged(dir string, before map[string]string, except ...string) {
	w.Helper()
	after := w.snapshot(dir)
	for _, files := range []map[string]string{before, after} {
		for path := range files {
			if before[path] != after[path] && (len(except) == 0 || !strings.HasPrefix(path, except[0])) {
				w.Fatalf("%s was %q and is %q", path, before[path], after[path])
			}
		}
	}
}
