package notes

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func (m machine) scan() Scan {
	return Scan{Folder: filepath.Join(m.Root(), "-home-dev-shop", "memory"), Project: shop, Consent: true}
}

func (m machine) write(name, content string) string {
	path := filepath.Join(m.scan().Folder, name)
	m.must(store.Disk{}.WriteCache(path, []byte(content)))
	return path
}

func (m machine) reconcile() []Item {
	m.t.Helper()
	_, err := Reconcile(m.t.Context(), m.Capturer, m.scan())
	m.must(err)
	items, err := Pending(m.Store, shop)
	m.must(err)
	return items
}

func described(text string) string { return "---\nname: x\ndescription: " + text + "\n---\nBody.\n" }

func TestANoteFollowsItsFile(t *testing.T) {
	m := newMachine(t)
	path := m.write("a.md", described("one"))
	info, _ := os.Stat(path)
	m.reconcile()
	m.want("one")
	m.write("a.md", described("two"))
	m.must(os.Chtimes(path, info.ModTime(), info.ModTime())) // only the content tells
	m.reconcile()
	m.want("two")
	m.write("a.md", described("three"))
	m.reconcile()
	m.must(os.RemoveAll(m.scan().Folder))
	m.reconcile()
	m.want()
	ids, _ := archive.IDs(m.Store)
	if len(ids) != 1 {
		t.Fatalf("archived %q", ids)
	}
	if s, err := archive.Load(m.Store, ids[0]); err != nil || len(s.Files[0].Generations) < 2 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestAMemoryFileIsArchivedOnceTheArchiveIsOn(t *testing.T) {
	m := newMachine(t)
	m.write("a.md", described("one"))
	for want, config := range []string{"archive: {enabled: false}", ""} {
		m.must(m.Store.WriteCache(m.Store.ConfigPath(), []byte(config)))
		m.reconcile()
		if ids, _ := archive.IDs(m.Store); len(ids) != want {
			t.Errorf("with %q, archived %q", config, ids)
		}
	}
}

func TestARemovedNoteStaysRemoved(t *testing.T) {
	m := newMachine(t)
	m.write("a.md", described("private fact"))
	m.reconcile()
	m.remove(noteID(shop, "", "private fact"))
	m.wantErased("private fact")
	m.must(os.RemoveAll(m.Store.Path("cache")))
	m.reconcile()
	m.want()
	m.wantErased("private fact")
	m.write("a.md", described("another"))
	m.reconcile()
	m.want("another")
}

func TestThePendingItemsLife(t *testing.T) {
	m := newMachine(t)
	path := m.write("a.md", "one\n")
	items := m.reconcile()
	if len(items) != 1 || items[0].Text != "one" {
		t.Fatalf("%+v", items)
	}
	m.must(Close(m.Capturer, items[0]))
	m.write("a.md", "one\n")
	m.walk(func(name string, _ []byte) {
		if filepath.Dir(name) == filepath.Join("cache", "memory") {
			m.must(os.WriteFile(m.Store.Path(name), []byte("damaged"), 0o600))
		}
	})
	if open := m.reconcile(); len(open) != 0 {
		t.Errorf("the same content reopened %+v", open)
	}
	m.write("a.md", "two\n")
	if open := m.reconcile(); len(open) != 1 || open[0].ID != items[0].ID {
		t.Errorf("an edit gave %+v", open)
	}
	m.must(os.Remove(path))
	if open := m.reconcile(); len(open) != 0 {
		t.Errorf("a deleted file left %+v", open)
	}
}

func TestUnchangedFilesAreNotNews(t *testing.T) {
	m := newMachine(t)
	m.write("a.md", "one")
	m.write("b.md", described("two"))
	m.write("c.md", "three")
	m.reconcile()
	if got, err := Reconcile(t.Context(), m.Capturer, m.scan()); got != (Changes{Files: 3}) || err != nil {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestScope(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{"MEMORY.md", "a.txt", ".b.md", "sub/c.md", "d.md/e"} {
		m.write(name, "text")
	}
	_ = os.Symlink("a.txt", filepath.Join(m.scan().Folder, "link.md")) // where links can be made
	if items := m.reconcile(); len(items) != 0 || Stamp(m.scan().Folder) != 0 {
		t.Errorf("%+v", items)
	}
}

func TestDiscoverGoesByTheTranscripts(t *testing.T) {
	m := newMachine(t)
	m.write("a.md", "text")
	if got := Discover(m.Capturer, "/elsewhere"); len(got) != 0 {
		t.Errorf("%+v", got)
	}
	if got := Discover(m.Capturer, "/home/dev-shop"); len(got) != 1 {
		t.Errorf("by its name: %+v", got)
	}
	s := fake.New("s1")
	s.Turn("Hello.")
	s.Save(t, m.ClaudeDir)
	if got := Discover(m.Capturer, "/home/dev-shop"); len(got) != 1 || got[0].Project != filepath.Clean(shop) {
		t.Errorf("%+v", got)
	}
}

func TestDescription(t *testing.T) {
	for content, want := range map[string]string{
		described("plain"):                                 "plain",
		described("Tests: see PR #12"):                     "Tests: see PR #12",
		described(`"say \"hi\"" # why`):                    `say "hi"`,
		described(`"make" comes first`):                    `"make" comes first`,
		described(">-\n  one\n  two\ntype: user"):          "one two",
		described("one\n  two"):                            "one two",
		"\ufeff---\r\ndescription: windows\r\n---\r\nBody": "windows",
		"---\ndescription: bare\n---":                      "bare",
		described(""):                                      "",
		described(`""`):                                    "",
		"---\nmeta:\n  description: nested\n---\n":         "",
		"---\ndescription: never closed\n":                 "",
		"description: no frontmatter\n":                    "",
	} {
		if got, _ := parseMemory([]byte(content)); clean(got) != want {
			t.Errorf("%q gives %q", content, got)
		}
	}
}
