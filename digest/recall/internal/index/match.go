package index

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// Condition says which terms a passage must hold, in the syntax of FTS5.
type Condition string

// Holds is the condition of one term, which is letters and digits.
func Holds(term string) Condition { return Condition(`"` + term + `"`) }

// Starts is the condition of any term that starts like this one.
func Starts(term string) Condition { return Holds(term) + "*" }

// InText is met by a passage's own text, and not by its context.
func InText(c Condition) Condition { return "text:" + c }

// All joins at least one condition.
func All(list ...Condition) Condition { return join(list, " AND ") }

// Any joins at least one condition.
func Any(list ...Condition) Condition { return join(list, " OR ") }

func join(list []Condition, operator string) Condition {
	parts := make([]string, len(list))
	for i, c := range list {
		parts[i] = string(c)
	}
	return Condition("(" + strings.Join(parts, operator) + ")")
}

// Terms counts the lookups that a condition needs.
func (c Condition) Terms() int { return strings.Count(string(c), `"`) / 2 }

// Size returns the bytes of the index, or zero if that cannot be told.
func (db *DB) Size() int64 {
	info, err := os.Stat(db.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// Latest returns the latest passages in a scope that meet a condition.
func (db *DB) Latest(t Table, s Scope, c Condition, limit int) (ids []ID, err error) {
	low, high := s.ids()
	err = db.query(t.sql("SELECT rowid FROM @ WHERE @ MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?")).
		text(string(All(append([]Condition{c}, s.Conditions...)...))).int(int64(low)).int(int64(high)).int(int64(limit)).
		each(func(row *sqlite3.Stmt) { ids = append(ids, ID(row.ColumnInt64(0))) })
	return ids, err
}

// Ranked is a passage with its BM25 score, which is above zero.
type Ranked struct {
	ID    ID
	Score float64
}

// Rank returns the best of some passages that meet a condition, and of equals
// the latest first. A word in the context counts for less than one in the text.
func (db *DB) Rank(t Table, c Condition, among []ID, limit int) (best []Ranked, err error) {
	if len(among) == 0 {
		return nil, nil
	}
	list, _ := json.Marshal(among) // numbers cannot fail
	// The "+" keeps SQLite from running the match anew for each id.
	err = db.query(t.sql(`SELECT rowid, -bm25(@, 1, 0.25, 0) AS score FROM @ WHERE @ MATCH ? AND rowid BETWEEN ? AND ?
		AND +rowid IN (SELECT value FROM json_each(?)) ORDER BY score DESC, rowid DESC LIMIT ?`)).
		text(string(c)).int(int64(slices.Min(among))).int(int64(slices.Max(among))).text(string(list)).int(int64(limit)).
		each(func(row *sqlite3.Stmt) { best = append(best, Ranked{ID(row.ColumnInt64(0)), row.ColumnFloat(1)}) })
	return best, err
}
