package archive_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// union copies one archive over another, as rsync does. No file that both have
// may differ, or git could not merge them.
func union(from, to *machine) {
	t := to.t
	t.Helper()
	root := from.store.Path("archive")
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		must(t, err)
		target := to.store.Path("archive", path[len(root):])
		if held, err := os.ReadFile(target); err == nil && !bytes.Equal(held, data) {
			t.Fatalf("both sides wrote %s, differently", entry.Name())
		}
		must(t, os.MkdirAll(filepath.Dir(target), 0o700))
		return os.WriteFile(target, data, 0o600)
	}))
}

func TestMergeOfOneSessionAtDifferentLengths(t *testing.T) {
	content := records(1, 3*mb)
	for name, cuts := range map[string][2][]int{
		"no cut in common":          {{1000, len(content)}, {2*mb + 7}},
		"the first cut in common":   {{1000, len(content)}, {1000, 5000}},
		"the same cuts":             {{1000, len(content)}, {1000}},
		"equal, but cut unlike":     {{1000, len(content)}, {len(content)}},
		"the shorter one came last": {{len(content)}, {10, 20, 30}},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := newMachine(t), newMachine(t)
			for i, m := range []*machine{a, b} {
				for _, cut := range cuts[i] {
					m.put(content[:cut])
				}
			}
			before := b.session().Files[0].Newest()
			union(a, b)
			union(b, a)
			a.holds(content)
			b.holds(content)
			if g, err := a.session().Generation(before.ID); err != nil || read(t, g)[:before.Size] != content[:before.Size] {
				t.Errorf("an address from before the merge: %v", err)
			}
			if result := b.capture(); result.Changed {
				t.Errorf("the shorter transcript was taken for a truncation: %+v", result)
			}
			b.put(content + "more\n")
			b.holds(content + "more\n")
		})
	}
}

func TestMergeOfASessionContinuedOnBothMachines(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	a.put("shared\n")
	union(a, b)
	a.put("shared\nat home\n")
	b.now = a.now.Add(time.Hour)
	b.put("shared\nat work\n")
	union(a, b)
	union(b, a)
	a.holds("shared\nat home\n", "shared\nat work\n")
	home, work := a.session().Files[0].Generations[0].ID, a.session().Files[0].Generations[1].ID
	if other := b.session().Files[0].Generations; home == work || other[0].ID != home || other[1].ID != work {
		t.Errorf("ids %s and %s here, but %s and %s there", home, work, other[0].ID, other[1].ID)
	}
	if a.capture().Changed {
		t.Error("an unchanged transcript was captured again")
	}
	a.put("shared\nat home\nagain\n")
	a.holds("shared\nat work\n", "shared\nat home\nagain\n")
	if got := a.session().Files[0].Newest().ID; got != home {
		t.Errorf("growing changed the id from %s to %s", home, got)
	}
}

func TestOldCopyIsNoTruncation(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	b.writeTo(b.path, "one\n")
	a.now = b.now
	a.put("one\ntwo\n")
	union(a, b)
	b.capture()
	b.holds("one\ntwo\n")
}
