package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const shop = "/home/dev/shop"

// forge is a bare repository on disk, with the machines that sync through it.
type forge struct {
	*testing.T
	dir, key string
	noise    *rand.Rand
}

func newForge(t *testing.T) *forge {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and sh")
	}
	t.Parallel()
	f := &forge{T: t, dir: t.TempDir(), noise: rand.New(rand.NewPCG(1, 2))}
	f.git(f.dir, "init", "--bare")
	return f
}

func (f *forge) must(errs ...error) {
	f.Helper()
	if err := errors.Join(errs...); err != nil {
		f.Fatal(err)
	}
}

func (f *forge) write(path, text string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700))
}

func (f *forge) git(dir string, args ...string) string {
	f.Helper()
	cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=dev", "-c", "user.email=dev@localhost"}, args...)...)
	cmd.Env = sandbox.Env(f.dir)
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (f *forge) tip() string { return f.git(f.dir, "rev-parse", branch) }

// checkout returns a folder with the newest commit's files.
func (f *forge) checkout() string {
	dir := f.TempDir()
	f.git(dir, "clone", "--branch", "carryover", f.dir, ".")
	return dir
}

// edit commits a change behind the machines' backs.
func (f *forge) edit(change func(dir string)) {
	dir := f.checkout()
	change(dir)
	f.git(dir, "add", "--all")
	f.git(dir, "commit", "--message", "Edit")
	f.git(dir, "push")
}

// opened returns, by name, every file in a repository that the key opens. That
// includes those which no commit reaches.
func (f *forge) opened(repository string) map[string]string {
	k, err := readKey(f.key)
	f.must(err)
	reader, err := clone{dir: repository, env: sandbox.Env(f.dir)}.blobs(f.Context())
	f.must(err)
	defer reader.close()
	files := map[string]string{}
	for line := range strings.Lines(f.git(repository, "cat-file", "--batch-all-objects", "--batch-check")) {
		if fields := strings.Fields(line); fields[1] == "blob" {
			sealed, err := reader.read(fields[0])
			f.must(err)
			if name, data, err := k.open(sealed); err == nil && name != headName {
				files[name] = string(data)
			}
		}
	}
	return files
}

// machine is a scratch home that has joined the forge.
type machine struct {
	*forge
	Syncer
	home string
}

func (f *forge) stranger() *machine {
	home := f.TempDir()
	c := capture.Capturer{Store: sandbox.Store(f), ClaudeDir: filepath.Join(home, ".claude"), Env: sandbox.Env(home), Now: time.Now}
	f.must(capture.Accept(c.Store))
	return &machine{f, Syncer{Capturer: c, Progress: func(string, int64, int64) {}}, home}
}

func (f *forge) machine() *machine {
	f.Helper()
	m := f.stranger()
	setup, err := m.Init(f.Context(), f.dir, f.key)
	f.must(err)
	f.key = setup.Key
	return m
}

func twoMachines(t *testing.T) (f *forge, a, b *machine) {
	f = newForge(t)
	return f, f.machine(), f.machine()
}

func (m *machine) sync() Result {
	m.Helper()
	result, err := m.Sync(m.Context())
	m.must(err)
	return result
}

func (m *machine) fails(cause string) Result {
	m.Helper()
	result, err := m.Sync(m.Context())
	if err == nil || !strings.Contains(err.Error(), cause) {
		m.Fatalf("got %v, want an error with %q", err, cause)
	}
	return result
}

func (m *machine) sweep() {
	m.Helper()
	_, err := m.Sweep(m.Context(), capture.Options{Warn: func(err error) { m.Error(err) }})
	m.must(err)
}

// work adds about size bytes that compress badly to a session, and archives them.
func (m *machine) work(s *fake.Transcript, size int) *fake.Transcript {
	m.Helper()
	var out strings.Builder
	for out.Len() < size/2 {
		fmt.Fprintf(&out, "%016x\n", m.noise.Uint64())
	}
	s.Bash("cat invoices.txt", out.String())
	_, err := m.Update(m.Context(), []string{s.Save(m, m.ClaudeDir)}, capture.Options{Warn: func(err error) { m.Error(err) }})
	m.must(err)
	return s
}

func (m *machine) session(id, prompt string) *fake.Transcript {
	m.Helper()
	s := fake.New(id)
	s.Turn(prompt)
	return m.work(s, 0)
}

func (m *machine) note(n notes.Note) notes.Note {
	m.Helper()
	n, _, err := notes.Add(m.Capturer, n)
	m.must(err)
	return n
}

func pin(text string) notes.Note { return notes.Note{Text: text, Project: shop, Source: notes.Person} }

func (m *machine) notes() (texts []string) {
	m.Helper()
	list, err := notes.All(m.Store)
	m.must(err)
	for _, n := range list {
		texts = append(texts, n.Text)
	}
	return slices.Sorted(slices.Values(texts))
}

// generations returns each history of a session's transcript.
func (m *machine) generations(id string) (all []string) {
	m.Helper()
	session, err := archive.Load(m.Store, id)
	m.must(err)
	if damage := session.Damage(); len(damage) > 0 {
		m.Fatal(damage)
	}
	file, _ := session.Transcript()
	for _, g := range file.Generations {
		var data bytes.Buffer
		_, err := g.SalvageTo(&data)
		m.must(err)
		all = append(all, data.String())
	}
	return all
}

func (m *machine) has(id, want string) {
	m.Helper()
	if got := m.generations(id); len(got) != 1 || got[0] != want {
		m.Fatalf("session %s has %d generations, and not just the %d bytes expected", id, len(got), len(want))
	}
}

// data returns every file of the store but for sync's own caches, by name.
func (m *machine) data() map[string]string {
	files := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(m.Store.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && topOf(name) != "sync" && topOf(name) != "locks" {
			var data []byte
			data, err = store.ReadFile(m.Store.Path(name), maxFile)
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// synced is the part of data that travels.
func (m *machine) synced() map[string]string {
	files := m.data()
	maps.DeleteFunc(files, func(name, _ string) bool {
		dir, _ := splitName(name)
		return !isSynced(dir)
	})
	return files
}

func (f *forge) same(got, want map[string]string) {
	f.Helper()
	if !maps.Equal(got, want) {
		f.Fatalf("the files differ:\n got %q\nwant %q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// inStep checks that the machines and their clones have the same files and no
// others, and that a further sync moves nothing.
func (f *forge) inStep(machines ...*machine) {
	f.Helper()
	tip, want := f.tip(), machines[0].synced()
	for _, m := range machines {
		if r := m.sync(); r.Received.Files+r.Sent.Files+r.Removed > 0 || f.tip() != tip {
			f.Fatalf("a further sync did %+v", r)
		}
		f.same(m.synced(), want)
		f.same(f.opened(m.Store.Path("sync", "git")), want)
	}
}
