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
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript/links"
)

// answerPassages is how many of the latest passages one question reads, of the
// user's and again of the others', whatever the size of the index.
const answerPassages = 10

// rarePassages is the most passages that a rare subject has.
const rarePassages = 8

// answerReach is how many passages before and after are read along with one.
// They may have the rest of a sentence, the fence of a listing, or an excluded text.
const answerReach = 2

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
	in := inquiry{Question: q, db: x.db, archived: archivedIn(x.store), parsed: answer.Parse(q.Text, q.About, q.Setting)}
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
				text, in.parsed.InNote(text))
		}
	}
	var err error
	if x.db != nil && q.Project != "" {
		in.projects = links.Of(x.store, q.Project)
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
	db       *index.DB
	archived func(session string) bool
	projects []string
	parsed   *answer.Question
	hits     []Hit
}

func (in *inquiry) ask(ctx context.Context) error {
	condition := in.parsed.Condition()
	lookups := Effort(condition.Terms()) * termEffort(in.db.Size())
	if *in.Effort < lookups+2*passageEffort {
		return ErrSpent
	}
	*in.Effort -= lookups
	return in.db.Read(ctx, func() error {
		latest := func(speakers index.Condition) ([]index.ID, error) {
			scope := index.Scope{Conditions: []index.Condition{index.InProjects(in.projects), speakers}}
			return in.db.Latest(index.Talk, scope, index.InText(condition), answerPassages)
		}
		users, usersErr := latest(index.SaidBy(speech.User))
		others, err := latest(index.Any(index.SaidBy(speech.Agent), index.SaidBy(speech.Summary)))
		in.parsed.Rare = len(users)+len(others) <= rarePassages
		// After the user's word or a note, the agent's is an echo.
		if err = cmp.Or(usersErr, err, in.readAll(ctx, users)); err != nil || len(in.hits) > 0 {
			return err
		}
		return in.readAll(ctx, others)
	})
}

func (in *inquiry) readAll(ctx context.Context, ids []index.ID) error {
	var texts []string
	enough := len(in.hits) + in.Limit
	for i, id := range ids {
		if *in.Effort < passageEffort || len(in.hits) >= enough && i >= rarePassages/2 {
			break
		}
		*in.Effort -= passageEffort
		p, err := in.db.Passage(id)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		// Forks and generations hold copies, and the words may have been taken back in one.
		if text := p.Around(answerReach); !slices.Contains(texts, text) && slices.Contains(in.projects, p.Project) && in.archived(p.Session) {
			texts = append(texts, text)
			in.read(p, text)
		}
	}
	return nil
}

func (in *inquiry) read(p index.Placed, text string) {
	pick := in.parsed.InReply
	if p.Speaker == speech.User {
		pick = in.parsed.InMessage
	}
	if !p.Rewound {
		in.keep(hitOf(p), text, pick(text))
	}
}

// keep adds an answer that was found in a text, unless it is excluded or a repeat.
func (in *inquiry) keep(hit Hit, text string, found answer.Found) {
	const aboveAnyStrength = 10
	repeats := func(h Hit) bool { return h.Address == hit.Address || h.Snippet == redact.Defuse(found.Text) }
	if found.Strength == 0 || slices.ContainsFunc(in.hits, repeats) || isExcluded(text, in.Exclude) {
		return
	}
	hit.Snippet, hit.Share, hit.Score = redact.Defuse(found.Text), round(found.Share), float64(found.Strength)
	if hit.Speaker == speech.User.String() || hit.Speaker == speech.Note.String() {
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
