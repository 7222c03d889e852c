package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"
)

// wantTold checks what hooks are given, once the cache can be trusted and once from it.
func (m machine) wantTold(texts ...string) {
	m.t.Helper()
	for stamp, err := stampOf(m.Store, foldersOf(shop)); stamp == nil && err == nil; stamp, err = stampOf(m.Store, foldersOf(shop)) {
		time.Sleep(5 * time.Millisecond)
	}
	for range 2 {
		list, _, _ := Standing(m.Store, shop)
		var got []string
		for _, n := range list {
			got = append(got, n.Text)
		}
		if slices.Sort(got); !slices.Equal(got, texts) {
			m.t.Errorf("told %q, want %q", got, texts)
		}
	}
}

func (m machine) logFiles() []string {
	files, err := filepath.Glob(m.Store.Path("notes", key(shop), "*.json"))
	m.must(err)
	return files
}

func TestACurrentCacheIsAllThatAHookReads(t *testing.T) {
	m := newMachine(t)
	m.add(Note{Text: "as cached"})
	m.wantTold("as cached")
	m.must(os.WriteFile(m.logFiles()[0], []byte(`{"v":1,"seq":1,"op":"add","id":"0badcafe","text":"edited by hand"}`), 0o600))
	m.wantTold("as cached")
	m.must(Tidy(t.Context(), m.Store))
	m.wantTold("edited by hand")
}

func TestTheCacheFollowsACopyThatKeepsTimes(t *testing.T) {
	m, other := newMachine(t), newMachine(t)
	m.add(Note{Text: "mine"})
	other.add(Note{Text: "theirs", Source: Agent, Session: "s1"})
	m.wantTold("mine")
	dir := filepath.Dir(m.logFiles()[0])
	before, err := os.Stat(dir)
	m.must(err)
	data, err := os.ReadFile(other.logFiles()[0])
	m.must(err)
	path := filepath.Join(dir, filepath.Base(other.logFiles()[0]))
	m.must(os.WriteFile(path, data[:20], 0o600))
	m.must(os.Chtimes(dir, before.ModTime(), before.ModTime()))
	m.wantTold("mine")
	m.must(os.WriteFile(path, data, 0o600))
	m.wantTold("mine", "theirs")
	m.must(m.Store.WriteCache(m.Store.Path("forgotten", "s1"), nil))
	m.wantTold("mine")
	m.must(Tidy(t.Context(), m.Store))
	m.wantErased("theirs")
}

func TestACacheThatCannotBeUsedOrWritten(t *testing.T) {
	m := newMachine(t)
	m.add(Note{Text: "first"})
	m.wantTold("first")
	m.must(os.Truncate(cachePath(m.Store, foldersOf(shop)), 100))
	m.wantTold("first")
	m.add(Note{Text: "second"})
	m.Store.Fault = func(string, string) error { return os.ErrPermission }
	m.wantTold("first", "second")
}

func TestRemovingANoteTakesItFromTheCache(t *testing.T) {
	m := newMachine(t)
	id := m.add(Note{Text: "private fact"}).ID
	m.wantTold("private fact")
	m.remove(id)
	m.wantErased("private fact")
	m.wantTold()
}

func TestARepeatedLessonIsAnsweredFromTheCache(t *testing.T) {
	m := newMachine(t)
	first := m.learn(rule(Always, usePnpm, 1))
	m.wantTold("Prefer pnpm")
	if n, ok := cachedNote(m.Store, first.Note.log(m.Store), first.Note.ID); !ok || n != first.Note {
		t.Errorf("cached: %+v", n)
	}
	if again, later := m.learn(rule(Always, usePnpm, 1)), m.learn(rule(Always, usePnpm, 2)); again.New || again.Twice || !later.Twice {
		t.Errorf("%+v, then %+v", again, later)
	}
}

func TestAHookReadsAFewOfManyNotes(t *testing.T) {
	m := newMachine(t)
	m.add(Note{Text: "Refunds round towards the customer"})
	b := &book{store: m.Store, log: foldersOf(shop)}
	for i := range 600 {
		n := Note{ID: fmt.Sprintf("%08x", i), Text: fmt.Sprint("Fact ", i), Source: Agent, Time: time.Now(), Quote: fmt.Sprint("error: cannot open ", i, ".")}
		n.Moment = []Moment{Always, OnError, Moment(fmt.Sprint("run make t", i)), Moment(fmt.Sprint("edit p", i, "/**"))}[i%4]
		m.must(b.append(entry{Op: opAdd, Note: n}))
	}
	if list, more, _ := Standing(m.Store, shop); len(list)+more != 151 || more == 0 || list[0].Source != Person {
		t.Errorf("%d and %d more, first %+v", len(list), more, list[0])
	}
	if list, _ := Latest(m.Store, shop, "How is a refund rounded?"); len(list) != maxLatest+1 || list[0].Source != Person {
		t.Errorf("%d notes, first %+v", len(list), list[0])
	}
	c := openCache(m.Store, b.log)
	defer c.close()
	for want, o := range map[string]Occasion{"Fact 401": {Output: "error: cannot open 401."}, "Fact 402": {Command: "make t402"}, "Fact 403": {File: shop + "/p403/a.go"}} {
		read := len(c.places(newMatcher(shop, o).keys(c.Table), 1000))
		if list, _ := Due(m.Store, shop, o); len(list) != 1 || list[0].Text != want || read > 30 {
			t.Errorf("%+v: read %d notes for %+v", o, read, list)
		}
	}
}

func TestTheCacheSpellsEveryField(t *testing.T) {
	e := entry{Version: version, Seq: 7, Op: opAdd, Hash: "h", Superseded: []string{"a", "b"}, name: "n"}
	for field, value := range reflect.ValueOf(&e.Note).Elem().Fields() {
		switch value.Kind() {
		case reflect.String:
			value.SetString(field.Name)
		case reflect.Bool:
			value.SetBool(true)
		default:
			value.Set(reflect.ValueOf(day(len(field.Name))))
		}
	}
	data := e.appendTo(e.appendTo(nil))
	if got := decodeEntries(data[:len(data)-1]); len(got) != 1 || !reflect.DeepEqual(got[0], e) {
		t.Errorf("%+v", got)
	}
}

func TestForgettingScrubsOtherSessionsDigestsDespiteDamage(t *testing.T) {
	m := newMachine(t)
	lesson, fact := m.learn(rule(Always, usePnpm, 1)).Note, m.add(Note{Text: "private fact", Source: Agent, Session: "s01"})
	digest, dir := m.Store.Path("sessions", "s2", "digests", "d.md"), filepath.Dir(m.logFiles()[0])
	m.must(m.Store.WriteCache(digest, []byte("- "+lesson.Line()+"\n- "+fact.Line()+"\n- other\n")))
	m.must(m.Store.WriteCache(filepath.Join(dir, "8-x.json"), []byte(`{"text":"private too","session":"s01",`)))
	m.must(m.Store.WriteCache(filepath.Join(dir, "9-x.json"), []byte(`{"text":"unrelated`)))
	m.must(m.Forget(t.Context(), "s01"))
	m.must(Tidy(t.Context(), m.Store))
	m.wantErased("private")
	if data, _ := os.ReadFile(digest); string(data) != "- other\n" || len(m.logFiles()) != 1 {
		t.Errorf("the digest is %q, and the log %q", data, m.logFiles())
	}
}
