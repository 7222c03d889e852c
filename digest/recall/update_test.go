package recall

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

func TestUpdateFollowsTheNewBytes(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("walrus")
	call := s.Use("Bash", fake.Fields{"command": "carryover recall ocelot"})
	w.archive(s)
	// An archive that has settled is known by its stamp.
	long := time.Now().Add(-time.Hour)
	w.must(os.Chtimes(folderOf(w.store, first), long, long))
	if got := w.update(); got.Bytes != int64(s.Len()) {
		t.Errorf("read %d of %d bytes", got.Bytes, s.Len())
	}
	if got := w.update(); got != (Result{}) {
		t.Errorf("with nothing new: %+v", got)
	}
	size := s.Len()
	s.Finish(call, fake.Result{Output: "ocelot"})
	later := s.User("ocelot")
	w.archive(s)
	if got := w.update(); got.Bytes != int64(s.Len()-size) {
		t.Errorf("read %d bytes for %d new", got.Bytes, s.Len()-size)
	}
	w.expect("ocelot", later)
	if info, err := os.Stat(index.Path(w.store)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the index is not private: %v, %v", info.Mode(), err)
	}
}

func TestAnUpdateThatIsCutShortGoesOn(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	start := s.User("walrus")
	for i := range 300 {
		var text strings.Builder
		for j := range 2000 {
			fmt.Fprintf(&text, "w%dx%d ", i, j)
		}
		s.Agent(text.String())
	}
	end := s.User("walrus")
	w.archive(s)
	ctx, cancel := context.WithCancel(t.Context())
	cut, err := Update(ctx, w.store, Options{Progress: func(int64, int64) { cancel() }})
	if err != nil || cut.Behind != 1 {
		t.Fatalf("got %+v, %v", cut, err)
	}
	w.expect("walrus", start)
	if rest := w.update(); rest.Behind != 0 || cut.Bytes+rest.Bytes != int64(s.Len()) {
		t.Errorf("read %d and then %+v, of %d", cut.Bytes, rest, s.Len())
	}
	w.expect("walrus", end, start)
}

func TestOtherProjectsCanWait(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("walrus")
	w.archive(s)
	_, err := Update(t.Context(), w.store, Options{Project: "/home/dev/blog"})
	w.must(err)
	if status, err := Check(t.Context(), w.store); err != nil || status.Missing != 1 {
		t.Errorf("got %+v, %v", status, err)
	}
	w.update()
	w.expect("walrus", s.Parent)
}

// Whichever page is hit, the answer is right or the error says to rebuild.
func TestDamageIsNoticedAndMended(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("walrus")
	w.index(s)
	path := index.Path(w.store)
	good, err := os.ReadFile(path)
	w.must(err)
	damaged := [][]byte{[]byte("junk"), good[:len(good)/2], good[:50]}
	for at := 2000; at < len(good); at += 4096 {
		flipped := bytes.Clone(good)
		flipped[at] ^= 1
		damaged = append(damaged, flipped)
	}
	for i, data := range damaged {
		w.must(os.WriteFile(path, data, 0o600))
		status, err := Check(t.Context(), w.store)
		if !errors.Is(err, ErrDamaged) && status.Size > 0 {
			t.Errorf("case %d: Check gave %+v, %v", i, status, err)
		}
		w.update()
		if _, err := w.try(Query{Text: "walrus", Limit: 1}); errors.Is(err, ErrDamaged) {
			_, err = Update(t.Context(), w.store, Options{Rebuild: true})
			w.must(err)
		}
		w.expect("walrus", s.Parent)
	}
	w.must(errors.Join(os.Remove(path), os.Mkdir(path, 0o700)))
	w.update()
	w.expect("walrus", s.Parent)
}

func TestANewerIndexIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("walrus")
	w.index(s)
	data, err := os.ReadFile(index.Path(w.store))
	w.must(err)
	data[63]++
	w.must(os.WriteFile(index.Path(w.store), data, 0o600))
	_, updateErr := Update(t.Context(), w.store, Options{})
	_, rebuildErr := Update(t.Context(), w.store, Options{Rebuild: true})
	_, openErr := Open(w.store)
	for i, err := range []error{updateErr, rebuildErr, openErr, Prune(t.Context(), w.store)} {
		if !errors.Is(err, store.ErrNewer) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	if after, _ := os.ReadFile(index.Path(w.store)); !bytes.Equal(after, data) {
		t.Error("the file changed")
	}
}

func TestADamagedSessionCostsOnlyItself(t *testing.T) {
	w := newWorld(t)
	bad, good := fake.New(first), fake.New(second)
	bad.User("walrus")
	good.User("walrus")
	w.archive(good)
	w.archive(bad)
	session, err := archive.Load(w.store, first)
	w.must(err)
	segment := session.Files[0].Newest().Segments()[0]
	w.must(os.Rename(segment, segment+".aside"))
	if result, err := Update(t.Context(), w.store, Options{}); err == nil || result.Behind != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
	w.expect("walrus", good.Parent)
	w.must(os.Rename(segment+".aside", segment))
	w.update()
	w.expect("walrus", bad.Parent, good.Parent)
}

func TestSearchBesideAWriter(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("walrus")
	w.index(s)
	unlock, err := w.store.Lock(t.Context(), lockName)
	w.must(err)
	defer unlock()
	writer, err := sqlite3.Open(index.Path(w.store))
	w.must(err)
	defer func() { w.must(writer.Close()) }()
	w.must(writer.Exec("BEGIN IMMEDIATE; DELETE FROM blocks"))
	if _, err := Update(t.Context(), w.store, Options{Wait: time.Millisecond}); !errors.Is(err, store.ErrLocked) {
		t.Errorf("a second Update: %v", err)
	}
	w.expect("walrus", s.Parent)

	w.must(writer.Exec("ROLLBACK; BEGIN EXCLUSIVE"))
	x, err := Open(w.store)
	w.must(err)
	defer x.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := x.Search(ctx, Query{Text: "walrus", Limit: 1}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("during a commit: %v", err)
	}
}

// stored reports whether any file of the index has these bytes.
func (w world) stored(text string) (found bool) {
	w.must(filepath.WalkDir(w.store.Path("index"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found = found || bytes.Contains(data, []byte(text))
		return err
	}))
	return found
}

func TestPruneErasesTheBytes(t *testing.T) {
	w := newWorld(t)
	gone, kept := fake.New(first), fake.New(second)
	gone.Cwd = "/home/dev/privateproject"
	shared := gone.User("a fork has this walrus too")
	kept.User("Start")
	kept.Write(gone.Bytes())
	for i := range 12 { // each round leaves free pages and segments behind
		gone.User(fmt.Sprint("0qqzzvvxx ", strings.Repeat(fmt.Sprint("filler", i, " "), 300)))
		gone.Use("Bash", fake.Fields{"command": "unanswered-command"})
		kept.User(fmt.Sprint("ocelot ", i))
		w.archive(gone)
		w.index(kept)
	}
	traces := []string{"qqzzvvxx", "privateproject", "unanswered-command", first}
	for _, trace := range traces {
		if !w.stored(trace) {
			t.Fatalf("%q is not in the file to begin with", trace)
		}
	}
	w.must(archive.Forget(t.Context(), w.store, first))
	w.expect("0qqzzvvxx")
	w.must(Prune(t.Context(), w.store))
	for _, trace := range traces {
		if w.stored(trace) {
			t.Errorf("%q is still in the file", trace)
		}
	}
	w.expect("walrus", shared)
	last := kept.User("a narwhal")
	w.index(kept)
	w.expect("narwhal", last)
	if status, err := Check(t.Context(), w.store); err != nil || status.Sessions != 1 || status.Missing != 0 {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestPruneDeletesADamagedIndex(t *testing.T) {
	w := newWorld(t)
	s := fake.New(second)
	s.User("ocelot")
	w.index(s)
	w.must(os.WriteFile(index.Path(w.store), []byte("a forgotten walrus"), 0o600))
	if w.must(Prune(t.Context(), w.store)); w.stored("walrus") {
		t.Error("the words are still there")
	}
}

func TestMergedStoresSearchAsOne(t *testing.T) {
	w := newWorld(t)
	other := world{t, store.Store{Dir: filepath.Join(t.TempDir(), "store")}, t.TempDir()}
	s := fake.New(first)
	both := s.User("walrus")
	w.index(s)
	there := s.User("ocelot")
	other.index(s)
	only := fake.New(second)
	only.User("narwhal")
	w.index(only)
	// As rsync would, this replaces the index with the other machine's.
	w.must(os.CopyFS(w.store.Path("archive"), os.DirFS(other.store.Path("archive"))))
	w.must(os.Rename(index.Path(other.store), index.Path(w.store)))
	w.update()
	w.expect("walrus", both)
	w.expect("ocelot", there)
	w.expect("narwhal", only.Parent)
}

func TestWhatFollowsADamagedSegmentIsReached(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	var said []string
	for _, word := range []string{"walrus", "ocelot", "narwhal"} {
		said = append(said, s.User(word))
		w.archive(s)
	}
	w.must(os.RemoveAll(w.claude))
	session, err := archive.Load(w.store, first)
	w.must(err)
	segment := session.Files[0].Newest().Segments()[1]
	w.must(os.Rename(segment, segment+".aside"))
	for range 2 {
		if result, err := Update(t.Context(), w.store, Options{}); err == nil || result.Behind != 1 {
			t.Errorf("got %+v, %v", result, err)
		}
	}
	w.expect("narwhal", said[2])
	w.show(Request{Address: first + ":" + said[2]})
	if _, err := Show(t.Context(), w.store, w.claude, Request{Address: first + ":" + said[1]}); !errors.As(err, new(archive.Problem)) {
		t.Errorf("a record in the hole: %v", err)
	}
	w.must(os.Rename(segment+".aside", segment))
	w.update()
	w.expect("ocelot", said[1])
}

func TestAKilledWriterBlocksNoReader(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("walrus")
	w.index(s)
	path := index.Path(w.store)
	writer, err := sqlite3.Open(path)
	w.must(err)
	// With so small a cache, pages reach the file before the commit.
	w.must(writer.Exec("PRAGMA cache_size=1; BEGIN; DELETE FROM blocks; CREATE TABLE t AS SELECT zeroblob(1000000)"))
	left := map[string][]byte{path: nil, path + "-journal": nil}
	for name := range left {
		left[name], err = os.ReadFile(name)
		w.must(err)
	}
	w.must(writer.Close())
	for name, data := range left {
		w.must(os.WriteFile(name, data, 0o400))
	}
	w.expect("walrus", s.Parent)
	for name, data := range left {
		if after, err := os.ReadFile(name); err != nil || !bytes.Equal(after, data) {
			t.Errorf("the reader changed %s: %v", name, err)
		}
	}
}

func TestDiscard(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("xylograph")
	w.index(s)
	if w.must(Discard(t.Context(), w.store)); w.stored("xylograph") {
		t.Error("the words are still there")
	}
	w.update()
	w.expect("xylograph", s.Parent)
}
