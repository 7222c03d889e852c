package index

import (
	"errors"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/carryover/carryover/testdata/sandbox"
)

func TestMerge(t *testing.T) {
	db, err := OpenToWrite(sandbox.Store(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	w, err := db.NewWriter()
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		g := w.NewGeneration("s", "s.jsonl", "g")
		w.Add(g, "/shop", Passage{Table: Talk, Text: "ocelot"})
		w.Save(g)
		err = errors.Join(err, w.Commit(), w.Wait())
	}
	segments := func() (n int) {
		err = errors.Join(err, db.query("SELECT count(DISTINCT segid) FROM talk_idx").each(func(row *sqlite3.Stmt) { n = row.ColumnInt(0) }))
		return n
	}
	before := segments()
	err = errors.Join(err, db.Merge(t.Context()))
	after := segments()
	keys, keysErr := db.Latest(Talk, Scope{}, Holds("ocelot"), 10)
	if err := errors.Join(err, keysErr); err != nil || before != 3 || after != 1 || len(keys) != 3 {
		t.Errorf("%d segments became %d, with %d keys: %v", before, after, len(keys), err)
	}
}
