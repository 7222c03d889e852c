package recall

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/archive"
)

const (
	whyCents = "Why are totals kept in cents?"
	shop     = "/home/dev/shop"
)

func (w world) answers(q Question, want ...string) {
	w.Helper()
	x, err := Open(w.store)
	w.must(err)
	defer x.Close()
	q.Limit = 2
	hits, err := x.Answer(w.Context(), q)
	w.must(err)
	if !slices.EqualFunc(hits, want, func(h Hit, text string) bool { return h.Snippet == text }) {
		w.Errorf("%+v gave %+v, want %q", q, hits, want)
	}
}

func TestWhoseWordsAnswer(t *testing.T) {
	const (
		users  = "Always keep totals in cents."
		agents = "Totals are held in cents because floats drift."
	)
	w := newWorld(t)
	s := fake.New(first)
	start := s.User("Hello")
	s.Bash("cat notes", "Totals are in cents because a tool says so.")
	s.Agent(agents)
	fork := s.Parent
	s.User("Never keep totals in cents.")
	s.Agent("Noted.")
	s.Parent = fork
	s.User(users + "\n\nAnd what of the FLOAT  prototype?")
	w.index(s)

	w.answers(Question{Text: whyCents, Project: shop}, users)
	w.answers(Question{Text: whyCents, Project: shop, Exclude: []string{"", "float prototype"}}, agents)
	w.answers(Question{Text: whyCents, Project: shop, Skip: func(h Hit) bool { return h.Speaker == "user" && h.Record != start }}, agents)
	w.answers(Question{Text: whyCents, Project: "/home/dev"})
	w.answers(Question{Text: whyCents})
	w.answers(Question{Text: "What was decided?", Project: shop})
	w.must(archive.Forget(t.Context(), w.store, first))
	w.answers(Question{Text: whyCents, Project: shop})
}

func TestTheLatestWordHasAPlace(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	const best, last = "Always keep totals in cents because floats drift.", "Totals are no longer in cents."
	s.Turn("Always show totals in cents because the bank does.")
	s.Turn(best)
	s.Turn(last)
	w.index(s)
	w.answers(Question{Text: whyCents, Project: shop}, best, last)
}

func TestNotesAnswerWithoutEffort(t *testing.T) {
	w := newWorld(t)
	s := fake.New(first)
	s.User("Always keep totals in cents.")
	w.index(s)
	x, err := Open(w.store)
	w.must(err)
	defer x.Close()
	notes := []Note{{ID: "a", Text: "Totals: cents, key " + secret(), Time: time.Now()}, {ID: "b", Text: "Totals are shown in bold."}}
	q := Question{Text: whyCents, Project: shop, Notes: notes, Limit: 2, Effort: new(Effort(9))}
	if hits, err := x.Answer(t.Context(), q); err != nil || len(hits) != 2 {
		t.Errorf("with effort: %+v, %v", hits, err)
	}
	hits, err := x.Answer(t.Context(), q)
	if !errors.Is(err, ErrSpent) || len(hits) != 1 || hits[0].Address != "note:a" || hits[0].Snippet == notes[0].Text {
		t.Errorf("without: %+v, %v", hits, err)
	}
}

func TestKnown(t *testing.T) {
	var k Known
	k.Add("## Rules\n- The user said: \"Use *cents*.\"\n- Since webhooks are retried, refunds carry an idempotency key.\n- Coupons expire.\n- Nightly jobs.")
	for answer, want := range map[string]bool{
		"use cents": true, "Refunds carry an idempotency key, since a webhook is retried.": true,
		"Use euros.": false, "Nightly jobs expire coupons.": false,
	} {
		if k.Has(answer) != want {
			t.Errorf("%q: want %v", answer, want)
		}
	}
}
