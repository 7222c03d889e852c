package notes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/store"
)

// Kind says what a lesson's quote is. Other notes have none.
type Kind string

// The kinds of lesson.
const (
	Rule Kind = "rule" // the user's words
	Trap Kind = "trap" // an error, or a command's output
)

// maxWording, in characters, leaves a reminder room for the longest quote.
const maxWording = 200

// Why Learn or Retire changed nothing.
var (
	ErrDropped = errors.New("it was dropped or withdrawn")
	ErrPin     = errors.New("only the user can change a pin")
	ErrEarlier = errors.New("the user's words are not later than the note")
)

// Learned is what became of a lesson.
type Learned struct {
	Note Note
	New  bool // the project did not have it
	// Twice says that an earlier message of the user's gave this rule, or another
	// for the same command. It is true once for each message.
	Twice bool
}

// Learn keeps a lesson whose quote the caller has verified. It needs Kind,
// Moment, Quote, Text, Project, Session, Record and Said. The same lesson again
// changes nothing.
func Learn(c capture.Capturer, n Note) (Learned, error) {
	n.Source, n.Text = Agent, Fit(n.Text, maxWording)
	if err := n.prepare(c); err != nil {
		return Learned{}, err
	}
	log := n.log(c.Store)
	// Summaries repeat their lessons, and that need not cost a reading of the log.
	if old, ok := cachedNote(c.Store, log, n.ID); ok && (old.Kind == Trap || old.sameRecord(n)) {
		return Learned{Note: old}, nil
	}
	b, err := openCached(c.Store, log)
	if errors.Is(err, store.ErrNewer) {
		return Learned{}, err
	}
	b.adopt(&n)
	current, gone := b.fold()
	old, known := current[n.ID]
	if !known && b.bars(n, gone) {
		return Learned{}, ErrDropped
	}
	var repeated, seen bool
	for _, e := range b.entries {
		if _, stands := current[e.ID]; !stands || e.Op != opAdd || e.Kind != n.Kind || e.Moment != n.Moment {
			continue
		}
		if e.ID == n.ID && (e.sameRecord(n) || n.Kind == Trap) {
			return Learned{Note: old}, nil
		}
		verb, _ := n.Moment.split()
		repeated, seen = repeated || e.ID == n.ID || verb == verbRun, seen || e.sameRecord(n)
	}
	if err := b.append(entry{Op: opAdd, Note: n}); err != nil {
		return Learned{}, err
	}
	if !known {
		announce(c, n)
	}
	return Learned{Note: n, New: !known, Twice: n.Kind == Rule && repeated && !seen}, nil
}

// sameRecord also knows a fork's copy of a record, which has another address.
func (n Note) sameRecord(other Note) bool {
	return n.Record == other.Record || !n.Said.IsZero() && n.Said.Equal(other.Said)
}

// bars reports whether a lesson's quote is that of one which has gone. It goes
// by the quote, since the next summary may name another moment. Only a rule
// that was withdrawn can return, if the user has said it again since.
func (b *book) bars(n Note, gone map[string]bool) bool {
	quote := n.quoteKey()
	return slices.ContainsFunc(b.entries, func(e entry) bool {
		switch e.Op {
		case opRemove:
			return e.ID == n.ID || e.Hash == quote || slices.Contains(e.Superseded, n.ID)
		case opRetire:
			return e.Hash == quote && !n.Said.After(e.Said)
		}
		return e.Op == opAdd && e.Kind != "" && gone[e.ID] && e.quoteKey() == quote
	})
}

// quoteKey stands for a lesson's quote in an entry that must hold no text.
func (n Note) quoteKey() string {
	if n.Kind == "" {
		return ""
	}
	return key(sentence(digest.Bare(n.Quote)))
}

// Retire ends a note that the user withdrew in words that the caller has
// verified, and with it every lesson of the same quote. said is the time of
// those words. It fails with ErrUnknown, ErrPin or ErrEarlier.
func Retire(c capture.Capturer, project, id string, said time.Time) (Note, error) {
	b, err := openCached(c.Store, logOf(c.Store, project))
	if errors.Is(err, store.ErrNewer) {
		return Note{}, err
	}
	current, _ := b.fold()
	n, ok := current[id]
	switch {
	case !ok:
		return n, fmt.Errorf("note %q in this project: %w", id, ErrUnknown)
	case n.Source == Person:
		return n, ErrPin
	case !said.After(n.stated()):
		return n, ErrEarlier
	}
	return n, b.append(entry{Op: opRetire, Note: Note{ID: id, Time: c.Now().UTC(), Said: said.UTC()}, Hash: n.quoteKey()})
}

// stated returns when the note's words were spoken or, failing that, kept.
func (n Note) stated() time.Time { return cmp.Or(n.Said, n.Time) }

// HoldOffer returns the terminal's line for a rule that was stated twice, or
// nothing if its moment cannot be held. program is how a shell runs carryover.
func (l Learned) HoldOffer(program string) string {
	verb, words := l.Note.Moment.split()
	if !l.Twice || verb != verbRun {
		return ""
	}
	return "You have had to give a rule on `" + words + "` more than once. To stop such a call before it runs: " +
		cmp.Or(program, "carryover") + " note --replaces " + l.Note.ID + " --hold"
}

// DropItem keeps the item with that id out of the project's later digests.
func DropItem(c capture.Capturer, project, id string) error {
	b, err := openCached(c.Store, logOf(c.Store, project))
	if errors.Is(err, store.ErrNewer) {
		return err
	}
	if slices.ContainsFunc(b.entries, func(e entry) bool { return e.Op == opDropItem && e.ID == id }) {
		return nil
	}
	return b.append(entry{Op: opDropItem, Note: Note{ID: id, Time: c.Now().UTC()}})
}
