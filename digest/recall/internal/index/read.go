package index

import (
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

// Origin says where a passage was read.
type Origin struct {
	Session string
	Project string
	File    string // as the archive names it
	Rewound bool
}

// Placed is a passage with its origin.
type Placed struct {
	Passage
	Origin

	block *block
	at    int
}

// Around returns p's text with up to reach passages of the same text on either
// side, as far as they lie in its block.
func (p Placed) Around(reach int) (text string) {
	list, from := p.block.passages, p.at
	for from > max(p.at-reach, 0) && list[from].Continues {
		from--
	}
	for i := from; i <= p.at || i < min(p.at+reach+1, len(list)) && list[i].Continues; i++ {
		text += list[i].Text
	}
	return text
}

// Apart returns how many passages on q is from p, or back, if both were cut from
// one copy of a record, and else zero.
func (p Placed) Apart(q Placed) int64 {
	if p.block.generation != q.block.generation || p.Seq != q.Seq {
		return 0
	}
	return max(p.ID.number()-q.ID.number(), q.ID.number()-p.ID.number())
}

// block is a row of the table blocks, decoded.
type block struct {
	last, generation int64
	origin           Origin
	rewinds          Rewinds
	passages         []Passage
}

func (b *block) placed(i int) Placed {
	p := Placed{b.passages[i], b.origin, b, i}
	p.Rewound = b.rewinds.Cover(p.Seq)
	return p
}

const selectBlock = `SELECT last, generation, session, project, file, rewinds, data FROM blocks
	CROSS JOIN generations ON generations.id = generation CROSS JOIN sessions ON sessions.name = session WHERE `

// block returns the block that a query on selectBlock gives, or nil.
func (db *DB) block(query *statement) (b *block, err error) {
	if db.blocks == nil {
		db.blocks = map[int64]*block{}
	}
	var bad error
	err = query.each(func(row *sqlite3.Stmt) {
		if b = db.blocks[row.ColumnInt64(0)]; b != nil {
			return
		}
		b = &block{
			last: row.ColumnInt64(0), generation: row.ColumnInt64(1), rewinds: row.ColumnBlob(5, nil),
			origin: Origin{Session: row.ColumnText(2), Project: row.ColumnText(3), File: row.ColumnText(4)},
		}
		if b.passages, bad = db.codec.decode(row.ColumnRawBlob(6)); bad == nil {
			db.blocks[b.last] = b
		}
	})
	if bad != nil {
		return nil, db.damaged(bad.Error())
	}
	return b, err
}

// Passage returns the passage that has an id.
func (db *DB) Passage(id ID) (Placed, error) {
	b, err := db.block(db.query(selectBlock + "last >= ? ORDER BY last LIMIT 1").int(id.number()))
	if err != nil {
		return Placed{}, err
	}
	if b != nil {
		if i := slices.IndexFunc(b.passages, func(p Passage) bool { return p.ID == id }); i >= 0 {
			return b.placed(i), nil
		}
	}
	return Placed{}, db.damaged("a passage is missing")
}

// After visits the passages that follow p in its transcript, for as long as
// visit returns true.
func (db *DB) After(p Placed, visit func(Placed) bool) (err error) {
	for b, from := p.block, p.at+1; b != nil && err == nil; from = 0 {
		for i := from; i < len(b.passages); i++ {
			if !visit(b.placed(i)) {
				return nil
			}
		}
		b, err = db.block(db.query(selectBlock + "generation = ? AND last > ? ORDER BY last LIMIT 1").int(b.generation).int(b.last))
	}
	return err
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
