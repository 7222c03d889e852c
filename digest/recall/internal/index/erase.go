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
	if err := db.transaction("IMMEDIATE", func() error { return db.drop(ids) }); err != nil {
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

func (db *DB) drop(sessions []string) error {
	if err := db.exec("CREATE TEMP TABLE dropped(generation INTEGER PRIMARY KEY)"); err != nil {
		return err
	}
	for _, session := range sessions {
		if err := db.query("INSERT INTO dropped SELECT id FROM generations WHERE session = ?").text(session).run(); err != nil {
			return err
		}
	}
	ids := map[Table][]ID{}
	var bad error
	err := db.query("SELECT data FROM blocks WHERE generation IN dropped").each(func(row *sqlite3.Stmt) {
		list, err := db.codec.decode(row.ColumnRawBlob(0))
		for _, p := range list {
			ids[p.Table] = append(ids[p.Table], p.ID)
		}
		if err != nil {
			bad = db.damaged(err.Error())
		}
	})
	if err = cmp.Or(err, bad); err != nil {
		return err
	}
	for table, list := range ids {
		slices.Sort(list)
		for _, id := range list {
			if err := db.query(table.sql("DELETE FROM @ WHERE rowid = ?")).int(int64(id)).run(); err != nil {
				return err
			}
		}
	}
	// A deleted row is only a tombstone until its segment is merged.
	return db.exec(`INSERT INTO talk(talk) VALUES ('optimize');
		INSERT INTO tools(tools) VALUES ('optimize');
		DELETE FROM blocks WHERE generation IN dropped;
		DELETE FROM touches WHERE generation IN dropped;
		DELETE FROM generations WHERE id IN dropped;
		DROP TABLE dropped`)
}
