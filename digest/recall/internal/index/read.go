package index

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/ncruces/go-sqlite3"
)

// Session is what the index knows of an archived session.
type Session struct {
	Project string
	// Stamp is that of the session's archive when all of it had been read, or zero.
	Stamp int64
}

// Sessions returns the sessions that the index has met, by id.
func (db *DB) Sessions() (map[string]Session, error) {
	all := map[string]Session{}
	err := db.query("SELECT name, project, stamp FROM sessions").each(func(row *sqlite3.Stmt) {
		all[row.ColumnText(0)] = Session{row.ColumnText(1), row.ColumnInt64(2)}
	})
	return all, err
}

// Indexed returns the ids of the sessions of which something has been read, or
// that have nothing to read.
func (db *DB) Indexed() (map[string]bool, error) {
	ids := map[string]bool{}
	err := db.query("SELECT session FROM generations UNION SELECT name FROM sessions WHERE stamp != 0").
		each(func(row *sqlite3.Stmt) { ids[row.ColumnText(0)] = true })
	return ids, err
}

// Scope is the part of the index to search.
type Scope struct {
	Passages  int // how many lie in it
	low, high Key
	ranges    []keyRange // from the highest down
	lowest    Tier
}

// keyRange is one project's part of a Scope.
type keyRange struct {
	low, high Key
	passages  int
}

// Scope returns the keys of a project, or of all for "". With spoken, it
// leaves out tools.
func (db *DB) Scope(project string, spoken bool) (Scope, error) {
	s, column := Scope{}, 1
	if spoken {
		s.lowest, column = Summaries, 2
	}
	err := db.query("SELECT id, passages, spoken FROM projects WHERE ? IN (path, '')").text(project).each(func(row *sqlite3.Stmt) {
		id, passages := row.ColumnInt64(0), row.ColumnInt(column)
		if s.Passages += passages; passages > 0 {
			s.ranges = append(s.ranges, keyRange{firstKey(id, s.lowest), firstKey(id, Users) | (1<<tierShift - 1), passages})
		}
	})
	slices.SortFunc(s.ranges, func(a, b keyRange) int { return cmp.Compare(b.high, a.high) })
	if n := len(s.ranges); n > 0 {
		s.low, s.high = s.ranges[n-1].low, s.ranges[0].high
	}
	return s, err
}

// Keys returns the passages in a scope that hold a term, from the highest key
// down. If there are more than limit, it gives each project's highest, about
// twice limit at most, and reports the cut.
func (db *DB) Keys(s Scope, term string, limit int) (keys []Key, cut bool, err error) {
	if len(s.ranges) == 0 {
		return nil, false, nil
	}
	var last Key
	read := func(low, high Key, limit int) (n int) {
		err = db.eachMatch(Holds(term), low, high, limit, func(key Key) {
			if last, n = key, n+1; last.Tier() >= s.lowest {
				keys = append(keys, last)
			}
		})
		return n
	}
	// Most terms are rare, and then one seek does for every project.
	cut = read(s.low, s.high, limit) == limit
	const fewest = 32
	for _, r := range s.ranges[1:] {
		if cut && err == nil && r.low < last {
			read(r.low, min(r.high, last-1), max(limit*r.passages/s.Passages, fewest))
		}
	}
	return keys, cut, err
}

// Origin says where a passage was read.
type Origin struct {
	Session string
	Project string
	File    string // as the archive names it
	Rewound bool
}

// Passage returns the passage that has a key.
func (db *DB) Passage(key Key) (Passage, Origin, error) {
	var (
		origin  Origin
		list    []Passage
		rewinds []byte
		bad     error
	)
	err := db.query(`SELECT data, session, project, file, rewinds FROM blocks
		CROSS JOIN generations ON generations.id = generation CROSS JOIN sessions ON sessions.name = session
		WHERE last >= ? ORDER BY last LIMIT 1`).int(key.number()).each(func(row *sqlite3.Stmt) {
		list, bad = db.codec.decode(row.ColumnRawBlob(0))
		origin, rewinds = Origin{Session: row.ColumnText(1), Project: row.ColumnText(2), File: row.ColumnText(3)}, row.ColumnBlob(4, nil)
	})
	if err != nil {
		return Passage{}, origin, err
	}
	i := slices.IndexFunc(list, func(p Passage) bool { return p.Key == key })
	if i < 0 || bad != nil {
		return Passage{}, origin, db.damaged("a passage is missing")
	}
	origin.Rewound = Rewinds(rewinds).Cover(list[i].Seq)
	return list[i], origin, nil
}

// Rewinds lists the spans of a conversation that were abandoned, as pairs of
// 8-byte Seqs.
type Rewinds []byte

// With adds the span from one Seq up to, and not including, another.
func (r Rewinds) With(from, to int64) Rewinds {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(r, uint64(from)), uint64(to))
}

// Cover reports whether a record was abandoned.
func (r Rewinds) Cover(seq int64) bool {
	for ; len(r) >= 16; r = r[16:] {
		if binary.BigEndian.Uint64(r) <= uint64(seq) && uint64(seq) < binary.BigEndian.Uint64(r[8:]) {
			return true
		}
	}
	return false
}
