// Package facts says, from a transcript alone, what each compaction put at risk
// and what the agent went on to need. Of digest it uses only the removal of escapes: a
// measure that shared the digest's judgement could not show it wrong.
package facts

import (
	"context"
	"hash/maphash"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover/carryover/transcript"
)

const (
	// lookahead is how many calls after a boundary show what the agent needed.
	lookahead = 40
	// keyLength is how much of a message or an error has to be seen, since
	// either may be quoted in part.
	keyLength = 30
	maxRecent = 40
)

// Kind is a measure.
type Kind int

// The kinds of fact.
const (
	Command Kind = iota
	File
	Error
	Message
	EarlierMessage
)

// Fact is something that a text may or may not show.
type Fact struct {
	Kind Kind
	Key  string // what a Flat text must contain
	Text string
}

// Window is what the transcript says of one compaction.
type Window struct {
	Boundary int64 // its offset
	Facts    []Fact
	Recent   []Fact // from before the boundary: newest first, and the kinds in turn
	Untrue   []Contradiction
}

// Flat drops what differs between two quotations of one text.
func Flat(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || strings.ContainsRune("`\\\"'*", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func opening(text string) string {
	flat := []rune(Flat(text))
	return string(flat[:min(len(flat), keyLength)])
}

// reader folds a transcript. It keeps a hash of each distinct command and error
// and the key of each short message, and no other text but the most recent.
type reader struct {
	claims map[int64][]Claim
	visit  func(Window)
	judge  *judge

	seed     maphash.Seed
	window   int            // boundaries so far
	met      map[uint64]int // a command's or an error's first window
	files    map[string]bool
	previous map[string]bool // the files of the window before
	messages []message
	recent   [Message + 1][]Fact

	open  *Window // the compaction whose next calls are being watched
	calls int     // since its boundary
}

type message struct {
	key    string
	seq    int64
	window int
}

// Read calls visit for each boundary whose offset is in claims, in file order.
func Read(ctx context.Context, r io.Reader, claims map[int64][]Claim, visit func(Window)) error {
	f := reader{claims: claims, visit: visit, judge: newJudge(claims), seed: maphash.MakeSeed(), met: map[uint64]int{}, files: map[string]bool{}}
	var cursor transcript.Cursor
	err := cursor.Advance(ctx, r, f.fold)
	f.closeWindow()
	return err
}

func (f *reader) fold(r *transcript.Record) {
	f.judge.see(r)
	if r.Abandons != 0 {
		f.messages = slices.DeleteFunc(f.messages, func(m message) bool { return m.seq >= r.Abandons })
	}
	for _, w := range r.Words {
		// A short message is a nudge, and a long one is mostly a paste.
		if key := opening(w.Text); w.Personal() && key != "" && len(w.Text) >= 25 && utf8.RuneCountInString(w.Text) <= 400 {
			f.messages = append(f.messages, message{key, r.Seq, f.window})
			f.remember(Fact{Message, key, w.Text})
		}
	}
	for _, result := range r.Results {
		if !result.Call.ByUser {
			f.calls++
		}
		for _, fact := range factsOf(result, r.Cwd) {
			f.meet(fact, result.Call)
		}
	}
	if r.Kind == transcript.Boundary {
		f.closeWindow()
		f.openWindow(r.Offset)
	}
}

func (f *reader) meet(fact Fact, call transcript.Call) {
	var again bool
	if fact.Kind == File {
		again, f.files[fact.Key] = f.previous[fact.Key] && call.Does == transcript.Read, true
	} else {
		hash := maphash.Comparable(f.seed, Fact{Kind: fact.Kind, Key: fact.Key})
		if _, ok := f.met[hash]; !ok {
			f.met[hash] = f.window
		}
		again = f.met[hash] < f.window
	}
	if again && f.open != nil && f.calls <= lookahead && !call.ByUser && !slices.ContainsFunc(f.open.Facts, fact.same) {
		f.open.Facts = append(f.open.Facts, fact)
	}
	f.remember(fact)
}

func (f Fact) same(g Fact) bool { return f.Kind == g.Kind && f.Key == g.Key }

func (f *reader) remember(fact Fact) {
	list := slices.Insert(slices.DeleteFunc(f.recent[fact.Kind], fact.same), 0, fact)
	f.recent[fact.Kind] = list[:min(len(list), maxRecent)]
}

func (f *reader) openWindow(offset int64) {
	if claims, wanted := f.claims[offset]; wanted {
		f.open = &Window{Boundary: offset, Untrue: f.judge.contradictions(claims)}
		listed := map[Fact]bool{}
		for _, m := range f.messages {
			fact := Fact{Kind: Message, Key: m.key}
			if m.window < f.window {
				fact.Kind = EarlierMessage
			}
			if !listed[fact] {
				f.open.Facts, listed[fact] = append(f.open.Facts, fact), true
			}
		}
		for i := range maxRecent {
			for _, list := range f.recent {
				if i < len(list) {
					f.open.Recent = append(f.open.Recent, list[i])
				}
			}
		}
	}
	f.window, f.calls = f.window+1, 0
	f.previous, f.files = f.files, map[string]bool{}
}

func (f *reader) closeWindow() {
	if f.open != nil {
		f.visit(*f.open)
	}
	f.open = nil
}
