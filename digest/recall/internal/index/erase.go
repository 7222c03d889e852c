package index

import (
	"cmp"
	"slices"

	"github.com/ncruces/go-sqlite3"
)

// Erase takes sessions out of the index, and their words out of the file's
// bytes. It rewrites the whole file. The sessions stay listed until the last
// step, so that an Erase that was killed is repeated.
func (db *DB) Erase(ids []string) error {
	w, err := db.NewWriter()
	if err != nil {
		return err
	}
	if err := db.transaction("IMMEDIATE", func() error { return w.drop(ids) }); err != nil {
		return err
	}
	if err := db.exec("VACUUM; PRAGMA secure_delete=ON"); err != nil {
		return err
	}
	return db.transaction("IMMEDIATE", func() error {
		for _, id := range ids {
			if err := db.query("DELETE FROM sessions WHERE name = ?").text(id).run(); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *Writer) drop(ids []string) error {
	db := w.db
	if err := db.exec("CREATE TEMP TABLE dropped(generation INTEGER PRIMARY KEY, project TEXT)"); err != nil {
		return err
	}
	for _, id := range ids {
		err := db.query(`INSERT INTO dropped SELECT id, project FROM generations JOIN sessions ON sessions.name = session
			WHERE session = ?`).text(id).run()
		if err != nil {
			return err
		}
	}
	var rowids []int64
	var bad error
	err := db.query("SELECT data, project FROM blocks JOIN dropped USING (generation)").each(func(row *sqlite3.Stmt) {
		list, err := db.codec.decode(row.ColumnRawBlob(0))
		in := w.projects[row.ColumnText(1)]
		for _, p := range list {
			if rowids = append(rowids, int64(p.Key)); in != nil {
				in.count(p.Key, -1)
			}
		}
		if err != nil {
			bad = db.damaged(err.Error())
		}
	})
	if err = cmp.Or(err, bad, w.take().write(db)); err != nil {
		return err
	}
	slices.Sort(rowids)
	for _, rowid := range rowids {
		if err := db.query("DELETE FROM terms WHERE rowid = ?").int(rowid).run(); err != nil {
			return err
		}
	}
	// A deleted row is only a tombstone until its segment is merged.
	return db.exec(`INSERT INTO terms(terms) VALUES ('optimize');
		DELETE FROM blocks WHERE generation IN (SELECT generation FROM dropped);
		DELETE FROM generations WHERE id IN (SELECT generation FROM dropped);
		DELETE FROM projects WHERE passages = 0;
		DROP TABLE dropped`)
}
