package recall

import (
	"cmp"
	"context"
	"os"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// running is the session that asks. The zero value is none.
type running struct {
	id, project string
	// db holds, in memory, the records that the store's index lacks. So the
	// session is found though the store be read-only, locked or empty.
	db *index.DB
}

func (x Index) readRunning(ctx context.Context, path string) (r running, err error) {
	if path == "" || archive.Forgotten(x.store, archive.SessionOf(path)) {
		return r, nil
	}
	r = running{id: archive.SessionOf(path), project: projectOf(path)}
	known := map[string]*index.Generation{} // the latest of each file
	if x.db != nil && archivedIn(x.store)(r.id) {
		list, err := x.db.Generations(r.id)
		if err != nil {
			return running{}, err
		}
		for _, g := range list {
			known[g.File] = g
		}
	}
	if r.db, err = index.OpenInMemory(); err != nil {
		return running{}, err
	}
	if err := r.fill(ctx, liveSources(x.store, r.id, path), known); err != nil {
		r.db.Close()
		return running{}, err
	}
	return r, nil
}

func (r running) fill(ctx context.Context, live []source, known map[string]*index.Generation) error {
	w, err := r.db.NewWriter()
	if err != nil {
		return err
	}
	w.SetSession(r.id, index.Session{Project: r.project})
	for _, src := range live {
		g := w.NewGeneration(r.id, src.name, "")
		if before := known[src.name]; before != nil {
			g.State = before.State
		}
		rd, err := newReading(g)
		if err != nil {
			return err
		}
		file, err := src.open()
		if err != nil {
			continue // it has gone since it was listed
		}
		// Of a file that cannot be read to its end, the start is worth having.
		_ = rd.cursor.Follow(ctx, file, file.size, func(record *transcript.Record) { rd.add(w, r.project, record, src.spills) })
		file.close()
		if err := cmp.Or(rd.save(w), ctx.Err()); err != nil {
			return err
		}
	}
	return cmp.Or(w.Commit(), w.Wait())
}

// projectOf returns the project in which a live transcript starts, or "".
func projectOf(path string) string {
	first, _ := transcript.FirstRecord(path) // without one, it has no folder
	return transcript.Project(first.Cwd)
}

// archivedIn returns a function that keeps a session out of the hits from the
// moment that it leaves the archive, which is before the index is pruned.
func archivedIn(s store.Store) func(session string) bool {
	known := map[string]bool{}
	return func(session string) bool {
		is, met := known[session]
		if !met {
			_, err := os.Lstat(folderOf(s, session))
			is = err == nil && !archive.Forgotten(s, session)
			known[session] = is
		}
		return is
	}
}
