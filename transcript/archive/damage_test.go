package archive_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// grow captures n more lines, one at a time, and returns the transcript.
func (m *machine) grow(content, word string, n int) string {
	m.t.Helper()
	for i := range n {
		content += fmt.Sprintf("%s %03d\n", word, i)
		m.put(content)
	}
	return content
}

func (m *machine) captureThoroughly() {
	m.t.Helper()
	w := archive.Writer{Store: m.store, Thorough: true}
	err := w.Add(background, m.source(), m.now)
	_, commitErr := w.Commit()
	must(m.t, errors.Join(err, commitErr))
}

func (m *machine) salvage() (string, error) {
	var b strings.Builder
	_, err := m.session().Files[0].Newest().SalvageTo(&b)
	return b.String(), err
}

func TestAnyOneLossIsNamedAndThenMended(t *testing.T) {
	t.Parallel()
	harms := map[string]func(t *testing.T, path string){
		"missing": func(t *testing.T, path string) { must(t, os.Remove(path)) },
		"empty":   func(t *testing.T, path string) { must(t, os.Truncate(path, 0)) },
		"flipped": func(t *testing.T, path string) { flip(t, path, 100) },
	}
	for _, captures := range []int{4, 36} { // the second has a checkpoint
		original := newMachine(t)
		content := original.grow("", "line", captures)
		for i := range original.files("*") {
			for name, harm := range harms {
				m := newMachine(t)
				union(original, m)
				m.now = original.now
				path := m.files("*")[i]
				harm(t, path)
				got, err := m.salvage()
				if err == nil && got != content || strings.HasSuffix(path, ".json") && got != content {
					t.Errorf("%s is %s: salvaged %q, %v", path, name, got, err)
				}
				if restored := m.session().Files[0].Newest().Restore(store.Disk{}, m.path+".out"); (restored == nil) != (err == nil) {
					t.Errorf("%s is %s: Restore says %v, and SalvageTo %v", path, name, restored, err)
				}
				if len(m.problems()) == 0 {
					t.Errorf("%s is %s, and verify is content", path, name)
				}
				m.writeTo(m.path, content+"more\n")
				m.captureThoroughly()
				m.holds(content + "more\n")
				if s := m.session(); s.Files[0].Newest().ID != original.session().Files[0].Newest().ID || s.Source != m.path {
					t.Errorf("%s was %s, and the mended session is %+v", path, name, s)
				}
			}
		}
	}
}

func TestWhatFollowsAHoleKeepsItsOffsets(t *testing.T) {
	for name, lose := range map[string][]string{"a segment": {"*.zst"}, "a whole capture": {"*.zst", "manifest.*"}} {
		for lost := range 2 {
			m := newMachine(t)
			content := m.grow("", "line", 3)
			for _, pattern := range lose {
				must(t, os.Remove(m.files(pattern)[lost]))
			}
			const size = 9
			r := m.session().Files[0].Newest().OpenPastDamage()
			got, err := io.ReadAll(r.From(0))
			want := content[:lost*size] + strings.Repeat("\n", size) + content[(lost+1)*size:]
			if holes := r.Holes(); err != nil || string(got) != want || len(holes) != 1 || holes[0].Start != int64(lost*size) || holes[0].End != holes[0].Start+size {
				t.Errorf("without %s: %q, %v, %v", name, got, holes, err)
			}
			if _, err := m.salvage(); err == nil || len(m.session().Damage()) != 1 {
				t.Errorf("without %s: %v, %v", name, err, m.session().Damage())
			}
			m.put(content + "more\n") // as a hook does
			m.holds(content + "more\n")
		}
	}
}

func TestOneFlippedBitCostsOneFrame(t *testing.T) {
	m := newMachine(t)
	content := records(1, 2*mb+100)
	m.put(content)
	flip(t, m.files("*.zst")[0], 8000)
	got, err := m.salvage()
	if loss, _ := errors.AsType[archive.Loss](err); got != "\n"+content[mb:] || len(loss.Holes) != 1 || loss.Holes[0].End != mb {
		t.Errorf("%d bytes, %v", len(got), err)
	}
}

func TestLostPartOfALargeCapture(t *testing.T) {
	m := newMachine(t)
	content := boundary + records(1, 2*mb) + strings.Repeat("\n", mb)
	m.put(content)
	must(t, os.Remove(m.files("manifest.*")[0]))
	must(t, archive.Settle(t.Context(), m.store, id))
	m.holds(content)
	if got := m.session().Files[0].Newest().Boundaries; len(got) != 1 {
		t.Errorf("boundaries %v", got)
	}
}

func TestHoleIsNotFilledFromAnotherTranscript(t *testing.T) {
	m := newMachine(t)
	content := m.grow("", "line", 3)
	must(t, os.Remove(m.files("*.zst")[1]))
	other := strings.Replace(content, "line 001", "LINE 001", 1)
	m.put(other)
	if all := m.session().Files[0].Generations; len(all) != 2 || read(t, all[1]) != other || len(m.problems()) != 1 {
		t.Errorf("%d generations, and the problems %v", len(all), m.problems())
	}
}

func TestLostLastCaptureIsADoubt(t *testing.T) {
	m := newMachine(t)
	content := m.grow("", "line", 2)
	must(t, os.Truncate(m.files("manifest.*")[1], 0))
	must(t, os.Remove(m.files("*.zst")[1]))
	if got, err := m.salvage(); got != content[:9] || err == nil {
		t.Errorf("%q, %v", got, err)
	}
}

func TestLostPartOfAFileBesideFailsTheRestore(t *testing.T) {
	m := newMachine(t)
	m.put("main\n")
	m.writeTo(m.beside("tool-results/a.txt"), "spilled")
	m.capture()
	must(t, os.Remove(m.files("manifest.*")[1]))
	if _, err := m.session().RestoreBeside(store.Disk{}, m.path); err == nil {
		t.Error("a file was left out without a word")
	}
	m.capture()
	m.holds("main\n")
}

func TestOddTimesAreArchived(t *testing.T) {
	for _, stamp := range []string{"9999-12-31T23:59:59-12:00", "0000-01-01T00:00:00+12:00", "0000-01-01T00:00:00Z", "2026-03-01T08:00:00+24:60", "soon"} {
		m := newMachine(t)
		content := `{"cwd":"/shop\ud800\u0000","timestamp":"` + stamp + `"}` + "\n"
		m.put(content)
		m.holds(content)
	}
}
