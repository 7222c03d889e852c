// Package index is the SQLite file behind recall: passages of masked text, and
// FTS5 tables from terms to passages. docs/recall.md gives the format.
//
// It uses a rollback journal, so that a reader creates no file, and a checksum
// on every page, so that damage is an error and never a wrong answer.
package index

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/carryover/carryover/transcript/store"
)

const (
	version     = 3
	application = 0x436f7672 // "Covr"
	pageSize    = 4096       // SQLite's default
	// patience is how long one side waits for the other's transaction.
	patience = 5 * time.Second
)

const schema = `
CREATE TABLE sessions(name TEXT PRIMARY KEY, project TEXT, stamp INTEGER) WITHOUT ROWID;
CREATE TABLE generations(id INTEGER PRIMARY KEY, session TEXT, file TEXT, name TEXT, tip TEXT, rewinds BLOB, state BLOB);
CREATE INDEX by_session ON generations(session, file, name);
CREATE TABLE blocks(last INTEGER PRIMARY KEY, generation INTEGER, data BLOB);
CREATE INDEX by_generation ON blocks(generation);
CREATE TABLE touches(generation INTEGER, turn INTEGER, path TEXT, PRIMARY KEY (generation, turn, path)) WITHOUT ROWID;
CREATE VIRTUAL TABLE talk USING fts5(text, context, tags, content='', contentless_delete=1, tokenize="ascii tokenchars '_'");
CREATE VIRTUAL TABLE tools USING fts5(text, context, tags, content='', contentless_delete=1, tokenize="ascii tokenchars '_'");
INSERT INTO talk(talk, rank) VALUES ('hashsize', 16777216);
INSERT INTO tools(tools, rank) VALUES ('hashsize', 16777216);`

// Table is one of the two FTS5 tables. Tools print ten times what is said, and
// in one table their words would decide which words count as rare.
type Table string

// The tables.
const (
	Talk  Table = "talk"  // the conversation, with its commands and errors
	Tools Table = "tools" // what else tools were given, and gave
)

// Tables returns both tables.
func Tables() [2]Table { return [...]Table{Talk, Tools} }

// ErrDamaged is wrapped by errors that only a new index mends.
// It is a constant so that another package can name it at no cost at start-up.
const ErrDamaged = damage("the index is damaged")

type damage string

func (d damage) Error() string { return string(d) }

// Path returns where a store keeps its index.
func Path(s store.Store) string { return s.Path("index", "index.db") }

// DB is an open index. It is not safe for concurrent use.
type DB struct {
	conn       *sqlite3.Conn
	path       string
	statements map[string]*sqlite3.Stmt
	codec      codec
	blocks     map[int64]*block // decoded in this Read, by their last number
	hasFTS     bool
}

// Open opens an index for reading. The error wraps fs.ErrNotExist if there is
// none of this format yet.
func Open(s store.Store) (*DB, error) {
	if err := checkHeader(Path(s)); err != nil {
		return nil, err
	}
	return connect(Path(s), overlaid(Path(s)))
}

// OpenInMemory returns an empty index that lasts until it is closed.
func OpenInMemory() (*DB, error) {
	db, err := connect("the index in memory", ":memory:")
	if err != nil {
		return nil, err
	}
	if err = db.loadFTS(); err == nil {
		err = db.exec(schema)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// OpenToWrite opens an index, and makes one if there is none of this format or
// an older one. The caller holds the store's lock on the index.
func OpenToWrite(s store.Store) (*DB, error) {
	err := checkHeader(Path(s))
	fresh := errors.Is(err, fs.ErrNotExist)
	if fresh {
		// SQLite would make the file readable by all. Git is told to leave it
		// out, since two machines' indexes do not merge.
		if err = Remove(s); err == nil {
			err = errors.Join(s.WriteCache(Path(s), nil), s.WriteCache(s.Path("index", ".gitignore"), []byte("*\n")))
		}
	}
	if err != nil {
		return nil, err
	}
	db, err := connect(Path(s), Path(s))
	if err != nil {
		return nil, err
	}
	if err = db.loadFTS(); err == nil {
		err = db.exec("PRAGMA synchronous=NORMAL; PRAGMA cache_size=-16384")
	}
	if err == nil && fresh {
		err = db.create()
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) create() error {
	if err := db.conn.EnableChecksums("main"); err != nil {
		return db.failure(err)
	}
	return db.transaction("IMMEDIATE", func() error {
		return db.exec(fmt.Sprintf("%s PRAGMA application_id=%d; PRAGMA user_version=%d", schema, application, version))
	})
}

// Remove deletes an index, unless a newer release wrote it.
func Remove(s store.Store) error {
	if err := checkHeader(Path(s)); errors.Is(err, store.ErrNewer) {
		return err
	}
	// A journal must not outlive its database, or it is played into the next.
	return errors.Join(os.RemoveAll(Path(s)+"-journal"), os.RemoveAll(Path(s)))
}

// checkHeader reads the format from the file itself: what a newer release
// wrote may look like damage to our SQLite.
func checkHeader(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: %w: it is not a regular file", path, ErrDamaged)
	}
	f, err := store.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var header [100]byte
	n, err := f.ReadAt(header[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	isSQLite := string(header[:16]) == "SQLite format 3\x00"
	format, owner := binary.BigEndian.Uint32(header[60:]), binary.BigEndian.Uint32(header[68:])
	const checksumSize, rollback = 8, "\x01\x01"
	switch {
	case n == 0, isSQLite && format < version:
		return fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case isSQLite && owner == application && format > version:
		return fmt.Errorf("%s has format %d: %w", path, format, store.ErrNewer)
	case !isSQLite, owner != application, header[20] != checksumSize, string(header[18:20]) != rollback:
		return fmt.Errorf("%s: %w: its header is wrong", path, ErrDamaged)
	}
	return nil
}

func connect(path, name string) (*DB, error) {
	db := &DB{path: path, statements: map[string]*sqlite3.Stmt{}}
	var err error
	if db.conn, err = sqlite3.OpenFlags(name, sqlite3.OPEN_READWRITE|sqlite3.OPEN_URI); err == nil {
		err = db.conn.BusyTimeout(patience)
	}
	if err != nil {
		db.Close()
		return nil, db.failure(err)
	}
	return db, nil
}

// loadFTS reads the file and so may wait for a writer, which Open must not.
func (db *DB) loadFTS() error {
	if db.hasFTS {
		return nil
	}
	err := db.failure(fts5.Register(db.conn))
	db.hasFTS = err == nil
	return err
}

// Close ends the use of an index. All that was committed is on disk already.
func (db *DB) Close() {
	for _, stmt := range db.statements {
		_ = stmt.Close() // it repeats the error of its last run
	}
	_ = db.conn.Close()
}

// Read runs f on one state of the index, and stops it when ctx ends.
func (db *DB) Read(ctx context.Context, f func() error) error {
	db.blocks = nil
	err := db.transaction("DEFERRED", func() error {
		defer db.conn.SetInterrupt(db.conn.SetInterrupt(ctx))
		if err := db.loadFTS(); err != nil {
			return err
		}
		return f()
	})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Check reads every page.
func (db *DB) Check(ctx context.Context) error {
	return db.Read(ctx, func() error {
		verdict := ""
		err := db.query("PRAGMA quick_check(1)").each(func(row *sqlite3.Stmt) { verdict = row.ColumnText(0) })
		if err == nil && verdict != "ok" {
			return db.damaged("a page fails its check")
		}
		return err
	})
}
