package recall

import (
	"slices"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/testdata/sandbox"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

const (
	first  = "11111111-aaaa-4000-8000-000000000001"
	second = "22222222-bbbb-4000-8000-000000000002"
)

// world is a store and a Claude Code folder.
type world struct {
	*testing.T
	store  store.Store
	claude string
}

func newWorld(t *testing.T) world {
	t.Parallel()
	return world{t, sandbox.Store(t), t.TempDir()}
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// archive saves and captures a session, with the subagents given after it.
func (w world) archive(session *fake.Transcript, subagents ...*fake.Transcript) {
	w.Helper()
	for _, sub := range subagents {
		sub.Save(w, w.claude)
	}
	src, err := archive.Gather(session.Save(w, w.claude))
	w.must(err)
	_, err = archive.Capture(w.Context(), w.store, src, time.Now())
	w.must(err)
}

func (w world) update() Result {
	w.Helper()
	result, err := Update(w.Context(), w.store, Options{})
	w.must(err)
	return result
}

func (w world) index(session *fake.Transcript, subagents ...*fake.Transcript) {
	w.Helper()
	w.archive(session, subagents...)
	w.update()
}

func (w world) try(q Query) ([]Hit, error) {
	x, err := Open(w.store)
	if err != nil {
		return nil, err
	}
	defer x.Close()
	return x.Search(w.Context(), q)
}

func (w world) search(q Query) []Hit {
	w.Helper()
	hits, err := w.try(q)
	w.must(err)
	return hits
}

// expect checks the records that some words find in any project, in order.
// Replies count only if they are listed.
func (w world) expect(words string, uuids ...string) []Hit {
	w.Helper()
	hits := slices.DeleteFunc(w.search(Query{Text: words, Limit: 20}), func(h Hit) bool { return h.Reply && !slices.Contains(uuids, h.Record) })
	if !slices.EqualFunc(hits, uuids, func(h Hit, uuid string) bool { return h.Record == uuid }) {
		w.Fatalf("%q found %+v, want %v", words, hits, uuids)
	}
	return hits
}

func secret() string { return "ghp_" + "Zx81Kq0PmW3vTy7Bn5Lc2Hd9Fs4Gj6Ra0EuQ" }
