package recall

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/match"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/transcript/links"
	"github.com/carryover/carryover/transcript/store"
)

// Preface goes before hits and records that are printed for an agent. Output
// that starts with it is never indexed.
const Preface = speech.Mark

// ErrDamaged is wrapped by errors that an Update with Rebuild mends.
const ErrDamaged = index.ErrDamaged

// ErrNoWords is the error for a query that is empty, or punctuation alone.
var ErrNoWords = errors.New("the query has no letters or digits to search for")

// Query is a search.
type Query struct {
	// Text is plain words. It may be empty if Filter is not, and then the latest come first.
	Text    string
	Project string // as transcript.Project gives it; empty for every project
	Limit   int    // the most hits to return
	Notes   []Note // ranked along with the index's hits
	Filter  Filter
	// Running is the transcript of the session that asks, if one does. It is
	// searched to its end, whatever its project and whatever the index has of it.
	Running string

	candidates int // in place of the usual number, so that a test needs fewer passages
}

// Note is a lasting fact, which the caller has read from wherever notes are kept.
type Note struct {
	ID      string
	Text    string
	Time    time.Time
	Source  string // who it rests on; a Hit has it in About
	Project string
}

// Hit is a record or a note that holds words of a query.
type Hit struct {
	Address string    `json:"address"`
	Session string    `json:"session,omitempty"`
	Record  string    `json:"record,omitempty"` // the uuid, if there is one
	Project string    `json:"project,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	// Speaker is "user", "note", "agent", "summary", "call", "output", "paste" or "channel".
	Speaker  string `json:"speaker"`
	About    string `json:"about,omitempty"` // the tool, the slash command, the channel, or the question that was answered
	Subagent bool   `json:"subagent,omitempty"`
	Rewound  bool   `json:"rewound,omitempty"` // the user went back to before this record
	// Reply marks what came in answer to the hit before it. It need hold no word of the query.
	Reply   bool   `json:"reply,omitempty"`
	Snippet string `json:"snippet"`
	// Share is how much of the query's informative words the hit holds, up to 1.
	Share float64 `json:"share"`
	// Score orders the hits of one query, and means nothing beyond it.
	Score float64 `json:"score"`
}

// Index is a store's index, open for reading. It is not safe for concurrent
// use. The zero Index is an empty one, which still searches notes.
type Index struct {
	store store.Store
	db    *index.DB
}

// Open opens a store's index. It creates no file and takes no lock. A store
// that has no index yet gives an empty one, and so does an error.
func Open(s store.Store) (Index, error) {
	db, err := index.Open(s)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Index{s, db}, err
}

// Close frees the Index.
func (x Index) Close() {
	if x.db != nil {
		x.db.Close()
	}
}

// Search returns the best hits first, each record but a long summary once. A hit
// need not hold every word. When ctx ends, it fails with ctx's error.
func (x Index) Search(ctx context.Context, q Query) (hits []Hit, err error) {
	s := search{Query: q, matcher: match.New(q.Text), archived: archivedIn(x.store)}
	if len(s.matcher.Terms()) == 0 && (q.Text != "" || q.Filter == Filter{}) {
		return nil, ErrNoWords
	}
	if err := cmp.Or(q.Filter.check(), ctx.Err()); err != nil {
		return nil, err
	}
	run := func() error {
		live, err := x.readRunning(ctx, q.Running)
		if err != nil {
			return err
		}
		if live.db != nil {
			defer live.db.Close()
		}
		if s.running = live; q.Project != "" {
			// An agent that has gone into a nested repository is still at work where it started.
			s.projects = append(links.Of(x.store, q.Project), links.Of(x.store, live.project)...)
		}
		hits, err = s.run(ctx, x.db, live.db)
		return err
	}
	if x.db == nil {
		err = run()
	} else {
		err = x.db.Read(ctx, run)
	}
	return hits, err
}

// The work of a search in one table, whatever its size.
const (
	maxCandidates = 16_000 // passages that FTS5 ranks
	maxRead       = 1000   // of those, passages that are read, since many are copies
	spareFindings = 40     // records that are scored, beyond twice the hits that are wanted
)

// search is the state of one Search.
type search struct {
	Query
	matcher  *match.Matcher
	archived func(session string) bool
	running  running
	projects []string // none for all
	found    []finding
}

// ranking is the best passages of one table.
type ranking struct {
	db   *index.DB
	best []index.Ranked
}

// run searches the indexes that are not nil.
func (s *search) run(ctx context.Context, dbs ...*index.DB) ([]Hit, error) {
	var rankings []ranking
	holding := make([]int, len(s.matcher.Terms()))
	for _, db := range dbs {
		if db == nil {
			continue
		}
		scope, err := s.scope(db)
		if err != nil {
			return nil, err
		}
		for _, table := range index.Tables() {
			best, err := s.rank(db, table, scope, holding)
			if err != nil {
				return nil, err
			}
			rankings = append(rankings, ranking{db, best})
		}
	}
	s.matcher.Weigh(holding)
	s.judgeNotes()
	for _, r := range rankings {
		enough := len(s.found) + 2*s.Limit + spareFindings
		for i := range r.best {
			if len(s.found) >= enough && (s.Text != "" || !r.best[i].ID.SameHour(r.best[i-1].ID)) {
				break
			}
			p, err := r.db.Passage(r.best[i].ID)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			s.judge(r.db, p, r.best[i].Score/r.best[0].Score)
		}
	}
	return s.hits()
}

// rank has FTS5 rank the passages that hold a rare term, the latest that hold a
// common one, the latest that hold all, and the user's latest. It adds to holding
// how many passages of the conversation hold each term.
func (s *search) rank(db *index.DB, table index.Table, scope index.Scope, holding []int) (best []index.Ranked, err error) {
	terms := s.matcher.Terms()
	if len(terms) == 0 {
		latest, err := db.Latest(table, scope, index.Anything(), maxRead)
		for _, id := range latest {
			best = append(best, index.Ranked{ID: id, Score: 1})
		}
		return best, err
	}
	var among []index.ID
	each := cmp.Or(s.candidates, maxCandidates) / (len(terms) + 2)
	conditions := make([]index.Condition, len(terms))
	for i, term := range terms {
		conditions[i] = index.Holds(term)
		ids, err := db.Latest(table, scope, conditions[i], each)
		if err == nil && len(ids) < each && match.IsStart(term) { // a common word has hits enough
			conditions[i] = index.Starts(term)
			ids, err = db.Latest(table, scope, conditions[i], each)
		}
		if err != nil {
			return nil, err
		}
		if among = append(among, ids...); table == index.Talk {
			holding[i] += len(ids)
		}
	}
	if len(among) >= each {
		users := index.All(index.Any(conditions...), index.SaidBy(speech.User))
		for _, c := range []index.Condition{index.All(conditions...), users} {
			ids, err := db.Latest(table, scope, c, each)
			if err != nil {
				return nil, err
			}
			among = append(among, ids...)
		}
	}
	return db.Rank(table, index.Any(conditions...), among, maxRead)
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }
