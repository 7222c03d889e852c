package handoff

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/recall/internal/speech"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// The budget, in UTF-16 units.
const (
	maxSize   = 9000
	leastSize = 1500 // a shorter handoff is not worth giving
	// leastSummary is what a summary keeps however much was said after it, as a
	// part of the whole.
	leastSummary = 8
	userSize     = 1200
	replySize    = 500
	closingSize  = 1800 // of the last reply, which says where things stand
)

// ErrNoRoom is the error for a Fits that leaves no room for a handoff.
var ErrNoRoom = errors.New("there is no room for a handoff")

// Options adjusts a handoff.
type Options struct {
	// Worktree, if set, asks git about the session's folder, and the others in which it worked.
	Worktree func(ctx context.Context, dir string, others ...string) *digest.Worktree
	// Dropped has the ids of the digest's items that the user has removed.
	Dropped []string
	// Fits, if set, is a limit besides that of 9,000 characters.
	Fits func(text string) bool
}

// Handoff returns the session's last summary, the user's messages and the agent's
// closing replies since, and its digest. For room, the summary is cut first, then
// the older replies go, and then the older messages but the first.
func (s Session) Handoff(ctx context.Context, o Options) (string, error) {
	var (
		talk   conversation
		ledger digest.Ledger
		err    error
	)
	cursor := transcript.Cursor{Terse: true}
	follow := func(file io.ReaderAt, size int64) error {
		return errors.Join(cursor.Follow(ctx, file, size, talk.fold), ledger.Follow(ctx, file, size))
	}
	if s.path != "" {
		for _, ancestor := range transcript.Ancestors(ctx, s.path) {
			// A fork is worth handing off even without its ancestors.
			_, _ = Session{path: ancestor.Path, store: s.store}.read(func(file io.ReaderAt, _ int64) error { return follow(file, ancestor.Size) })
		}
	}
	d := draft{Session: s}
	d.damaged, err = s.read(follow)
	if err != nil {
		return "", err
	}
	d.take(talk)
	state := digest.Options{Handoff: true, Dropped: func(id string) bool { return slices.Contains(o.Dropped, id) }}
	if o.Worktree != nil {
		state.Worktree = sync.OnceValue(func() *digest.Worktree { return o.Worktree(ctx, s.Cwd, ledger.Worked()...) })
	}
	for size := maxSize; size >= leastSize; size -= size / 10 {
		if text := d.render(size, &ledger, state); o.Fits == nil || o.Fits(text) {
			return text, nil
		}
	}
	return "", ErrNoRoom
}

// draft is a handoff before it is fitted.
type draft struct {
	Session
	damaged bool
	summary line
	lines   []line
}

// line is one text of the conversation, masked.
type line struct {
	label, text   string
	uuid, address string
	size          int // the most that it may take
	reply         bool
}

func (d *draft) take(c conversation) {
	if m := c.summary; m != nil {
		for _, part := range m.parts() {
			d.summary = line{text: redact.Defuse(part.Text), address: speech.Address(d.ID, m.UUID, m.Offset)}
		}
	}
	for i, m := range c.messages {
		for _, part := range m.parts() {
			l := line{label: part.Speaker.String(), text: redact.Inert(part.Text), uuid: m.UUID, address: speech.Address(d.ID, m.UUID, m.Offset), size: userSize}
			if part.About != "" {
				l.label += " (" + start(redact.Inert(part.About), titleSize*2) + ")"
			}
			if l.reply = m.Kind == transcript.Agent; l.reply && i >= len(c.messages)-2 {
				l.size = closingSize
			} else if l.reply || part.Speaker == speech.Paste {
				l.size = replySize
			}
			d.lines = append(d.lines, l)
		}
	}
}

func (l line) render(limit int) string {
	text, cut := ends(l.text, min(l.size, limit))
	if cut {
		text += " [whole at " + l.address + "]"
	}
	return "- " + l.label + ": " + text + "\n"
}

func (d *draft) render(size int, ledger *digest.Ledger, o digest.Options) string {
	head := d.opening()
	room, forSummary := size-units(head), 0
	if d.summary.text != "" {
		forSummary = size / leastSummary
	}
	// The digest need not repeat what stands above it, which depends on the room
	// that it leaves. So it is first made with nothing above it.
	_, o.Preserved = d.talk(room - forSummary - units(sections(ledger, o, size/3)))
	tail := sections(ledger, o, size/3)
	talk, _ := d.talk(room - forSummary - units(tail))
	return head + d.summarised(room-units(talk+tail)) + talk + tail
}

func (d *draft) opening() string {
	text := fmt.Sprintf("%s\n\n# Handoff of session %s: %s\n", speech.Mark, speech.Short(d.ID), d.Title)
	if !d.Active.IsZero() {
		text += "Last active " + d.Active.Local().Format("2006-01-02 15:04") + ". "
	}
	text += "The files may have changed since.\n"
	if d.damaged {
		text += "Part of its archive is damaged, and was not read.\n"
	}
	return text
}

// summarised returns the section with the summary, as a quotation so that its
// headings do not pass for ours.
func (d *draft) summarised(room int) string {
	for size := room; d.summary.text != "" && size > titleSize; size -= max(size/50, 10) {
		text, cut := ends(d.summary.text, size)
		heading := "\n## Its last summary\n"
		if cut {
			heading = "\n## Its last summary, shortened; whole at " + d.summary.address + "\n"
		}
		if section := heading + "> " + strings.ReplaceAll(text, "\n", "\n> ") + "\n"; units(section) <= room {
			return section
		}
	}
	return ""
}

// talk returns the section with the conversation, and the uuids of the messages
// that stand in it whole.
func (d *draft) talk(room int) (section string, whole []string) {
	heading := "\n## The user's messages and the agent's closing replies, oldest first\n"
	const fewer, leftOut = "Older replies are left out for space.\n", "- [messages left out for space]\n"
	longest := room / 4
	texts, total := make([]string, len(d.lines)), units(heading)
	for i, l := range d.lines {
		texts[i] = l.render(longest)
		total += units(texts[i])
	}
	if total > room {
		heading, total = heading+fewer, total+len(fewer)
	}
	last := len(texts) - 1
	// Replies go before messages, and of both the older first.
	for _, replies := range []bool{true, false} {
		for i := 1; i < last-1 && total > room; i++ {
			if texts[i] == "" || d.lines[i].reply != replies {
				continue
			}
			if total -= units(texts[i]); !replies && !slices.Contains(texts, leftOut) {
				texts[i], total = leftOut, total+len(leftOut)
			} else {
				texts[i] = ""
			}
		}
	}
	if len(texts) == 0 || total > room {
		return "", nil
	}
	for i, l := range d.lines {
		if l.uuid != "" && strings.HasSuffix(texts[i], l.text+"\n") {
			whole = append(whole, l.uuid)
		}
	}
	return heading + strings.Join(texts, ""), whole
}

// sections returns a digest without its opening, which speaks of a compaction.
func sections(ledger *digest.Ledger, o digest.Options, room int) string {
	body := func(text string) string { return text[max(strings.Index(text, "\n## "), 0):] }
	o.Fits = func(text string) bool { return units(body(text)) <= room }
	return body(ledger.Digest(o).Text)
}
