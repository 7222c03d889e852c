package hooks

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/deadline"
	"github.com/carryover/carryover/hooks/notes"
)

// Next returns the digest that a compaction of a session would get now, with
// notes, cues and git. It writes nothing. dir is where the session was started.
func Next(ctx context.Context, env Env, session, path, dir string, explain bool) (digest.Digest, error) {
	h := readOnlyHook(env, payload{event: "digest", session: session, transcript: path, cwd: dir, startDir: dir})
	h.preview = env.Store.Check() == nil
	s := subject{path: path}
	l, err := h.ledger(ctx, s, pace{limit: time.Hour})
	if err != nil {
		return digest.Digest{}, err
	}
	h.cwd = l.Cwd()
	return h.digest(ctx, s, l, digest.Options{Summary: h.waitingSummary(s), Explain: explain}), nil
}

// digest takes in the summary's lessons, and completes the options with what
// belongs to the present.
func (h *hook) digest(ctx context.Context, s subject, l *digest.Ledger, o digest.Options) digest.Digest {
	o.Worktree = h.readWorktree(ctx, l, 400*time.Millisecond)
	if !o.Late {
		h.learnFromSummary(ctx, s, l, o.Summary)
	}
	if !h.config().ArchiveOff {
		o.Program, o.Tools = h.program(), !h.Replay && h.hasTools()
	}
	if o.Fits == nil {
		o.Fits = protocolOf(h.host).fits
	}
	o.SessionOnly = !h.lessonsLast(l.Headless()) || !h.live() && !h.preview
	if h.Replay {
		return l.Digest(o)
	}
	const maxFolders = 8
	list, more := h.digestNotes(l.Folders(maxFolders), o.Summary)
	for _, n := range list {
		o.Extra = append(o.Extra, digest.Item{ID: n.ID, Kind: digest.Note, Text: n.Line(), Record: "note:" + n.ID})
	}
	o.MoreNotes, o.Dropped, o.Known = more, h.droppedItems(), h.known()
	if o.Late && !h.habits().writesFirst {
		return l.Digest(o) // the folders' cues have come at the calls since
	}
	return h.cues(ctx, s.agent).Digest(ctx, l, o)
}

func (h *hook) droppedItems() func(id string) bool {
	ids := notes.DroppedItems(h.Store, h.home())
	return func(id string) bool { return slices.Contains(ids, id) }
}

// known returns whether a quote stands in a note or in an instruction file, from
// which a summariser may honestly have it.
func (h *hook) known() func(quote string) bool {
	files := sync.OnceValue(func() []string { return h.protocol().instructions(h.hostDir(), h.payload) })
	return func(quote string) bool {
		bare := strings.TrimRight(digest.Bare(quote), ".")
		holds := func(text string) bool { return strings.Contains(digest.Bare(text), bare) }
		list, _ := notes.Latest(h.Store, h.home(), quote) // doctor reports a damaged entry
		return slices.ContainsFunc(list, func(n notes.Note) bool { return holds(n.Quote) || holds(n.Text) }) || slices.ContainsFunc(files(), holds)
	}
}

// readWorktree starts asking git, and returns the function that waits for it.
func (h *hook) readWorktree(ctx context.Context, l *digest.Ledger, limit time.Duration) func() *digest.Worktree {
	if h.Replay || h.cwd == "" || h.config().GitOff {
		return nil
	}
	answer, dirs := make(chan *digest.Worktree, 1), slices.Insert(l.Worked(), 0, h.cwd)
	go func() {
		var err error
		defer close(answer)
		defer func() { h.warn(err) }()
		defer deadline.Rescue(&err)
		soon, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		answer <- digest.ReadWorktrees(soon, dirs, h.Environ)
	}()
	return sync.OnceValue(func() *digest.Worktree { return <-answer })
}
