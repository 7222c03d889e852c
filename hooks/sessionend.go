package hooks

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/hooks/journal"
)

// sessionEnd has 1.5 s before the client kills it. What must not be lost comes
// first, and a sweep finishes what does not fit.
func (h *hook) sessionEnd(ctx context.Context) (reply, error) {
	path, err := h.locate()
	if errors.Is(err, fs.ErrNotExist) || !h.live() {
		return reply{}, nil // nothing was said in it
	}
	if err != nil {
		return reply{}, err
	}
	h.warn(remove(h.marks("summary-"))) // one that the host had prepared ends with it
	soon, cancel := context.WithTimeout(ctx, 350*time.Millisecond)
	defer cancel()
	c := h.capturer()
	h.warn(c.End(soon, path, h.cwd))
	defer func() { h.warn(c.StartSweep()) }()
	h.obeyTyped(ctx, path, h.gate(path).Offset()) // nobody is there to be told
	return reply{}, h.handOff(ctx, path)
}

// handOff saves the session's last digest, for whoever takes the work up.
func (h *hook) handOff(ctx context.Context, path string) error {
	l, err := h.ledger(ctx, subject{path: path}, pace{limit: 150 * time.Millisecond, newest: 4 << 20})
	if err != nil || !h.claimCompaction(subject{agent: "end"}, l.Progress()) {
		return err
	}
	d := l.Digest(digest.Options{Handoff: true, Worktree: h.readWorktree(ctx, l, 150*time.Millisecond), Dropped: h.droppedItems()})
	if d.Text != "" {
		h.saveDigest("handoff", d.Text)
	}
	h.record(journal.Entry{Kind: journal.End, Transcript: path, Items: d.Count(digest.Failing), Detail: unfinished(d)})
	h.warn(journal.MarkEnded(h.Store, h.home(), h.session))
	h.announce(observer.SessionEnd, "")
	return nil
}

// unfinished says what a session leaves undone, if anything.
func unfinished(d digest.Digest) string {
	if n := d.Count(digest.Failing); n > 0 {
		return wording.Count(n, "failing command")
	}
	return ""
}
