package digest

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/internal/gitstate"
	"github.com/carryover/carryover/digest/internal/ledger"
)

// Options is what a digest depends on besides the ledger.
type Options struct {
	// Summary is the text to subtract. Without one, the digest keeps to the
	// kinds that summaries usually drop, unless Handoff is set.
	Summary string
	// Handoff says that no summary will come, so that every kind is wanted.
	Handoff bool
	// Explain asks for the Candidates, which take longer than the digest itself.
	Explain bool
	// Preserved has the uuids of records that stayed in context.
	Preserved []string
	// Program is how a shell runs carryover, for the line on searching. If it
	// is empty there is no such line.
	Program string
	// Worktree, if set and unless it returns nil, confirms edits and commits. It is
	// called once and late, so git can run meanwhile.
	Worktree func() *Worktree
	// Extra holds items of the kinds Note and Cue, most important first.
	Extra []Item
}

// Worktree is what git says of a working tree now.
type Worktree struct{ state gitstate.State }

// ReadWorktree asks the git on env's PATH about dir, and runs nothing that the
// repository configures. It returns nil if git cannot answer before ctx ends.
func ReadWorktree(ctx context.Context, dir string, env []string) *Worktree {
	state, err := gitstate.Read(ctx, dir, env)
	if err != nil {
		return nil
	}
	return &Worktree{state}
}

// Priorities, for when room runs out. Those of the person's words rise with
// their evidence.
const (
	priorityRead = 10 * iota
	priorityCue
	priorityCommand
	priorityState
	priorityNote
	priorityLesson
	priorityFailing
	prioritySaid
	priorityRequest = 1000
)

// builder gathers the candidates of one digest.
type builder struct {
	*ledger.Ledger
	Options
	summary    summary
	worktree   *Worktree
	candidates []Candidate
}

// Digest returns what the ledger holds and the summary does not.
func (l *Ledger) Digest(o Options) Digest {
	if !o.Handoff {
		o.Summary = cmp.Or(o.Summary, l.facts.ClosingSummary)
	}
	b := &builder{Ledger: &l.facts, Options: o, summary: newSummary(o.Summary)}
	b.words()
	b.extras()
	b.failures()
	b.lessons()
	b.mishaps()
	b.reverts()
	b.trailers()
	b.commands()
	if o.Worktree != nil {
		b.worktree = o.Worktree()
	}
	b.edits()
	b.drafts()
	b.commits()
	b.merge()
	b.plan()
	b.tasks()
	b.jobs()
	b.deeds()
	b.reports()
	b.reads()
	b.next()
	return b.render(l.gap)
}

// offer adds a candidate. It is kept unless one of the objections is not empty.
func (b *builder) offer(c Candidate, at ledger.Origin, objections ...string) bool {
	c.Record, c.Fate = at.UUID, Kept
	if c.Record == "" {
		c.Record = "@" + strconv.FormatInt(at.Offset, 10)
	}
	if c.label != "" {
		c.Text = c.label + c.part
	}
	if i := slices.IndexFunc(objections, func(o string) bool { return o != "" }); i >= 0 {
		c.Fate, c.Reason = Filtered, objections[i]
		if c.Reason == noRoom {
			c.Fate = Cut
		}
	}
	if c.Fate != Filtered || b.Explain || c.Kind == Failing { // later choices look at failures
		b.candidates = append(b.candidates, c)
	}
	return c.Fate == Kept
}

const (
	inSummary = "the summary has it"
	noRoom    = "there is no room for it"
)

func when(applies bool, objection string) string {
	if applies {
		return objection
	}
	return ""
}

// blind objects to the kinds that a summary keeps, when we could not see it.
func (b *builder) blind() string {
	return when(b.Summary == "" && !b.Handoff, "the summary was not at hand, and summaries usually keep this")
}

// preserved objects to repeating a record that is still in context.
func (b *builder) preserved(at ledger.Origin) string {
	return when(at.UUID != "" && slices.Contains(b.Preserved, at.UUID), "its record stayed in context")
}

// address spells a record's place for `carryover show`.
func (b *builder) address(at ledger.Origin) string {
	const short = 8
	record := at.UUID[:min(len(at.UUID), short)]
	if record == "" {
		record = "@" + strconv.FormatInt(at.Offset, 10)
	}
	return " [" + ledger.Line(b.Session[:min(len(b.Session), short)]+":"+record, 40) + "]"
}

func (b *builder) extras() {
	for _, item := range b.Extra {
		c := Candidate{Item: item, Fate: Kept, Reason: "it belongs to a folder in use", priority: priorityNote}
		if item.Kind == Cue {
			c.priority = priorityCue
		}
		c.Text = ledger.Line(item.Text, 1000)
		b.candidates = append(b.candidates, c)
	}
}

// code marks a command or a path as such.
func code(text string) string {
	if slices.Contains([]byte(text), '`') {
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

// shows reports whether a kept line has a command in it.
func (b *builder) shows(command string) bool {
	command = code(command)
	return b.has(func(c *Candidate) bool { return c.Fate == Kept && c.Kind != Said && strings.Contains(c.Text, command) })
}

// has reports whether a candidate so far fits.
func (b *builder) has(fits func(*Candidate) bool) bool {
	for i := range b.candidates {
		if fits(&b.candidates[i]) {
			return true
		}
	}
	return false
}

// command spells a command, with its folder if that is not the working one.
func (b *builder) command(command, dir string) string {
	if dir == b.Cwd || dir == "." {
		return code(command)
	}
	return code(command) + " (in " + ledger.Line(b.Short(dir), 120) + ")"
}
