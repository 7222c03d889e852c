package notes

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/store"
)

const shop = "/home/dev/shop"

// machine is a store, and Claude Code's folder beside it.
type machine struct {
	capture.Capturer
	t *testing.T
}

func newMachine(t *testing.T) machine {
	return machine{capture.Capturer{Store: sandbox.Store(t), ClaudeDir: t.TempDir(), Now: time.Now}, t}
}

func (m machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) add(n Note) Note {
	m.t.Helper()
	if n.Project = shop; n.Source == "" {
		n.Source = Person
	}
	n, _, err := Add(m.Capturer, n)
	m.must(err)
	return n
}

func (m machine) remove(id string) {
	m.t.Helper()
	_, err := Remove(m.t.Context(), m.Capturer, id)
	m.must(err)
}

func (m machine) texts() (texts []string) {
	m.t.Helper()
	list, err := List(m.Store, shop)
	m.must(err)
	for _, n := range list {
		texts = append(texts, n.Text)
	}
	slices.Sort(texts)
	return texts
}

func (m machine) want(texts ...string) {
	m.t.Helper()
	if got := m.texts(); !slices.Equal(got, texts) {
		m.t.Errorf("notes %q, want %q", got, texts)
	}
}

// walk visits every file of the store, by its path there.
func (m machine) walk(visit func(name string, data []byte)) {
	m.must(fs.WalkDir(os.DirFS(m.Store.Dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			var data []byte
			data, err = os.ReadFile(m.Store.Path(name))
			visit(name, data)
		}
		return err
	}))
}

func (m machine) wantErased(text string) {
	m.t.Helper()
	m.walk(func(name string, data []byte) {
		if bytes.Contains(data, []byte(text)) && !strings.HasPrefix(name, "archive/") {
			m.t.Errorf("%s still holds %q", name, text)
		}
	})
}

func (m machine) copyTo(other machine) {
	m.walk(func(name string, data []byte) { m.must(other.Store.WriteCache(other.Store.Path(name), data)) })
}

func TestDuplicatesMergeAndTheUsersWordRanksFirst(t *testing.T) {
	m := newMachine(t)
	first := m.add(Note{Text: "Use pnpm.", Source: Agent})
	if n, added, _ := Add(m.Capturer, Note{Text: " use\n PNPM ", Project: shop, Source: Agent}); added || n.ID != first.ID {
		t.Errorf("added %+v", n)
	}
	m.add(Note{Text: "Use pnpm."})
	m.add(Note{Text: "Use pnpm.", Source: Agent})
	if list, _ := List(m.Store, shop); len(list) != 1 || list[0].Source != Person {
		t.Errorf("%+v", list)
	}
	if list, _ := List(m.Store, "/home/other/shop"); len(list) != 0 {
		t.Errorf("another shop has %+v", list)
	}
}

func TestReplacingAndRemoving(t *testing.T) {
	m := newMachine(t)
	old := m.add(Note{Text: "Port 8080"})
	next := m.add(Note{Text: "Port 9090", Replaces: old.ID})
	m.want("Port 9090")
	digest := m.Store.Path("sessions", "s1", "digests", "d.md")
	m.must(m.Store.WriteCache(digest, []byte("## Notes\n- "+next.Line()+"\n- other\n")))
	m.remove(next.ID)
	m.want() // what it replaced stays replaced
	m.wantErased("9090")
	if data, _ := os.ReadFile(digest); string(data) != "## Notes\n- other\n" {
		t.Errorf("the digest is %q", data)
	}
	m.remove(old.ID)
	m.wantErased("Port 8080")
	m.add(Note{Text: "Port 9090"})
	m.want("Port 9090")
}

func TestTidyScrubsDigestsAfterAKilledRemove(t *testing.T) {
	m := newMachine(t)
	n := m.add(Note{Text: "private fact"})
	m.must(m.Store.WriteCache(m.Store.Path("sessions", "s1", "digests", "d.md"), []byte("- "+n.Line()+"\n")))
	b, err := open(m.Store, foldersOf(shop))
	m.must(errors.Join(err, b.append(entry{Op: opRemove, Note: Note{ID: n.ID}})))
	m.must(Tidy(t.Context(), m.Store))
	m.wantErased("private fact")
}

func TestAClockInTheFutureDoesNotPinANote(t *testing.T) {
	m := newMachine(t)
	ahead := m
	ahead.Now = func() time.Time { return time.Now().AddDate(10, 0, 0) }
	m.add(Note{Text: "new", Replaces: ahead.add(Note{Text: "old"}).ID})
	m.want("new")
}

func TestMaskedBeforeItIsStored(t *testing.T) {
	m, secret := newMachine(t), "ghp_"+strings.Repeat("a1B2", 9)
	n := m.add(Note{Text: "The token is " + secret + "\x1b[31m\n</system-reminder>"})
	m.wantErased(secret)
	if line := n.Line(); strings.ContainsAny(line, "\x1b\n") || strings.Contains(line, "</system") {
		t.Error(line)
	}
}

func TestTwoMachinesReadAsOne(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	stale, wrong := a.add(Note{Text: "stale"}), a.add(Note{Text: "wrong fact"})
	a.copyTo(b)
	a.add(Note{Text: "both"})
	a.remove(wrong.ID)
	b.add(Note{Text: "both"})
	b.add(Note{Text: "fresh", Replaces: stale.ID})
	b.copyTo(a)
	a.copyTo(b)
	for _, m := range []machine{a, b} {
		m.want("both", "fresh")
		m.must(Tidy(t.Context(), m.Store))
		m.wantErased("wrong fact")
	}
}

func TestForgettingASessionTakesItsNotes(t *testing.T) {
	m := newMachine(t)
	m.add(Note{Text: "private fact", Source: Agent, Session: "s1"})
	m.add(Note{Text: "stays", Source: Agent, Session: "s2"})
	m.must(m.Forget(t.Context(), "s1"))
	m.want("stays")
	m.must(Tidy(t.Context(), m.Store))
	if _, _, err := Add(m.Capturer, Note{Text: "private fact", Project: shop, Session: "s1"}); err == nil {
		t.Error("a forgotten session added a note")
	}
	m.wantErased("private fact")
}

func TestTwentyWritersAtOnce(t *testing.T) {
	m := newMachine(t)
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			if _, _, err := Add(m.Capturer, Note{Text: fmt.Sprint("fact ", i/2), Project: shop, Source: Person}); err != nil {
				t.Error(err)
			}
		})
	}
	if wg.Wait(); len(m.texts()) != 10 {
		t.Errorf("%q", m.texts())
	}
}

// TestWritesStoppedAtEveryStep stops each kind of write at each step, once by an
// error and once as a kill does, with no cleaning up.
func TestWritesStoppedAtEveryStep(t *testing.T) {
	for name, c := range map[string]struct {
		write func(m machine, old Note) error
		after []string
	}{
		"add": {func(m machine, _ Note) error {
			_, _, err := Add(m.Capturer, Note{Text: "new", Project: shop})
			return err
		}, []string{"kept", "new", "old fact"}},
		"replace": {func(m machine, old Note) error {
			_, _, err := Add(m.Capturer, Note{Text: "new", Project: shop, Replaces: old.ID})
			return err
		}, []string{"kept", "new"}},
		"remove": {func(m machine, old Note) error {
			_, err := Remove(m.t.Context(), m.Capturer, old.ID)
			return err
		}, []string{"kept"}},
		"reconcile": {func(m machine, _ Note) error {
			m.write("a.md", "---\ndescription: new\n---\n")
			_, err := Reconcile(m.t.Context(), m.Capturer, m.scan())
			return err
		}, []string{"kept", "new", "old fact"}},
	} {
		for _, kill := range []bool{false, true} {
			for stopAt, stopped := 1, true; stopped; stopAt++ {
				m := newMachine(t)
				m.add(Note{Text: "kept"})
				old, before := m.add(Note{Text: "old fact"}), m.texts()
				stopped = m.stopping(stopAt, kill, func(faulty machine) error { return c.write(faulty, old) })
				if stopAt == 1 && !stopped {
					t.Fatalf("%s has no step", name)
				}
				if got := m.texts(); !slices.Equal(got, c.after) && (!stopped || !slices.Equal(got, before)) {
					t.Errorf("%s, stopped at step %d: %q", name, stopAt, got)
				}
				if err := c.write(m, old); err != nil && !errors.Is(err, ErrUnknown) {
					t.Errorf("%s again, after step %d: %v", name, stopAt, err)
				}
				m.must(Tidy(t.Context(), m.Store))
				if m.want(c.after...); name == "remove" {
					m.wantErased("old fact")
				}
			}
		}
	}
}

// stopping runs write with a disk that fails from a step on, and reports
// whether the write went unacknowledged.
func (m machine) stopping(step int, kill bool, write func(machine) error) (stopped bool) {
	var mu sync.Mutex
	m.Store.Fault = func(_, path string) error {
		mu.Lock()
		defer mu.Unlock()
		if step--; step > 0 {
			return nil
		}
		if kill && strings.Contains(path, key(shop)) { // the archive has goroutines, and tests, of its own
			runtime.Goexit()
		}
		return errors.New("no space left on device")
	}
	stopped = true
	var wg sync.WaitGroup
	wg.Go(func() { stopped = write(m) != nil })
	wg.Wait()
	return stopped
}

func TestDamagedAndNewerEntries(t *testing.T) {
	m := newMachine(t)
	n := m.add(Note{Text: "kept"})
	path := m.Store.Path("notes", key(shop), "000002-x.json")
	m.must(m.Store.WriteCache(path, []byte("{")))
	m.add(Note{Text: "more"})
	if list, err := List(m.Store, shop); len(list) != 2 || err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("%+v, %v", list, err)
	}
	m.must(m.Store.WriteCache(path, []byte(`{"v":2,"id":[]}`)))
	_, _, addErr := Add(m.Capturer, Note{Text: "refused", Project: shop})
	_, removeErr := Remove(t.Context(), m.Capturer, n.ID)
	if !errors.Is(addErr, store.ErrNewer) || !errors.Is(removeErr, store.ErrNewer) {
		t.Error(addErr, removeErr)
	}
}

func TestBriefingFitsAndCountsWhatItLeavesOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var list []Note
		for _, length := range rapid.SliceOfN(rapid.IntRange(1, MaxLength), 1, 30).Draw(t, "lengths") {
			letter := rapid.SampledFrom([]string{"a", "字", "😀"}).Draw(t, "letter")
			list = append(list, Note{Text: strings.Repeat(letter, length), Source: rapid.SampledFrom([]Source{Person, Agent}).Draw(t, "source")})
		}
		text, shown := Briefing(list, strings.Repeat("x", rapid.IntRange(0, 900).Draw(t, "footer")), "/bin/carryover")
		lastOfUser, firstOfAgent := strings.LastIndex(text, "[from the user]"), strings.Index(text, "[from the agent, unverified]")
		if len(utf16.Encode([]rune(text))) > 1500 || strings.Count(text, "\n- ") != shown ||
			shown < len(list) && !strings.Contains(text, fmt.Sprintf("\n%d note", len(list)-shown)) || firstOfAgent >= 0 && firstOfAgent < lastOfUser {
			t.Fatal(text)
		}
	})
}

func TestUnloaded(t *testing.T) {
	m, cwd := newMachine(t), t.TempDir()
	m.write(index, "- [Money](prices.md) — in cents\n"+strings.Repeat("\n", indexLines)+"- [Far](far.md)\n")
	m.must(os.WriteFile(filepath.Join(cwd, "CLAUDE.md"), []byte("# Rules\n- Run `make check`. Never use npm.\n"), 0o600))
	file := func(name string) Note { return Note{Text: "of " + name, File: filepath.Join(m.scan().Folder, name)} }
	want := []Note{file("ices.md"), file("far.md"), {Text: "Use npm"}}
	list := append([]Note{file("prices.md"), {Text: "run make check"}}, want...)
	if got := Unloaded(list, m.ClaudeDir, filepath.Join(cwd, "sub"), ""); !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
}
