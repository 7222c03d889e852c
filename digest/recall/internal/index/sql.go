package index

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/carryover/carryover/transcript/store"
)

// statement is a query whose parameters are being bound, in order. It keeps
// its first error for run or each to return.
type statement struct {
	db    *DB
	stmt  *sqlite3.Stmt
	bound int
	err   error
}

// sql puts the table's name in the place of each "@".
func (t Table) sql(text string) string { return strings.ReplaceAll(text, "@", string(t)) }

func (db *DB) query(sql string) *statement {
	s := &statement{db: db, stmt: db.statements[sql]}
	if s.stmt == nil {
		if s.stmt, _, s.err = db.conn.Prepare(sql); s.err == nil {
			db.statements[sql] = s.stmt
		}
	}
	return s
}

func (s *statement) bind(to func(parameter int) error) *statement {
	if s.bound++; s.err == nil {
		s.err = to(s.bound)
	}
	return s
}

func (s *statement) int(v int64) *statement {
	return s.bind(func(i int) error { return s.stmt.BindInt64(i, v) })
}

func (s *statement) text(v string) *statement {
	return s.bind(func(i int) error { return s.stmt.BindText(i, v) })
}

func (s *statement) blob(v []byte) *statement {
	return s.bind(func(i int) error { return s.stmt.BindBlob(i, v) })
}

func (s *statement) run() error { return s.each(func(*sqlite3.Stmt) {}) }

func (s *statement) each(visit func(row *sqlite3.Stmt)) error {
	if s.err != nil {
		return s.db.failure(s.err)
	}
	for s.stmt.Step() {
		visit(s.stmt)
	}
	err := s.stmt.Err()
	_ = s.stmt.Reset() // it repeats err
	return s.db.failure(err)
}

func (db *DB) exec(sql string) error { return db.failure(db.conn.Exec(sql)) }

func (db *DB) transaction(mode string, f func() error) error {
	if err := db.exec("BEGIN " + mode); err != nil {
		return err
	}
	err := f()
	if err == nil {
		err = db.exec("COMMIT")
	}
	if err != nil {
		_ = db.conn.Exec("ROLLBACK") // some errors have done so already
	}
	return err
}

// failure names the file, and sorts SQLite's errors into those that callers tell apart.
func (db *DB) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.BUSY):
		err = store.ErrLocked
	// Our statements are constants, so a plain ERROR means that the tables are not ours.
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB), errors.Is(err, sqlite3.IOERR_DATA),
		errors.Is(err, sqlite3.ERROR), errors.Is(err, sqlite3.CONSTRAINT):
		return db.damaged(err.Error())
	}
	return fmt.Errorf("%s: %w", db.path, err)
}

func (db *DB) damaged(cause string) error {
	return fmt.Errorf("%s: %w: %s", db.path, ErrDamaged, cause)
}
