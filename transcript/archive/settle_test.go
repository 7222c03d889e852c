package archive_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

var background = context.Background()

func (m *machine) settle() {
	m.t.Helper()
	must(m.t, archive.Settle(background, m.store, id))
}

func TestSmallSegmentsAreMergedAndAddressesHold(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.put(boundary)
	content := m.grow(boundary, "line", 31)
	before := m.session().Files[0].Newest()
	opened := before.Open()
	if n := len(m.files("*")); n != 64 {
		t.Fatalf("32 captures left %d files", n)
	}
	content = m.grow(content, "more", 1)
	if left := m.files("*"); len(left) != 2 {
		t.Fatalf("33 captures left %v", left)
	}
	if got, err := io.ReadAll(opened.From(0)); err != nil || string(got) != content[:before.Size] {
		t.Errorf("a reader from before the merge got %q, %v", got, err)
	}
	content = m.grow(content, "later", 70)
	m.holds(content)
	g := m.session().Files[0].Newest()
	if g.ID != before.ID || !slices.Equal(g.Boundaries, []int64{0}) || !slices.Equal(g.Segments(), m.files("*.zst")) || len(g.Segments()) > 32 {
		t.Errorf("%s became %s, with the boundaries %v and the segments %v", before.ID, g.ID, g.Boundaries, g.Segments())
	}
	m.put(content[:100] + "rewritten\n")
	m.holds(content, content[:100]+"rewritten\n")
}

func TestLargeSegmentsAreLeftAlone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.put(records(1, mb/2))
	large := m.files("*.zst")[0]
	m.holds(m.grow(records(1, mb/2), "line", 32))
	if left := m.files("*.zst"); len(left) != 2 || left[0] != large {
		t.Errorf("left %v", left)
	}
}

func TestSupersededFilesDoNotComeBack(t *testing.T) {
	t.Parallel()
	a, b := newMachine(t), newMachine(t)
	content := a.grow("", "line", 20)
	union(a, b)
	content = a.grow(content, "more", 13)
	merged := a.files("*")
	union(b, a)
	union(a, b)
	for _, m := range []*machine{a, b} {
		m.holds(content)
		m.settle()
		m.holds(content)
	}
	if !slices.Equal(a.files("*"), merged) || len(b.files("*")) != len(merged) {
		t.Errorf("left %v and %v", a.files("*"), b.files("*"))
	}
}

func TestSupersededFilesStayUntilTheirSuccessorIsWhole(t *testing.T) {
	t.Parallel()
	a, old := newMachine(t), newMachine(t)
	content := a.grow("", "line", 32)
	union(a, old)
	a.grow(content, "more", 1)
	flip(t, a.files("*.zst")[0], 200)
	union(old, a)
	a.settle()
	if got, _ := a.salvage(); got != content+"\n" {
		t.Errorf("salvaged %q", got)
	}
}

func TestForkFromTheMiddleOfAMergedSegment(t *testing.T) {
	t.Parallel()
	a, b := newMachine(t), newMachine(t)
	shared := a.grow("", "shared", 10)
	union(a, b)
	home := a.grow(shared, "home", 30)
	b.now = a.now.Add(time.Hour)
	work := b.grow(shared, "work", 30)
	union(a, b)
	union(b, a)
	a.holds(home, work)
	before := a.session().Files[0].Generations
	a.settle()
	b.settle()
	union(b, a)
	a.holds(home, work)
	for i, g := range a.session().Files[0].Generations {
		if g.ID != before[i].ID || len(g.Segments()) > 9 {
			t.Errorf("%s became %s, in %v", before[i].ID, g.ID, g.Segments())
		}
	}
	if len(a.files("*")) != len(b.files("*")) {
		t.Errorf("the machines settled differently: %v and %v", a.files("*"), b.files("*"))
	}
}

// Each machine appends to its own copy, or takes up the other's, and their files
// are copied across at random.
func TestUnionsOfMergingStoresLoseNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		machines, contents := [2]*machine{newMachine(t), newMachine(t)}, [2]string{}
		var history []string
		for step := range 24 {
			i := random.IntN(2)
			m, other := machines[i], machines[1-i]
			m.now = other.now.Add(time.Hour)
			switch choice := random.IntN(6); {
			case choice == 0 && contents[1-i] != "":
				union(other, m)
				contents[i] = contents[1-i]
			case choice == 1 && contents[1-i] != "":
				union(other, m)
				m.settle()
			default:
				contents[i] = m.grow(contents[i], fmt.Sprint("step", step), 1+random.IntN(12))
				history = append(history, contents[i])
			}
		}
		for range 2 {
			for i, m := range machines {
				union(machines[1-i], m)
				m.settle()
			}
		}
		for _, m := range machines {
			var held []string
			for _, g := range m.session().Files[0].Generations {
				held = append(held, read(t, g))
			}
			for _, past := range history {
				if !slices.ContainsFunc(held, func(g string) bool { return strings.HasPrefix(g, past) }) {
					t.Fatalf("seed %d: no generation has %q", seed, past)
				}
			}
			if problems := m.problems(); len(problems) > 0 || len(m.files("*")) != len(machines[0].files("*")) {
				t.Fatalf("seed %d: %v, with the files %v", seed, problems, m.files("*"))
			}
		}
	}
}

func TestFailureAtEveryStepOfAMerge(t *testing.T) {
	t.Parallel()
	original := newMachine(t)
	content := original.grow("", "line", 32)
	for _, lostPart := range []bool{false, true} {
		for step, reached := 0, new(true); *reached; step++ {
			m := newMachine(t)
			union(original, m)
			if m.now = original.now; lostPart {
				must(t, os.Remove(m.files("manifest.*")[5]))
			}
			m.writeTo(m.path, content+"more\n")
			faulty, at := failAt(t, m, step, true)
			if _, err := archive.Capture(t.Context(), faulty, m.source(), m.now); (err != nil) != *at {
				t.Fatalf("step %d: %v", step, err)
			}
			reached = at
			m.settle()
			if got := read(t, m.session().Files[0].Newest()); !strings.HasPrefix(got, content) || len(m.problems()) > 0 || len(m.files(".tmp-*")) > 0 {
				t.Fatalf("step %d left %q, %v, in %v", step, got, m.problems(), m.files("*"))
			}
		}
	}
}

// BenchmarkCapture shows how little a session's past adds to a capture.
func BenchmarkCapture(b *testing.B) {
	for _, past := range []int{1, 1000} {
		b.Run(fmt.Sprint("after ", past), func(b *testing.B) {
			m := &machine{b, store.Store{Dir: b.TempDir()}, filepath.Join(b.TempDir(), "p", id+".jsonl"), time.Now()}
			m.grow("", strings.Repeat("word ", 160), past)
			for b.Loop() {
				m.capture()
			}
		})
	}
}
