package index

import "context"

// Merge joins the FTS5 table's segments, since a query seeks in each of them.
// It works in short transactions, and stops between two when ctx ends.
func (db *DB) Merge(ctx context.Context) error {
	// A negative number of pages starts a merge of all segments, and a positive one goes on with it.
	for pages := int64(-1000); ctx.Err() == nil; pages = max(pages, -pages) {
		before := db.conn.TotalChanges()
		if err := db.query("INSERT INTO terms(terms, rank) VALUES ('merge', ?)").int(pages).run(); err != nil {
			return err
		}
		if db.conn.TotalChanges()-before < 2 { // that is how FTS5 says that it had nothing to do
			break
		}
	}
	return nil
}
