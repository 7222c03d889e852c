package index

import (
	"cmp"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/recall/internal/terms"
)

// batchSize bounds the memory of a Writer, and the time for which a commit
// keeps readers out.
const batchSize = 4 << 20

// Generation is how far the index has read one generation of a file.
type Generation struct {
	Session, File, Name string
	Tip                 string // names the last segment, once all up to it is read
	Rewinds             Rewinds
	// State is the reader's, and means nothing to the index.
	State []byte

	id int64
}

// Writer gathers passages in memory, and adds them in short transactions along
// with the cursors that stand behind them. After an error it is of no further
// use, and the index is as the last good commit left it.
type Writer struct {
	db             *DB
	cutter         terms.Cutter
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

// posting is a passage's row. Its columns lie one after another in batch.terms.
type posting struct {
	id                       ID
	table                    Table
	text, context, tags, end int
}

// NewWriter returns a Writer for an index that was opened to write.
func (db *DB) NewWriter() (*Writer, error) {
	w := &Writer{db: db}
	return w, db.query("SELECT (SELECT max(id) FROM generations), (SELECT max(last) FROM blocks)").each(func(row *sqlite3.Stmt) {
		w.lastGeneration, w.lastNumber = row.ColumnInt64(0), row.ColumnInt64(1)
	})
}

// NewGeneration returns the state of a generation that the index has not met.
func (w *Writer) NewGeneration(session, file, name string) *Generation {
	w.lastGeneration++
	return &Generation{Session: session, File: file, Name: name, id: w.lastGeneration}
}

// Generations returns the committed state of a session's generations, the one
// that was met first first.
func (db *DB) Generations(session string) (list []*Generation, err error) {
	err = db.query("SELECT id, file, name, tip, rewinds, state FROM generations WHERE session = ? ORDER BY id").text(session).each(func(row *sqlite3.Stmt) {
		list = append(list, &Generation{
			id: row.ColumnInt64(0), Session: session, File: row.ColumnText(1), Name: row.ColumnText(2), Tip: row.ColumnText(3),
			Rewinds: row.ColumnBlob(4, nil), State: row.ColumnBlob(5, nil),
		})
	})
	return list, err
}

// Add gathers a passage of g, which is in a project, and gives it an ID. Call
// Save for g before adding to another generation, and before Commit.
func (w *Writer) Add(g *Generation, project string, p Passage) {
	// A text stays in one block if it can, so that it is read at once.
	if len(w.open) >= blockSize && !p.Continues || len(w.open) >= 2*blockSize {
		w.closeBlock(g)
	}
	if w.lastNumber++; w.lastNumber >= 1<<numberBits {
		w.err = w.db.damaged("it has run out of numbers")
	}
	p.ID = idOf(p.Time, w.lastNumber)
	b := &w.batch
	row := posting{id: p.ID, table: p.Table, text: len(b.terms)}
	b.terms = w.cutter.Append(b.terms, p.Text, p.Table == Tools) // which keeps that table small
	row.context = len(b.terms)
	b.terms = w.cutter.Append(b.terms, p.Context, true)
	row.tags = len(b.terms)
	b.terms = appendTags(b.terms, g, project, p)
	row.end = len(b.terms)
	b.postings = append(b.postings, row)
	if p.Path != "" && p.Speaker == speech.Call && !p.Continues {
		id, turn, path := g.id, p.Turn, slashed(p.Path)
		w.later(len(path), nil, func() error {
			return w.db.query("REPLACE INTO touches VALUES (?, ?, ?)").int(id).int(turn).text(path).run()
		})
	}
	w.open = appendPassage(w.open, p)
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
	saved := *g
	w.later(len(g.State), nil, func() error {
		return w.db.query("REPLACE INTO generations VALUES (?, ?, ?, ?, ?, ?, ?)").
			int(saved.id).text(saved.Session).text(saved.File).text(saved.Name).text(saved.Tip).blob(saved.Rewinds).blob(saved.State).run()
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
	b, done := w.batch, make(chan error, 1)
	w.batch, w.committing = batch{}, done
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

func (b batch) write(db *DB) error {
	for _, write := range b.writes {
		if err := write(); err != nil {
			return err
		}
	}
	// FTS5 starts a new segment whenever a rowid is lower than the last.
	slices.SortFunc(b.postings, func(p, q posting) int { return cmp.Compare(p.id, q.id) })
	for _, table := range Tables() {
		insert := table.sql("INSERT INTO @(rowid, text, context, tags) VALUES (?, ?, ?, ?)")
		for _, p := range b.postings {
			if p.table != table {
				continue
			}
			err := db.query(insert).int(int64(p.id)).blob(b.terms[p.text:p.context]).blob(b.terms[p.context:p.tags]).blob(b.terms[p.tags:p.end]).run()
			if err != nil {
				return err
			}
		}
	}
	return nil
}
