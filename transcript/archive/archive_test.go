package archive_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const (
	id       = "5e551011-0000-4000-8000-000000000001"
	boundary = `{"type":"system","subtype":"compact_boundary","uuid":"b"}` + "\n"
	mb       = 1 << 20
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine is a store, one transcript, and a clock that ticks at every write.
type machine struct {
	t     failer
	store store.Store
	path  string
	now   time.Time
}

func newMachine(t *testing.T) *machine {
	path := filepath.Join(t.TempDir(), "projects", "-work-shop", id+".jsonl")
	return &machine{t, sandbox.Store(t), path, time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
}

func (m *machine) writeTo(path, content string) {
	m.t.Helper()
	m.now = m.now.Add(time.Second)
	must(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(m.t, os.WriteFile(path, []byte(content), 0o600))
	must(m.t, os.Chtimes(path, m.now, m.now))
}

func (m *machine) beside(name string) string {
	return filepath.Join(strings.TrimSuffix(m.path, ".jsonl"), filepath.FromSlash(name))
}

func (m *machine) source() archive.Source {
	m.t.Helper()
	src, err := archive.Gather(m.path)
	must(m.t, err)
	return src
}

func (m *machine) capture() archive.Result {
	m.t.Helper()
	result, err := archive.Capture(context.Background(), m.store, m.source(), m.now)
	must(m.t, err)
	return result
}

// put makes content the transcript, and captures it.
func (m *machine) put(content string) archive.Result {
	m.t.Helper()
	m.writeTo(m.path, content)
	return m.capture()
}

func (m *machine) session() archive.Session {
	m.t.Helper()
	session, err := archive.Load(m.store, id)
	must(m.t, err)
	return session
}

func (m *machine) problems() []archive.Problem {
	m.t.Helper()
	report, err := archive.Verify(context.Background(), m.store, id)
	must(m.t, err)
	return report.Problems
}

// holds checks the transcript's generations, oldest first, and that all verifies.
func (m *machine) holds(want ...string) {
	m.t.Helper()
	var got []string
	for _, g := range m.session().Files[0].Generations {
		got = append(got, read(m.t, g))
	}
	if !slices.Equal(got, want) {
		m.t.Fatalf("the generations are %.60q, want %.60q", got, want)
	}
	if problems := m.problems(); len(problems) > 0 {
		m.t.Fatal(problems)
	}
}

func (m *machine) files(pattern string) []string {
	paths, err := filepath.Glob(m.store.Path("archive", id, pattern))
	must(m.t, err)
	return paths
}

func read(t failer, g archive.Generation) string {
	t.Helper()
	r := g.Open()
	defer r.Close()
	data, err := io.ReadAll(r.From(0))
	must(t, err)
	return string(data)
}

// records returns at least size bytes of made-up records.
func records(seed uint64, size int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var b strings.Builder
	for b.Len() < size {
		fmt.Fprintf(&b, `{"type":"user","cwd":"/work/shop","timestamp":"2026-03-01T08:00:00Z","text":"%x %s"}`+"\n", random.Uint64(), strings.Repeat("word ", random.IntN(200)))
	}
	return b.String()
}

func TestCaptureFollowsTheNewBytes(t *testing.T) {
	m := newMachine(t)
	first, more := records(1, 5000), boundary+"\x00\xff not a record, and no newline"
	m.put(first)
	before := m.session().Files[0].Newest().ID
	if result := m.put(first + more); result.Bytes != int64(len(more)) || !result.Complete {
		t.Errorf("the second capture: %+v, want %d bytes", result, len(more))
	}
	if result := m.put(first + more); result.Changed {
		t.Errorf("an unchanged file gave %+v", result)
	}
	m.holds(first + more)
	s := m.session()
	g := s.Files[0].Newest()
	if g.ID != before || s.Cwd != "/work/shop" || s.Source != m.path || s.Started.Hour() != 8 || !slices.Equal(g.Boundaries, []int64{int64(len(first))}) {
		t.Errorf("session %+v", s)
	}
}

func TestTruncationAndRewriteStartGenerations(t *testing.T) {
	m := newMachine(t)
	steps := []string{"one\n", "one\ntwo\n", "one\n", "ONE\n", "", "one\ntwo\n"}
	for _, content := range steps {
		m.put(content)
	}
	m.holds(steps[1], steps[2], steps[3], steps[5])
}

func TestRewriteSharesWhatIsUnchanged(t *testing.T) {
	m := newMachine(t)
	start := records(1, mb)
	m.put(start)
	m.put(start + "withdrawn\n")
	if result := m.put(start + "kept\n"); result.Bytes != 5 {
		t.Errorf("stored %d bytes, want 5", result.Bytes)
	}
	m.holds(start+"withdrawn\n", start+"kept\n")
}

func TestEditInTheMiddleOfALargeFile(t *testing.T) {
	original := records(1, 7*mb)
	edited := original[:3*mb+9] + "#" + original[3*mb+10:]
	t.Run("same size", func(t *testing.T) {
		m := newMachine(t)
		m.put(original)
		m.put(edited)
		m.holds(original, edited)
	})
	t.Run("hidden by an append", func(t *testing.T) {
		m := newMachine(t)
		m.put(original)
		m.put(edited + "more\n")
		w := archive.Writer{Store: m.store, Thorough: true}
		must(t, w.Add(t.Context(), m.source(), m.now))
		_, err := w.Commit()
		must(t, err)
		m.holds(original+"more\n", edited+"more\n")
	})
}

func TestMovedFileIsTheSameSession(t *testing.T) {
	m := newMachine(t)
	m.put("one\n")
	must(t, os.Remove(m.path))
	m.path = filepath.Join(filepath.Dir(m.path)+"-worktree", id+".jsonl")
	if result := m.put("one\n"); result.Bytes != 0 || m.session().Folder() != "-work-shop-worktree" {
		t.Errorf("after the move: %+v in %s", result, m.session().Folder())
	}
	m.put("one\ntwo\n")
	m.holds("one\ntwo\n")
}

func TestRandomAccessReadsOneFrame(t *testing.T) {
	m := newMachine(t)
	content := records(2, 18*mb)
	m.put(content)
	g := m.session().Files[0].Newest()
	r := g.Open()
	defer r.Close()
	for _, at := range []int{17 * mb, 0, mb - 50, 16*mb - 50, len(content) - 100} {
		got := make([]byte, 100)
		if _, err := r.ReadAt(got, int64(at)); err != nil || string(got) != content[at:at+100] {
			t.Errorf("at %d: %q, %v", at, got, err)
		}
	}
	// Damage to the first frame shows which reads decode it.
	flip(t, g.Segments()[0], 100)
	if _, err := g.Open().ReadAt(make([]byte, 10), mb); err != nil {
		t.Errorf("the second frame: %v", err)
	}
	if _, err := g.Open().ReadAt(make([]byte, 10), 0); err == nil {
		t.Error("a damaged frame was read")
	}
}

func TestZstdAloneRestores(t *testing.T) {
	if _, err := exec.LookPath("zstd"); err != nil {
		t.Skip("zstd is not installed")
	}
	m := newMachine(t)
	start := records(3, 2*mb)
	for _, content := range []string{"", start, start + "a\n", start + "b\n"} {
		m.put(content)
	}
	for i, g := range m.session().Files[0].Generations {
		got, err := exec.Command("zstd", append([]string{"-dcf"}, m.files("main."+g.ID+".*.zst")...)...).Output()
		if want := start + []string{"a\n", "b\n"}[i]; err != nil || string(got) != want {
			t.Errorf("generation %d: %d bytes, want %d: %v", i, len(got), len(want), err)
		}
	}
}

func TestBoundariesAreCountedOnceWhereverTheCutFalls(t *testing.T) {
	quoted := `{"type":"user","toolUseResult":{"type":"system","subtype":"compact_boundary"}}` + "\n"
	content := quoted + boundary + strings.Replace(boundary, "compact_", "microcompact_", 1)
	for cut := len(quoted); cut <= len(quoted+boundary); cut += 3 {
		m := newMachine(t)
		m.put(content[:cut])
		m.put(content)
		if got := m.session().Files[0].Newest().Boundaries; !slices.Equal(got, []int64{int64(len(quoted))}) {
			t.Errorf("cut at %d: boundaries %v", cut, got)
		}
	}
}

func TestDeadlineKeepsWhatWasRead(t *testing.T) {
	m := newMachine(t)
	content := records(4, 5*mb)
	m.writeTo(m.path, content)
	ctx, cancel := context.WithCancel(t.Context())
	w := archive.Writer{Store: m.store, Progress: func(int64) { cancel() }}
	must(t, w.Add(ctx, m.source(), m.now))
	if results, err := w.Commit(); err != nil || results[0].Complete {
		t.Fatal(results, err)
	}
	m.holds(content[:mb])
	m.capture()
	m.holds(content)
}

func TestRestore(t *testing.T) {
	m := newMachine(t)
	files := map[string]string{"subagents/agent-a.jsonl": "sub\n", "tool-results/out.1.txt": "\x00\x01", "tool-results/empty": ""}
	for name, content := range files {
		m.writeTo(m.beside(name), content)
	}
	m.put("main\n")
	s := m.session()
	if err := s.Files[0].Newest().Restore(store.Disk{}, m.path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("onto an existing file: %v", err)
	}
	must(t, os.RemoveAll(filepath.Dir(m.path)))
	m.writeTo(m.beside("subagents/agent-a.jsonl"), "newer\n")
	files["subagents/agent-a.jsonl"] = "newer\n"
	must(t, s.Files[0].Newest().Restore(store.Disk{}, m.path))
	if written, err := s.RestoreBeside(store.Disk{}, m.path); err != nil || len(written) != 2 {
		t.Fatal(written, err)
	}
	files["../"+id+".jsonl"] = "main\n"
	for name, want := range files {
		if got, err := os.ReadFile(m.beside(name)); err != nil || !bytes.Equal(got, []byte(want)) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestFind(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{"ab", "abc1", "abc2"} {
		m.path = filepath.Join(filepath.Dir(m.path), name+".jsonl")
		m.put(name)
	}
	for prefix, want := range map[string]error{"ab": nil, "abc2": nil, "abc": archive.ErrAmbiguous, "": archive.ErrNotFound, "../ab": archive.ErrNotFound} {
		if s, err := archive.Find(m.store, prefix); !errors.Is(err, want) || err == nil && s.ID != prefix {
			t.Errorf("Find(%q) = %s, %v; want %v", prefix, s.ID, err, want)
		}
	}
}

func flip(t failer, path string, bit int) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	data[bit/8] ^= 1 << (bit % 8)
	must(t, os.WriteFile(path, data, 0o600))
}
