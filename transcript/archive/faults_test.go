package archive_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// failAt returns m's store with a fault at its nth step, and whether that was
// reached. A kill also stops the clean-up, so then the store is copied as it
// stands, and the copy becomes m's.
func failAt(t *testing.T, m *machine, n int, kill bool) (store.Store, *bool) {
	faulty, reached := m.store, new(bool)
	faulty.Fault = func(string, string) error {
		if n--; n >= 0 {
			return nil
		}
		if kill && !*reached {
			m.store.Dir = filepath.Join(t.TempDir(), "killed")
			must(t, os.CopyFS(m.store.Dir, os.DirFS(faulty.Dir)))
		}
		*reached = true
		return syscall.ENOSPC
	}
	return faulty, reached
}

func TestFailureAtEveryStepOfACapture(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before []string
		after  string
		want   []string
	}{
		"first":   {nil, "one\n", []string{"one\nlater\n"}},
		"append":  {[]string{"one\n"}, "one\ntwo\n", []string{"one\ntwo\nlater\n"}},
		"rewrite": {[]string{"one\n", "one\ntwo\n"}, "one\nTWO\n", []string{"one\ntwo\n", "one\nTWO\nlater\n"}},
	} {
		for _, kill := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/kill=%v", name, kill), func(t *testing.T) {
				t.Parallel() // they mostly wait for the disk
				for step := 0; ; step++ {
					m := newMachine(t)
					for _, content := range c.before {
						m.put(content)
					}
					m.writeTo(m.path, c.after)
					m.writeTo(m.beside("tool-results/a.txt"), "spilled")
					faulty, reached := failAt(t, m, step, kill)
					_, err := archive.Capture(t.Context(), faulty, m.source(), m.now)
					if !*reached {
						if err != nil || step < 12 {
							t.Errorf("after %d steps: %v", step, err)
						}
						return
					}
					if !errors.Is(err, syscall.ENOSPC) || len(m.problems()) > 0 {
						t.Fatalf("step %d: %v, and verify says %v", step, err, m.problems())
					}
					if left := m.files(".tmp-*"); !kill && len(left) > 0 {
						t.Errorf("step %d: a full disk is left with %v", step, left)
					}
					if len(c.before) > 0 && !strings.HasPrefix(read(t, m.session().Files[0].Generations[0]), c.before[len(c.before)-1]) {
						t.Fatalf("step %d: what was acknowledged is lost", step)
					}

					m.put(c.after + "later\n")
					m.holds(c.want...)
					s := m.session()
					g := s.Files[0].Newest()
					if left := m.files(".tmp-*"); len(left) > 0 || len(s.Files) != 2 || !slices.Equal(m.files("main."+g.ID+".*"), g.Segments()) {
						t.Errorf("step %d: the next run left %v", step, m.files("*"))
					}
				}
			})
		}
	}
}

func TestFailureAtEveryStepOfForgetting(t *testing.T) {
	for step := 0; ; step++ {
		m := newMachine(t)
		m.put("secret\n")
		must(t, m.store.WriteFile(filepath.Join(m.store.SessionDir(id), "ledger"), []byte("secret")))
		faulty, reached := failAt(t, m, step, true)
		err := archive.Forget(t.Context(), faulty, id)
		if (err != nil) != *reached {
			t.Fatalf("step %d: %v", step, err)
		}
		if !archive.Forgotten(m.store, id) {
			m.holds("secret\n")
			continue
		}
		must(t, archive.Tidy(t.Context(), m.store))
		if left, _ := filepath.Glob(m.store.Path("[as]*", "*")); len(left) > 0 {
			t.Errorf("step %d: left %v", step, left)
		}
		if _, err := archive.Capture(t.Context(), m.store, m.source(), m.now); !errors.Is(err, archive.ErrForgotten) {
			t.Errorf("step %d: captured again: %v", step, err)
		}
		if !*reached {
			return
		}
	}
}

func TestMergeDoesNotBringBackAForgottenSession(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	b.put("secret\n")
	must(t, archive.Forget(t.Context(), a.store, id))
	union(b, a)
	if sessions, err := archive.List(a.store); err != nil || len(sessions) > 0 {
		t.Errorf("listed %v, %v", sessions, err)
	}
	must(t, archive.Tidy(t.Context(), a.store))
	if left := a.files("*"); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestVerifyFindsEveryFlippedBitAndMissingFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.put("one\n")
	m.put("one\ntwo\n")
	for _, path := range m.files("*") {
		data, err := os.ReadFile(path)
		must(t, err)
		step := 1
		if strings.HasSuffix(path, ".json") {
			step = 37 // one hash covers them all
		}
		for bit := 0; bit < 8*len(data); bit += step {
			flip(t, path, bit)
			if !slices.ContainsFunc(m.problems(), func(p archive.Problem) bool { return p.Path == path }) {
				t.Fatalf("bit %d of %s went unnoticed", bit, path)
			}
			flip(t, path, bit)
		}
		must(t, os.Remove(path))
		if len(m.problems()) == 0 {
			t.Errorf("the loss of %s went unnoticed", path)
		}
		must(t, os.WriteFile(path, data, 0o600))
	}
	m.holds("one\ntwo\n")
}

func TestDamagedManifestCostsNoSegment(t *testing.T) {
	m := newMachine(t)
	m.put("one\n")
	m.put("one\ntwo\n")
	segments := m.files("*.zst")
	flip(t, m.files("manifest.*")[0], 300)
	m.put("one\ntwo\nthree\n")
	if got := read(t, m.session().Files[0].Newest()); got != "one\ntwo\nthree\n" {
		t.Errorf("captured %q", got)
	}
	for _, path := range segments {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

// forge adds a manifest part: an edit of the first one, with the right hash.
func (m *machine) forge(old, replacement string) {
	first := m.files("manifest.*")[0]
	data, err := os.ReadFile(first)
	must(m.t, err)
	data = []byte(strings.Replace(string(data), old, replacement, 1))
	name := fmt.Sprintf("%s.%.8x.json", first[:len(first)-len(".0123456789abcdef.json")], sha256.Sum256(data))
	must(m.t, os.WriteFile(name, data, 0o600))
}

func TestHostileManifest(t *testing.T) {
	for old, replacement := range map[string]string{
		`"file":"`:       `"file":"../../`,
		`"generation":"`: `"generation":"../`,
		`"end":4`:        `"end":9000000000`,
		`"start":0`:      `"start":-4`,
		`"stored":`:      `"stored":99999999`,
		`"frames":`:      `"other":`,
	} {
		m := newMachine(t)
		m.put("one\n")
		m.forge(old, replacement)
		if problems := m.problems(); len(problems) != 1 || !strings.Contains(problems[0].Cause, "malformed") || len(m.session().Files) != 1 {
			t.Errorf("%s: %v", replacement, problems)
		}
	}
	for source, want := range map[string]string{`/a/../s.jsonl`: "", `s.jsonl`: "", `C:\Users\dev\C--shop\s.jsonl`: "C--shop"} {
		if got := (archive.Session{Source: source}).Folder(); got != want {
			t.Errorf("the folder of %s is %q, want %q", source, got, want)
		}
	}
}

func TestNewerFormatIsLeftAlone(t *testing.T) {
	for name, upgrade := range map[string]func(*machine){
		"manifest": func(m *machine) { m.forge(`"v":1`, `"v":3`) },
		"store":    func(m *machine) { m.writeTo(m.store.Path("format"), "carryover store 2\n") },
	} {
		m := newMachine(t)
		m.put("one\n")
		upgrade(m)
		before := m.files("*")
		m.writeTo(m.path, "one\ntwo\n")
		if _, err := archive.Capture(t.Context(), m.store, m.source(), m.now); !errors.Is(err, store.ErrNewer) || !slices.Equal(before, m.files("*")) {
			t.Errorf("a newer %s: %v, %v", name, err, m.files("*"))
		}
	}
}

func TestReadOnlyStore(t *testing.T) {
	m := newMachine(t)
	m.put("one\n")
	for _, dir := range []string{m.store.Path("archive", id), m.store.Path("locks")} {
		must(t, os.Chmod(dir, 0o500))
		defer os.Chmod(dir, 0o700) //nolint:errcheck // so that the test's folder can be removed
	}
	if os.Geteuid() <= 0 { // modes bind neither root nor Windows
		m.store.Fault = func(string, string) error { return syscall.EROFS }
	}
	m.writeTo(m.path, "one\ntwo\n")
	if result, err := archive.Capture(t.Context(), m.store, m.source(), m.now); err == nil || result.Complete {
		t.Errorf("capture: %+v, %v", result, err)
	}
	m.holds("one\n")
}

func TestHostileIDStaysInTheStore(t *testing.T) {
	m := newMachine(t)
	m.writeTo(m.path, "one\n")
	src := m.source()
	src.Session = "../../x"
	_, err := archive.Capture(t.Context(), m.store, src, m.now)
	must(t, err)
	if ids, _ := archive.IDs(m.store); !slices.Equal(ids, []string{store.Name("../../x")}) {
		t.Errorf("archived as %v", ids)
	}
	must(t, archive.Forget(t.Context(), m.store, ".."))
	if beside, _ := os.ReadDir(filepath.Dir(m.store.Dir)); len(beside) != 1 || m.store.Check() != nil {
		t.Errorf("beside the store: %v", beside)
	}
	m.path = filepath.Join(filepath.Dir(m.path), "...jsonl")
	m.writeTo(m.path, "one\n")
	if files := m.source().Files; len(files) != 1 {
		t.Errorf("a transcript named ...jsonl has the files %v", files)
	}
}

func TestClockInTheFuture(t *testing.T) {
	m := newMachine(t)
	today := m.now
	m.now = today.AddDate(30, 0, 0)
	m.put("then\n")
	m.now = today
	m.put("now\n")
	m.holds("then\n", "now\n")

	m.writeTo(m.path, "now\nand a wrong time\n")
	must(t, os.Chtimes(m.path, today, today.AddDate(30, 0, 0)))
	m.capture()
	if got := m.session().Modified; got.After(m.now) {
		t.Errorf("the session would not age until %v", got)
	}
}

func TestManyCapturesWhileTheFileGrows(t *testing.T) {
	m := newMachine(t)
	m.writeTo(m.path, "")
	f, err := os.OpenFile(m.path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer f.Close()
	var all sync.WaitGroup
	for i := range 20 {
		all.Go(func() {
			_, err := f.WriteString(records(uint64(i), 20_000))
			src, gatherErr := archive.Gather(m.path)
			_, captureErr := archive.Capture(t.Context(), m.store, src, time.Now())
			if err = errors.Join(err, gatherErr, captureErr); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	want, err := os.ReadFile(m.path)
	must(t, err)
	m.holds(string(want))
}

func TestRestoreEqualsSourceUnderAnyAppendsAndRewrites(t *testing.T) {
	t.Parallel()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		must(t, seed.Value.Set("1"))
	}
	filler := records(1, mb+mb/2)
	rapid.Check(t, func(rt *rapid.T) {
		m := newMachine(t)
		m.t = rt
		// Few distinct bytes make it likely that a file returns to an earlier state.
		piece := rapid.OneOf(rapid.StringMatching(`[ab\n]{0,3}`), rapid.StringMatching(`[ab]`), rapid.Just(boundary), rapid.Just("\x00\xff"))
		var content string
		var history []string
		for range rapid.IntRange(1, 8).Draw(rt, "captures") {
			at := rapid.IntRange(0, len(content)).Draw(rt, "at")
			switch rapid.IntRange(0, 12).Draw(rt, "change") {
			case 3, 4:
				content = content[:at]
			case 5, 6:
				over := piece.Draw(rt, "over")
				content = content[:at] + over + content[min(at+len(over), len(content)):]
			case 7:
				content = content[:at] + piece.Draw(rt, "inserted") + content[at:]
			case 8, 9:
				content = rapid.SampledFrom(append(history, "")).Draw(rt, "earlier")
			case 10:
				content += filler[:max(0, len(filler)-len(content))]
			default:
				content += piece.Draw(rt, "appended")
			}
			m.put(content)
			history = append(history, content)
			if got := read(rt, m.session().Files[0].Newest()); got != content {
				rt.Fatalf("the newest generation is %.60q, want %.60q", got, content)
			}
		}
		var held []string
		for _, g := range m.session().Files[0].Generations {
			held = append(held, read(rt, g))
		}
		for _, past := range history {
			if !slices.ContainsFunc(held, func(g string) bool { return strings.HasPrefix(g, past) }) {
				rt.Fatalf("no generation has %.60q", past)
			}
		}
		must(rt, m.session().Files[0].Newest().Restore(store.Disk{}, m.path+".restored"))
		report, err := archive.Verify(context.Background(), m.store, id)
		if got, _ := os.ReadFile(m.path + ".restored"); string(got) != content || err != nil || len(report.Problems) > 0 {
			rt.Fatalf("restored %.60q, want %.60q; verify says %v, %v", got, content, report.Problems, err)
		}
	})
}
