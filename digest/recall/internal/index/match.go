package index

import (
	"os"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// Condition says which terms a passage must hold. SQLite tests it by skipping
// through its lists, which costs much less than reading them with Keys.
type Condition string

// Holds is the condition of one term, which is letters and digits.
func Holds(term string) Condition { return Condition(`"` + term + `"`) }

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

// Meeting returns the passages in a scope that meet a condition, from the
// highest key down, and no more than limit.
func (db *DB) Meeting(s Scope, c Condition, limit int) (keys []Key, err error) {
	if s.Passages == 0 {
		return nil, nil
	}
	err = db.eachMatch(c, s.low, s.high, limit, func(key Key) { keys = append(keys, key) })
	return keys, err
}

func (db *DB) eachMatch(c Condition, low, high Key, limit int, visit func(Key)) error {
	return db.query("SELECT rowid FROM terms WHERE terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?").
		text(string(c)).int(int64(low)).int(int64(high)).int(int64(limit)).
		each(func(row *sqlite3.Stmt) { visit(Key(row.ColumnInt64(0))) })
}
