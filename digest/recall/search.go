package recall

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"time"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/rank"
	"github.com/carryover/carryover/digest/recall/internal/speech"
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
	Text    string // plain words
	Project string // as transcript.Project gives it; empty for every project
	Limit   int    // the most hits to return
	Notes   []Note // ranked along with the index's hits

	keys int // in place of the usual effort, so that a test needs fewer passages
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
	// Speaker is "user", "note", "agent", "summary", "call" or "output".
	Speaker  string `json:"speaker"`
	About    string `json:"about,omitempty"` // the tool, the slash command, or the question that was answered
	Subagent bool   `json:"subagent,omitempty"`
	Rewound  bool   `json:"rewound,omitempty"` // the user went back to before this record
	Snippet  string `json:"snippet"`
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

// Search returns the best hits first, each record once. A hit need not hold
// every word. When ctx ends, it fails with ctx's error.
func (x Index) Search(ctx context.Context, q Query) ([]Hit, error) {
	s := search{Query: q, Index: x, ranker: rank.New(q.Text), archived: map[string]bool{}}
	if len(s.ranker.Terms()) == 0 {
		return nil, ErrNoWords
	}
	err := ctx.Err()
	switch {
	case err != nil:
	case x.db == nil:
		s.judgeNotes(make([]rank.List, len(s.ranker.Terms())), 0)
	default:
		err = x.db.Read(ctx, func() error { return s.run(ctx) })
	}
	if err != nil {
		return nil, err
	}
	return s.best(), nil
}

// effort bounds a search.
type effort struct {
	keys     int // read from the index, for all terms together
	records  int // judged by their text
	passages int // read to find that many records, since copies are passed over
}

func (q Query) effort() effort {
	return effort{keys: cmp.Or(q.keys, 16_000), records: 2*q.Limit + 30, passages: 20*q.Limit + 1000}
}

// search is the state of one Search.
type search struct {
	Query
	Index
	ranker   *rank.Ranker
	archived map[string]bool
	found    []finding
}

func (s *search) run(ctx context.Context) error {
	scope, err := s.db.Scope(s.Project, false)
	if err != nil {
		return err
	}
	effort, terms := s.effort(), s.ranker.Terms()
	lists := make([]rank.List, len(terms))
	for i, term := range terms {
		limit := effort.keys / (len(terms) - i) // what a rare term leaves goes to the rest
		keys, cut, err := s.db.Keys(scope, term, limit)
		if err != nil {
			return err
		}
		lists[i], effort.keys = rank.List{Keys: keys, Cut: cut}, effort.keys-min(len(keys), limit)
	}
	s.judgeNotes(lists, scope.Passages)
	effort.records += len(s.found)
	for key := range s.ranker.Candidates(lists) {
		if effort.passages--; effort.passages < 0 || len(s.found) >= effort.records {
			break
		}
		passage, origin, err := s.db.Passage(key)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		s.judge(passage, origin)
	}
	return nil
}

// judgeNotes also weighs the terms, since notes count towards their rarity.
func (s *search) judgeNotes(lists []rank.List, passages int) {
	holding := make([]float64, len(lists))
	for i, list := range lists {
		if holding[i] = float64(len(list.Keys)); list.Cut {
			holding[i] = math.Sqrt(holding[i] * float64(passages)) // somewhere between those and all
		}
	}
	matches := make([]rank.Match, len(s.Notes))
	for i, note := range s.Notes {
		matches[i] = s.ranker.Match(speech.Clean(note.Text))
		for term := range holding {
			holding[term] += float64(matches[i].Set >> term & 1)
		}
	}
	s.ranker.Weigh(holding, passages+len(s.Notes))
	for i, note := range s.Notes {
		hit := Hit{Address: notePrefix + note.ID, Project: note.Project, Time: note.Time, Speaker: speech.Note.String(), About: speech.Clean(note.Source)}
		if hit.Score, hit.Share = s.ranker.Judge(matches[i], index.TierOf(speech.Note)); hit.Share > 0 {
			s.found = append(s.found, finding{Hit: hit, match: matches[i]})
		}
	}
}

func (s *search) best() []Hit {
	slices.SortStableFunc(s.found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(b.score(), a.score()), b.Time.Compare(a.Time))
	})
	hits := make([]Hit, min(len(s.found), max(s.Limit, 0)))
	for i := range hits {
		f := s.found[i]
		hits[i] = f.Hit
		hits[i].Snippet, hits[i].Score, hits[i].Share = s.ranker.Snippet(f.match), round(f.score()), round(f.Share)
	}
	return hits
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }
