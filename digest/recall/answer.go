package recall

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/recall/internal/answer"
	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/speech"
)

// The work that one question may cause, whatever the size of the index.
const (
	answerKeys     = 96 // taken from the index, the user's first
	answerPassages = 8  // read, of the user's and again of the others'
)

// Effort is work that several questions share. It is counted and not timed, so
// that the answers do not depend on how busy the machine is. Reading one
// passage takes three units.
type Effort int

const passageEffort = 3

// termEffort grows with the index, each of whose segments a lookup must visit.
func termEffort(indexSize int64) Effort { return Effort(1 + bits.Len64(uint64(indexSize>>22))) }

// ErrSpent is the error of a question for which too little Effort was left.
var ErrSpent = errors.New("no effort is left for this question")

// Question is something to ask of one project's history.
type Question struct {
	Text    string
	About   []string // names of things that it is also about
	Setting []string // names that stand in if nothing else says what it is about
	Project string   // as transcript.Project gives it; without one, only Notes are asked
	Notes   []Note
	Exclude []string // no answer comes from a passage with one of these, in any case
	// Skip, if set, refuses an answer, so that the next best can take its place.
	Skip  func(Hit) bool
	Limit int
	// Effort, if set, is drawn on. Notes cost none.
	Effort *Effort
}

// Answer returns the sentences that answer a question, the best first, each as
// the Snippet of a hit. Unlike Search it would rather give nothing than a near
// miss, and it never quotes a tool or what was rewound. The answers are good
// even with an error.
func (x Index) Answer(ctx context.Context, q Question) ([]Hit, error) {
	in := inquiry{Question: q, search: search{Index: x, archived: map[string]bool{}}, parsed: answer.Parse(q.Text, q.About, q.Setting)}
	if err := ctx.Err(); err != nil || !in.parsed.HasSubject() {
		return nil, err
	}
	if in.Effort == nil {
		in.Effort = new(Effort(math.MaxInt32))
	}
	for _, note := range q.Notes {
		if in.parsed.InNote(note.Text).Strength > 0 {
			text := speech.Clean(note.Text)
			in.keep(Hit{Address: notePrefix + note.ID, Time: note.Time, Speaker: speech.Note.String(), About: note.Source},
				text, in.parsed.InNote(text), index.Users)
		}
	}
	var err error
	if x.db != nil && q.Project != "" {
		err = in.ask(ctx)
	}
	return strongest(in.hits, max(q.Limit, 0)), err
}

// strongest returns the best hits. Of several, the last place goes to the
// latest if it has no other: it may overturn them.
func strongest(hits []Hit, limit int) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time)) })
	if len(hits) <= limit {
		return hits
	}
	latest := slices.MaxFunc(hits, func(a, b Hit) int { return a.Time.Compare(b.Time) })
	if limit > 1 && !slices.Contains(hits[:limit], latest) {
		hits[limit-1] = latest
	}
	return hits[:limit]
}

// inquiry is the state of one Answer.
type inquiry struct {
	Question
	search search
	parsed *answer.Question
	hits   []Hit
}

func (in *inquiry) ask(ctx context.Context) error {
	db, condition := in.search.db, in.parsed.Condition()
	lookups := Effort(condition.Terms()) * termEffort(db.Size())
	if *in.Effort < lookups+2*passageEffort {
		return ErrSpent
	}
	*in.Effort -= lookups
	return db.Read(ctx, func() error {
		scope, err := db.Scope(in.Project, true)
		if err != nil {
			return err
		}
		keys, err := db.Meeting(scope, condition, answerKeys)
		in.parsed.Rare = len(keys) <= answerPassages
		users := slices.IndexFunc(append(keys, 0), func(k index.Key) bool { return k.Tier() != index.Users })
		// After the user's word or a note, the agent's is an echo.
		if err = cmp.Or(err, in.readAll(ctx, keys[:users])); err != nil || len(in.hits) > 0 {
			return err
		}
		return in.readAll(ctx, keys[users:])
	})
}

func (in *inquiry) readAll(ctx context.Context, keys []index.Key) error {
	var texts []string
	enough := len(in.hits) + in.Limit
	for i, key := range likeliest(keys) {
		if *in.Effort < passageEffort || len(in.hits) >= enough && i >= answerPassages/2 {
			break
		}
		*in.Effort -= passageEffort
		passage, origin, err := in.search.db.Passage(key)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		// Forks and generations hold copies, and the words may have been taken back in one.
		if !slices.Contains(texts, passage.Text) && origin.Project == in.Project && in.search.isArchived(origin.Session) {
			texts = append(texts, passage.Text)
			in.read(passage, origin)
		}
	}
	return nil
}

// likeliest chooses the passages to read: the latest, which may overturn the
// rest, and then the shortest, in which the words are most likely to be together.
func likeliest(keys []index.Key) []index.Key {
	if len(keys) <= answerPassages {
		return keys
	}
	slices.SortStableFunc(keys[answerPassages/2:], func(a, b index.Key) int { return cmp.Compare(a.Length(), b.Length()) })
	return keys[:answerPassages]
}

func (in *inquiry) read(p index.Passage, from index.Origin) {
	if from.Rewound || p.Key.Tier() == index.Tools {
		return
	}
	pick := in.parsed.InReply
	if p.Speaker == speech.User {
		pick = in.parsed.InMessage
	}
	if found := pick(p.Text); found.Strength > 0 {
		in.keep(hitOf(p, from), p.Text, found, p.Key.Tier())
	}
}

// keep adds an answer that was found in a text, unless it is excluded or a repeat.
func (in *inquiry) keep(hit Hit, text string, found answer.Found, tier index.Tier) {
	const aboveAnyStrength = 10
	repeats := func(h Hit) bool { return h.Address == hit.Address || h.Snippet == found.Text }
	if found.Strength == 0 || slices.ContainsFunc(in.hits, repeats) || isExcluded(text, in.Exclude) {
		return
	}
	hit.Snippet, hit.Share, hit.Score = found.Text, round(found.Share), float64(found.Strength)
	if tier == index.Users {
		hit.Score += aboveAnyStrength
	}
	if in.Skip == nil || !in.Skip(hit) {
		in.hits = append(in.hits, hit)
	}
}

func isExcluded(text string, exclude []string) bool {
	if len(exclude) == 0 {
		return false
	}
	normal := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	text = normal(text)
	return slices.ContainsFunc(exclude, func(s string) bool { s = normal(s); return s != "" && strings.Contains(text, s) })
}
