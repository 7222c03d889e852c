package index

import (
	"fmt"
	"hash/fnv"
	"math"
	"path"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/carryover/carryover/digest/recall/internal/speech"
)

// Scope is the part of the index to search. Its times hold to the hour.
type Scope struct {
	Conditions   []Condition // a passage meets all of them
	Since, Until time.Time   // zero for no bound
}

func (s Scope) ids() (low, high ID) {
	if s.Until.IsZero() {
		return idOf(s.Since, 0), math.MaxInt64
	}
	return idOf(s.Since, 0), idOf(s.Until, 1<<numberBits-1)
}

// A tag is a token that says where a passage stands. It starts with "_", as no term does.
const commandTag = "_c"

func projectTag(project string) string      { return hashedTag("_p", project) }
func sessionTag(session string) string      { return hashedTag("_s", session) }
func speakerTag(s speech.Speaker) string    { return "_w" + s.String() }
func turnTag(generation, turn int64) string { return fmt.Sprintf("_t%d_%d", generation, turn) }

func hashedTag(kind, name string) string {
	h := fnv.New64a()
	fmt.Fprint(h, name)
	return fmt.Sprintf("%s%x", kind, h.Sum64())
}

func appendTags(b []byte, g *Generation, project string, p Passage) []byte {
	b = fmt.Appendln(b, projectTag(project), sessionTag(g.Session), speakerTag(p.Speaker), turnTag(g.id, p.Turn))
	if p.Command {
		b = append(b, commandTag...)
	}
	return b
}

// InProjects is met by the passages of some projects, of which there is at least one.
func InProjects(projects []string) Condition {
	list := make([]Condition, len(projects))
	for i, project := range projects {
		list[i] = Holds(projectTag(project))
	}
	return Any(list...)
}

// InSession is met by the passages of a session and its subagents.
func InSession(id string) Condition { return Holds(sessionTag(id)) }

// SaidBy is met by a speaker's passages.
func SaidBy(s speech.Speaker) Condition { return Holds(speakerTag(s)) }

// Anything is met by every passage.
func Anything() Condition {
	var all []Condition
	for _, s := range speech.Searchable() {
		all = append(all, SaidBy(s))
	}
	return Any(all...)
}

// IsCommand is met by the lines that were given to a shell.
func IsCommand() Condition { return Holds(commandTag) }

// Touching returns a condition for each of the latest turns that read or edited
// a file, which is named by its whole path or by the end of it.
func (db *DB) Touching(file string) (turns []Condition, err error) {
	const most = 400
	end := "/" + strings.TrimLeft(slashed(file), "/")
	err = db.query(`SELECT DISTINCT generation, turn FROM touches WHERE substr('/' || path, -length(?1)) = ?1
		ORDER BY generation DESC, turn DESC LIMIT ?2`).text(end).int(most).each(func(row *sqlite3.Stmt) {
		turns = append(turns, Holds(turnTag(row.ColumnInt64(0), row.ColumnInt64(1))))
	})
	return turns, err
}

// slashed spells a path of any system in one way.
func slashed(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }
