package index

import (
	"cmp"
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

// Writer gathers passages in memory, and adds them in short transactions along
// with the cursors that stand behind them. After an error it is of no further
// use, and the index is as the last good commit left it.
type Writer struct {
	db             *DB
	cutter         terms.Cutter
	projects       map[string]*project
	lastProject    int64
	lastGeneration int64
	lastNumber     int64
	open           []byte // the block being filled
	batch          batch
	committing     chan error // nil unless another goroutine is using db
	err            error
}

// batch is one transaction.
type batch struct {
	terms    []byte
	postings []posting
	writes   []func() error
	size     int // of what writes hold
}

type project struct {
	id, passages, spoken int64
	changed              bool
}

// posting is a passage's key, and its terms as a range of batch.terms.
type posting struct {
	key        Key
	start, end int
}

// NewWriter returns a Writer for an index that was opened to write.
func (db *DB) NewWriter() (*Writer, error) {
	w := &Writer{db: db, projects: map[string]*project{}}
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

// NewGeneration returns the state of a generation that the index has not met.
func (w *Writer) NewGeneration(session, file, name string) *Generation {
	w.lastGeneration++
	return &Generation{Session: session, File: file, Name: name, id: w.lastGeneration}
}

// Generation returns the committed state of a generation, or a new one.
func (w *Writer) Generation(session, file, name string) (*Generation, error) {
	if err := w.Wait(); err != nil {
		return nil, err
	}
	g := w.NewGeneration(session, file, name)
	var bad error
	err := w.db.query("SELECT id, tip, rewinds, cursor FROM generations WHERE session = ? AND file = ? AND name = ?").
		text(session).text(file).text(name).each(func(row *sqlite3.Stmt) {
		g.id, g.Tip, g.Rewinds = row.ColumnInt64(0), row.ColumnText(1), row.ColumnBlob(2, nil)
		bad = g.Cursor.UnmarshalBinary(row.ColumnRawBlob(3))
	})
	if bad != nil {
		return nil, w.db.damaged(bad.Error())
	}
	return g, err
}

// Add gathers a passage of g, which is in a project, and gives it a key. Call
// Save for g before adding to another generation, and before Commit.
func (w *Writer) Add(g *Generation, path string, p Passage) {
	b := &w.batch
	start, length := len(b.terms), 0
	if b.terms, length = w.cutter.Append(b.terms, p.Text); len(b.terms) == start {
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
	b.postings = append(b.postings, posting{p.Key, start, len(b.terms)})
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
	w.err, w.batch.size, w.batch.writes = cmp.Or(w.err, err), w.batch.size+size, append(w.batch.writes, write)
}

// SetSession gathers what is known of a session. Every generation needs its session.
func (w *Writer) SetSession(id string, s Session) {
	w.later(0, nil, func() error {
		return w.db.query("REPLACE INTO sessions VALUES (?, ?, ?)").text(id).text(s.Project).int(s.Stamp).run()
	})
}

// Full reports whether it is time to commit.
func (w *Writer) Full() bool { return w.batch.size+len(w.batch.terms) >= batchSize }

// Commit starts to write what was gathered, on another core, and more can be
// gathered meanwhile. Its error may be that of the Commit before. Call Wait
// before any other use of the DB.
func (w *Writer) Commit() error {
	if w.Wait() != nil || len(w.batch.writes) == 0 {
		return w.err
	}
	b, done := w.take(), make(chan error, 1)
	w.committing = done
	go func() { done <- w.db.transaction("IMMEDIATE", func() error { return b.write(w.db) }) }()
	return nil
}

// Wait returns when the last Commit has ended.
func (w *Writer) Wait() error {
	if w.committing != nil {
		w.err, w.committing = cmp.Or(<-w.committing, w.err), nil
	}
	return w.err
}

// take hands over the batch, with the projects' counts as they are now.
func (w *Writer) take() (b batch) {
	for path, current := range w.projects {
		if p := *current; p.changed {
			current.changed = false
			w.later(0, nil, func() error {
				return w.db.query("REPLACE INTO projects VALUES (?, ?, ?, ?)").int(p.id).text(path).int(p.passages).int(p.spoken).run()
			})
		}
	}
	b, w.batch = w.batch, batch{}
	return b
}

func (b batch) write(db *DB) error {
	for _, write := range b.writes {
		if err := write(); err != nil {
			return err
		}
	}
	// FTS5 starts a new segment whenever a rowid is lower than the last.
	slices.SortFunc(b.postings, func(p, q posting) int { return cmp.Compare(p.key, q.key) })
	for _, p := range b.postings {
		if err := db.query("INSERT INTO terms(rowid, t) VALUES (?, ?)").int(int64(p.key)).blob(b.terms[p.start:p.end]).run(); err != nil {
			return err
		}
	}
	return nil
}
