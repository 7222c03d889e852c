package cues

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/notes"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const (
	// What each folder in use adds to the work. The effort keeps a first answer
	// within five times the cost of an idle hook, however large the index.
	questionsEach = 8
	effortEach    = 90
	// leisure is the further effort of a request that is not Hurried.
	leisure     = 300
	answersEach = 2
)

// Request says whose cues to answer, and for whom.
type Request struct {
	Env     Env
	Store   store.Store
	Config  store.Config // its roles, and the sensitivities that it allows
	Cwd     string       // only the history of its project is asked
	Folders []string     // in use, the latest first; absolute or named from Cwd
	Reader  Reader       // nil for one who knows nothing yet
	Hurried bool         // the agent is waiting between two calls
}

// Reader is a conversation, which should not be told what it knows.
type Reader interface {
	// Had reports whether an Item with this key was delivered.
	Had(key string) bool
	// Holds reports whether the context has an answer by some other way.
	Holds(recall.Hit) bool
	// Lacks returns those of the notes that the client does not load by itself.
	Lacks([]notes.Note) []notes.Note
}

type newcomer struct{}

func (newcomer) Had(string) bool                      { return false }
func (newcomer) Holds(recall.Hit) bool                { return false }
func (newcomer) Lacks(list []notes.Note) []notes.Note { return list }

// Reason says why a cue gave nothing.
type Reason string

// The reasons.
const (
	Unanswered Reason = "unanswered"
	Outranked  Reason = "outranked" // only the highest priorities are asked
	Withheld   Reason = "withheld"  // the config does not allow the folder's sensitivity
	NoRoom     Reason = "no_room"
)

// Silence is a cue that gave nothing.
type Silence struct {
	Question string `json:"question"`
	Source   string `json:"source"`
	Reason   Reason `json:"reason"`
}

// Delivery is what some folders' cues come to. All its text is masked.
type Delivery struct {
	Items  []Item // answered cues by priority, then guidance
	Silent []Silence
}

// Answer puts the cues of the folders in use to their project's notes and
// recall index. It writes nothing. The Delivery is good even with an error,
// which joins those of invalid files, of the notes, of the index and of ctx.
func Answer(ctx context.Context, r Request) (Delivery, error) {
	plans, invalid := activePlans(ctx, r.Env, r.Cwd, r.Folders, r.Config.CueRoles)
	a := answering{Request: r, room: itemsRoom}
	if a.Reader == nil {
		a.Reader = newcomer{}
	}
	plans = slices.DeleteFunc(plans, a.withholds)
	a.effort = recall.Effort(effortEach * len(plans))
	if !r.Hurried {
		a.effort += leisure
	}
	asks := slices.DeleteFunc(agenda(plans), func(q ask) bool { return a.Reader.Had(q.key()) })
	asked := min(len(asks), questionsEach*len(plans))
	err := a.askAll(ctx, asks[:asked])
	for _, q := range asks[asked:] {
		a.silence(q.Cue, Outranked)
	}
	for _, p := range plans {
		a.guide(p)
	}
	return a.Delivery, errors.Join(invalid, err)
}

// answering is the state of one Answer.
type answering struct {
	Request
	Delivery
	room   int // left for items
	effort recall.Effort
	known  recall.Known // the answers so far
}

func (a *answering) withholds(p Plan) bool {
	if p.Sensitivity == "" || slices.Contains(a.Config.CueSensitivity, p.Sensitivity) {
		return false
	}
	for _, cue := range p.Cues {
		a.silence(cue, Withheld)
	}
	return true
}

func (a *answering) silence(cue Cue, why Reason) {
	const most = 100 // a file can have thousands, and masking is slow
	if len(a.Silent) < most {
		a.Silent = append(a.Silent, Silence{shortQuestion(cue.Question), cue.Source, why})
	}
}

func (a *answering) askAll(ctx context.Context, asks []ask) error {
	if len(asks) == 0 {
		return nil
	}
	project := transcript.Project(a.Cwd)
	var texts []string
	for _, q := range asks {
		texts = slices.Concat(texts, []string{q.text}, q.about, q.setting)
	}
	list, notesErr := notes.Latest(a.Store, project, texts...)
	// Reading the notes was work too, but they must not crowd out the index.
	const notesInAUnit, least = 3, 30
	a.effort = max(a.effort-recall.Effort(len(list)/notesInAUnit), least)
	list = a.Reader.Lacks(list)
	searchable := make([]recall.Note, len(list))
	for i, n := range list {
		searchable[i] = recall.Note{ID: n.ID, Text: n.Text, Time: n.Time, Source: string(n.Source)}
	}
	index, indexErr := recall.Open(a.Store)
	if indexErr == nil { // otherwise it is empty, and the notes still answer
		defer index.Close()
	}
	for _, q := range asks {
		hits, err := index.Answer(ctx, recall.Question{
			Text: q.text, About: q.about, Setting: q.setting, Project: project, Notes: searchable,
			Exclude: slices.Concat(q.exclude...), Skip: a.isKnown, Limit: answersEach, Effort: &a.effort,
		})
		spent := errors.Is(err, recall.ErrSpent)
		if !spent {
			indexErr = cmp.Or(indexErr, err)
		}
		switch {
		case len(hits) > 0:
			a.answer(q, hits)
		case spent:
			a.silence(q.Cue, Outranked)
		default:
			a.silence(q.Cue, Unanswered)
		}
	}
	return errors.Join(notesErr, indexErr)
}

func (a *answering) isKnown(hit recall.Hit) bool {
	return a.known.Has(hit.Snippet) || a.Reader.Had(answerKey(hit.Snippet)) || a.Reader.Holds(hit)
}

// answer adds a question with as many of its answers as there is room for.
func (a *answering) answer(q ask, hits []recall.Hit) {
	if len(hits) > 1 && echoes(hits[0], hits[1]) {
		hits = hits[:1]
	}
	for n := len(hits); n > 0; n-- {
		if a.add(answered(q, hits[:n])) {
			for _, hit := range hits[:n] {
				a.known.Add(hit.Snippet)
			}
			return
		}
	}
	a.silence(q.Cue, NoRoom)
}

// echoes reports whether the second answer only says the first again. A later
// word of the user's is kept however alike, since one word can turn a rule around.
func echoes(first, second recall.Hit) bool {
	var known recall.Known
	known.Add(first.Snippet)
	return known.Has(second.Snippet) && (second.Speaker != "user" || !second.Time.After(first.Time))
}

// guide adds the guidance of a plan's nearest file that has any, whole or not at all.
func (a *answering) guide(p Plan) {
	if len(p.Guidance) == 0 {
		return
	}
	item, ok := guidance(p.Guidance[len(p.Guidance)-1], p.Root)
	if ok && !a.Reader.Had(item.Keys[0]) && !slices.ContainsFunc(a.Items, func(other Item) bool { return other.Keys[0] == item.Keys[0] }) {
		a.add(item)
	}
}

func (a *answering) add(item Item) bool {
	size := wording.Units(item.Text) + len(bullet)
	if size > a.room || len(item.Text) > maxItem {
		return false
	}
	a.Items, a.room = append(a.Items, item), a.room-size
	return true
}
