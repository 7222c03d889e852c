package digest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
)

// Options is what a digest depends on besides the ledger.
type Options struct {
	// Summary is the text to subtract. Without one it is that of a boundary which
	// ends the transcript, if there is such a one and Handoff is not set.
	Summary string
	// Handoff says that the reader has none of this conversation.
	Handoff bool
	// Late says that the conversation has gone on since its last boundary, so that
	// the reader has all that came after it.
	Late bool
	// Explain asks for the Candidates.
	Explain bool
	// Preserved has the uuids of records that stayed in context.
	Preserved []string
	// Program is how a shell runs carryover, for the line on searching. If it
	// is empty there is no such line.
	Program string
	// Tools says that the reader has carryover's tools, to which that line then points.
	Tools bool
	// Worktree, if set and unless it returns nil, reports edits and commits. It is
	// called once and late, so git can run meanwhile.
	Worktree func() *Worktree
	// Extra holds items of the kinds Note and Cue, most important first.
	Extra []Item
	// MoreNotes counts the notes that apply besides those in Extra.
	MoreNotes int
	// Dropped, if set, reports whether the user has removed the item with that id.
	Dropped func(id string) bool
	// Known, if set, reports whether a quote stands in a note or in an instruction
	// file. A summary that gives it as a rule is then not corrected.
	Known func(quote string) bool
	// SessionOnly says that no lesson has become a note, so that all are shown here.
	SessionOnly bool
	// Fits, if set, is the host's limit on a text. By default it is 9,500 UTF-16 units.
	Fits func(text string) bool
}

// objection is why a candidate is left out.
type objection uint8

const (
	none objection = iota
	inSummary
	inContext
	dropped
	saidAgain
	tooShort
	offered
	becameNote
	withdrawn
	refused
	longAgo
	runAgain
	newerLink
	script
	shownAbove
	noRoom
)

func (o objection) String() string {
	return [...]string{
		none:       "the summary lacks it",
		inSummary:  "the summary has it",
		inContext:  "its record stayed in context",
		dropped:    "the user dropped it",
		saidAgain:  "the same was said again later",
		tooShort:   "it is too short to stand by itself",
		offered:    "a summariser chose the lessons of its window",
		becameNote: "it is a note of the project",
		withdrawn:  "the user withdrew it",
		refused:    "it was refused",
		longAgo:    "much has been run since",
		runAgain:   "a later command ran it again",
		newerLink:  "the summary has a later link of its kind",
		script:     "it is a script, which is not typed again",
		shownAbove: "another line has it",
		noRoom:     "there is no room for it",
	}[o]
}

func (o objection) when(applies bool) objection {
	if applies {
		return o
	}
	return none
}

// builder gathers the candidates of one digest.
type builder struct {
	*ledger.Ledger
	Options
	summary    summary
	answered   bool // the summary has a Keep section
	gap        int64
	unlisted   int // files that were too many to be candidates
	candidates []Candidate
}

// Digest returns what the ledger holds and the summary does not.
func (l *Ledger) Digest(o Options) Digest {
	if !o.Handoff {
		o.Summary = cmp.Or(o.Summary, l.facts.ClosingSummary)
	}
	b := &builder{Ledger: &l.facts, Options: o, summary: newSummary(o.Summary), gap: l.gap}
	b.answered = HasKeep(o.Summary)
	b.extras()
	b.lessons(l.lessons)
	b.messages()
	b.failures()
	b.commands()
	b.changes()
	b.links()
	return b.render()
}

// offer adds a candidate, whose id follows from its kind and key. It is kept
// unless there is an objection.
func (b *builder) offer(c Candidate, key string, objections ...objection) bool {
	c.ID = cmp.Or(c.ID, itemID(c.Kind, key))
	objected := cmp.Or(append(objections, dropped.when(b.Dropped != nil && b.Dropped(c.ID)))...)
	switch c.Fate, c.Reason = Filtered, cmp.Or(c.Reason, objected.String()); objected {
	case none:
		c.Fate = Kept
	case noRoom:
		c.Fate = Cut
	}
	if c.Fate != Filtered || b.Explain {
		b.candidates = append(b.candidates, c)
	}
	return c.Fate == Kept
}

func itemID(kind Kind, key string) string {
	sum := sha256.Sum256([]byte(string(kind) + "\x00" + key))
	return hex.EncodeToString(sum[:4])
}

// present objects to repeating a record that the reader has.
func (b *builder) present(at ledger.Origin) objection {
	stayed := at.Stayed && (b.Closing != "" || b.Late) || b.Late && at.Seq > b.Last.Seq
	return inContext.when(!b.Handoff && stayed || at.UUID != "" && slices.Contains(b.Preserved, at.UUID))
}

func (b *builder) extras() {
	for _, item := range b.Extra {
		c := Candidate{Item: item, rank: rankNote}
		if item.Kind == Cue {
			c.rank = rankCue
		}
		c.Text = ledger.Line(item.Text, 3000)
		b.offer(c, item.Text)
	}
}

// code marks a command or a path as such.
func code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
