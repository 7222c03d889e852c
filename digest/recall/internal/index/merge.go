package index

import (
	"cmp"
	"context"
)

// Merge joins the FTS5 tables' segments, since a query seeks in each of them.
// It works in short transactions, and stops between two when ctx ends.
func (db *DB) Merge(ctx context.Context) error {
	return cmp.Or(db.merge(ctx, Talk), db.merge(ctx, Tools))
}

func (db *DB) merge(ctx context.Context, t Table) error {
	// A negative number of pages starts a merge of all segments, and a positive one goes on with it.
	for pages := int64(-1000); ctx.Err() == nil; pages = max(pages, -pages) {
		before := db.conn.TotalChanges()
		if err := db.query(t.sql("INSERT INTO @(@, rank) VALUES ('merge', ?)")).int(pages).run(); err != nil {
			return err
		}
		if db.conn.TotalChanges()-before < 2 { // that is how FTS5 says that it had nothing to do
			break
		}
	}
	return nil
}
