package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/carryover/carryover/digest/recall/internal/terms"
	"github.com/carryover/carryover/transcript"
)

// batchSize bounds the memory of a Writer, and the time for which a commit
// keeps readers out.
const batchSize = 4 << 20

// Generation is how far the index has read one generation of a file.
type Generation struct {
	Session, File, Name string
	Tip                 string // names the last segment, once all up to it is read
	Rewinds             Rewinds
	Cursor              transcript.Cursor

	id int64
}

// Writer gathers passages in memory, and adds them in one short transaction
// along with the cursors that stand behind them. After an error it is of no
// further use, and the index is as the last Commit left it.
type Writer struct {
	db             *DB
	cutter         terms.Cutter
	projects       map[string]*project
	lastProject    int64
	lastGeneration int64
	lastNumber     int64
	err            error

	open     []byte // the block being filled
	terms    []byte
	postings []posting
	writes   []func() error
	size     int
	sessions map[string]Session
}

type project struct {
	id, passages, spoken int64
	changed              bool
}

// posting is a passage's key, and its terms as a range of Writer.terms.
type posting struct {
	key        Key
	start, end int
}

// NewWriter returns a Writer for an index that was opened to write.
func (db *DB) NewWriter() (*Writer, error) {
	w := &Writer{db: db, projects: map[string]*project{}, sessions: map[string]Session{}}
	err := db.query("SELECT path, id, passages, spoken FROM projects ORDER BY id").each(func(row *sqlite3.Stmt) {
		w.lastProject = row.ColumnInt64(1)
		w.projects[row.ColumnText(0)] = &project{id: w.lastProject, passages: row.ColumnInt64(2), spoken: row.ColumnInt64(3)}
	})
	if err != nil {
		return nil, err
	}
	return w, db.query("SELECT (SELECT max(id) FROM generations), (SELECT max(last) FROM blocks)").each(func(row *sqlite3.Stmt) {
		w.lastGeneration, w.lastNumber = row.ColumnInt64(0), row.ColumnInt64(1)
	})
}

// Generation returns the committed state of a generation, or a new one.
func (w *Writer) Generation(session, file, name string) (*Generation, error) {
	g := &Generation{Session: session, File: file, Name: name}
	var bad error
	err := w.db.query("SELECT id, tip, rewinds, cursor FROM generations WHERE session = ? AND file = ? AND name = ?").
		text(session).text(file).text(name).each(func(row *sqlite3.Stmt) {
		g.id, g.Tip, g.Rewinds = row.ColumnInt64(0), row.ColumnText(1), row.ColumnBlob(2, nil)
		bad = g.Cursor.UnmarshalBinary(row.ColumnRawBlob(3))
	})
	if bad != nil {
		return nil, w.db.damaged(bad.Error())
	}
	if g.id == 0 {
		w.lastGeneration++
		g.id = w.lastGeneration
	}
	return g, err
}

// Add gathers a passage of g, which is in a project, and gives it a key. Call
// Save for g before adding to another generation, and before Commit.
func (w *Writer) Add(g *Generation, path string, p Passage) {
	start, length := len(w.terms), 0
	if w.terms, length = w.cutter.Append(w.terms, p.Text); len(w.terms) == start {
		return
	}
	if w.lastNumber++; w.lastNumber > maxNumber {
		w.err = w.db.damaged("it has run out of numbers")
	}
	in := w.projects[path]
	if in == nil {
		w.lastProject++
		in = &project{id: w.lastProject}
		w.projects[path] = in
	}
	p.Key = newKey(in.id, TierOf(p.Speaker), p.Time, w.lastNumber, length)
	in.count(p.Key, 1)
	w.postings = append(w.postings, posting{p.Key, start, len(w.terms)})
	if w.open = appendPassage(w.open, p); len(w.open) >= blockSize {
		w.closeBlock(g)
	}
}

func (p *project) count(key Key, n int64) {
	p.passages, p.changed = p.passages+n, true
	if key.Tier() > Tools {
		p.spoken += n
	}
}

func (w *Writer) closeBlock(g *Generation) {
	if len(w.open) == 0 {
		return
	}
	data, err := w.db.codec.encode(w.open)
	last := w.lastNumber
	w.later(len(data), err, func() error {
		return w.db.query("INSERT INTO blocks VALUES (?, ?, ?)").int(last).int(g.id).blob(data).run()
	})
	w.open = w.open[:0]
}

// Save gathers the state of g, as it is now.
func (w *Writer) Save(g *Generation) {
	w.closeBlock(g)
	cursor, err := g.Cursor.MarshalBinary()
	id, session, file, name, tip, rewinds := g.id, g.Session, g.File, g.Name, g.Tip, g.Rewinds
	w.later(len(cursor), err, func() error {
		return w.db.query("REPLACE INTO generations VALUES (?, ?, ?, ?, ?, ?, ?)").
			int(id).text(session).text(file).text(name).text(tip).blob(rewinds).blob(cursor).run()
	})
}

func (w *Writer) later(size int, err error, write func() error) {
	w.size, w.err, w.writes = w.size+size, cmp.Or(w.err, err), append(w.writes, write)
}

// SetSession gathers what is known of a session. Every generation needs its session.
func (w *Writer) SetSession(id string, s Session) { w.sessions[id] = s }

// Full reports whether it is time to commit.
func (w *Writer) Full() bool { return w.size+len(w.terms) >= batchSize }

// Commit writes what was gathered.
func (w *Writer) Commit() error {
	if w.err != nil || len(w.writes)+len(w.sessions) == 0 {
		return w.err
	}
	// FTS5 starts a new segment whenever a rowid is lower than the last.
	slices.SortFunc(w.postings, func(a, b posting) int { return cmp.Compare(a.key, b.key) })
	w.err = w.db.transaction("IMMEDIATE", func() error {
		for _, write := range append(w.writes, w.writeSessions, w.writeProjects, w.writePostings) {
			if err := write(); err != nil {
				return err
			}
		}
		return nil
	})
	w.terms, w.postings, w.writes, w.size = w.terms[:0], w.postings[:0], nil, 0
	clear(w.sessions)
	return w.err
}

func (w *Writer) writeSessions() error {
	for _, id := range slices.Sorted(maps.Keys(w.sessions)) {
		s := w.sessions[id]
		if err := w.db.query("REPLACE INTO sessions VALUES (?, ?, ?)").text(id).text(s.Project).int(s.Stamp).run(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) writeProjects() error {
	for path, p := range w.projects {
		if !p.changed {
			continue
		}
		if err := w.db.query("REPLACE INTO projects VALUES (?, ?, ?, ?)").int(p.id).text(path).int(p.passages).int(p.spoken).run(); err != nil {
			return err
		}
		p.changed = false
	}
	return nil
}

func (w *Writer) writePostings() error {
	for _, p := range w.postings {
		if err := w.db.query("INSERT INTO terms(rowid, t) VALUES (?, ?)").int(int64(p.key)).blob(w.terms[p.start:p.end]).run(); err != nil {
			return err
		}
	}
	return nil
}
