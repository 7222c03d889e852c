package hooks

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/wording"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const maxLedger = 64 << 20

// pace is the time that a hook has for a transcript.
type pace struct {
	limit time.Duration
	// newest is how many bytes from the end are still read when the time is up.
	newest int64
}

// ledger brings a conversation's saved ledger up to date. What it returns may
// have jumped to the newest part; what it saves never has, so that the next
// hook goes on where this one ran out of time.
func (h *hook) ledger(ctx context.Context, s subject, p pace) (*digest.Ledger, error) {
	l := new(digest.Ledger)
	if h.writable || h.preview {
		data, err := store.ReadFile(h.path("ledgers", s.fileName()), maxLedger)
		if err == nil {
			err = l.UnmarshalBinary(data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			h.debug("rebuilding the ledger: " + err.Error())
		}
	}
	f, err := transcript.Open(s.path)
	if err != nil {
		return l, err
	}
	defer f.Close()
	size, err := f.Size()
	if err != nil {
		return l, err
	}
	view := h.redactions().View(f)
	soon, cancel := context.WithTimeout(ctx, p.limit)
	defer cancel()
	before := l.Counts()
	if before.Records == 0 && s.agent == "" {
		h.warn(l.Inherit(soon, s.path))
	}
	err = l.Follow(soon, view, size)
	if n := l.Counts().TooLong - before.TooLong; n > 0 {
		h.warn(errors.New("skipped " + wording.Count(n, "line") + " of " + s.path + ", too long to read"))
	}
	if l.Counts() != before || l.Unverified() {
		h.catchUp(soon, s, l)
		h.saveLedger(s, l)
	}
	if !errors.Is(err, context.DeadlineExceeded) || p.newest == 0 {
		return l, err
	}
	if start := size - p.newest; start > l.Offset() {
		l.Skip(start)
	}
	return l, l.Follow(ctx, view, size)
}

func (h *hook) saveLedger(s subject, l *digest.Ledger) {
	if h.writable {
		data, err := l.MarshalBinary()
		if err == nil {
			err = h.Store.WriteCache(h.path("ledgers", s.fileName()), data)
		}
		h.warn(err)
	}
}
