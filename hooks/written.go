package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// writtenFolder is for compactions that are found in the transcript, since no
// event says that they have happened, or none says so exactly once. For each
// file of a conversation it holds a search, and a claim for each boundary that
// has had its digest.
const writtenFolder = "written"

// search says how far a file has been searched for boundaries.
type search struct {
	offset int64
	last   string // the uuid of the last one found
}

// written is a compaction that is on disk.
type written struct {
	uuid    string
	before  search // from which it is found again
	summary string
	arrived bool // a digest stands below it
}

func (h *hook) searchPath(s subject) string { return h.path(writtenFolder, s.fileName()) }

func (h *hook) loadSearch(s subject) (at search) {
	if h.writable {
		data, _ := store.ReadFile(h.searchPath(s), 1<<10) // without it we start at the top
		_, _ = fmt.Sscan(string(data), &at.offset, &at.last)
	}
	return at
}

func (h *hook) saveSearch(s subject, at search) {
	if h.writable {
		h.warn(h.Store.WriteCache(h.searchPath(s), fmt.Appendln(nil, at.offset, at.last)))
	}
}

// advance returns the newest compaction in what a file has gained, if there is one.
func (at *search) advance(ctx context.Context, path string) (c written, err error) {
	var cursor transcript.Cursor
	cursor.Terse = true
	visit := func(r *transcript.Record) {
		switch r.Kind {
		case transcript.Boundary:
			c, at.last = written{uuid: r.UUID, before: search{r.Offset, at.last}}, r.UUID
		case transcript.Summary:
			c.summary = r.Text
		case transcript.Injected:
			c.arrived = c.arrived || journal.HasMark(r.Text)
		}
	}
	read := func(path string, from, to int64) error {
		f, err := transcript.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		cursor.Jump(from)
		return cursor.Advance(ctx, io.NewSectionReader(f, from, to-from), visit)
	}
	if at.offset == 0 { // a fork or a rollback may start from a compaction
		for _, ancestor := range transcript.Ancestors(ctx, path) {
			_ = read(ancestor.Path, 0, ancestor.Size) // the ledger reports it
			c.before.offset = 0
		}
	}
	err = read(path, at.offset, 1<<62)
	at.offset = cursor.Offset()
	return c, err
}

// writtenDigest delivers the digest of the conversation's newest compaction, unless
// that has been done. A digest looks behind earlier boundaries, so it stands in
// for theirs too. r is what the same reply says besides.
func (h *hook) writtenDigest(ctx context.Context, r reply) (reply, error) {
	const (
		searchLimit = 3 * time.Second
		// Reading so much again costs less than saving a search after each call.
		maxReread = 64 << 10
	)
	s, err := h.ownConversation(ctx)
	if errors.Is(err, fs.ErrNotExist) { // nothing has been written, or nothing will be
		return r, nil
	} else if err != nil {
		return r, err
	}
	before := h.loadSearch(s)
	if info, err := os.Stat(s.path); err == nil && info.Size() < before.offset { // it was written anew
		before = search{}
	}
	soon, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	at := before
	c, err := at.advance(soon, s.path)
	if errors.Is(err, context.DeadlineExceeded) && c.uuid != "" {
		at = c.before // the next event goes on from this boundary
	}
	if err == nil && c.uuid != "" && !c.arrived {
		if r, err = h.digestOfWritten(ctx, s, c, r); err != nil {
			return r, err // the next event tries again
		}
	}
	if before.offset == 0 || c.uuid != "" || at.offset-before.offset > maxReread {
		h.saveSearch(s, at)
	}
	return r, err
}

func (h *hook) digestOfWritten(ctx context.Context, s subject, c written, r reply) (reply, error) {
	l, err := h.ledger(ctx, s, pace{limit: 3 * time.Second, newest: 32 << 20})
	if err != nil || !h.claim(h.searchPath(s)+"."+store.Name(c.uuid)) {
		return r, err
	}
	if r.context != "" {
		r.context += "\n\n"
	}
	fits := func(text string) bool { return h.protocol().fits(r.context + text) }
	d := h.digest(ctx, s, l, digest.Options{Summary: c.summary, Late: true, Fits: fits})
	delivered := h.deliver(s, d, c.before.last)
	return reply{context: strings.TrimSpace(r.context + delivered.context), message: joinLines(r.message, delivered.message)}, nil
}

// thenWrittenDigest adds the digest to the hook that follows a call. That is the
// first event after a compaction that a subagent has, and on some hosts anyone.
func thenWrittenDigest(run func(*hook, context.Context) (reply, error)) func(*hook, context.Context) (reply, error) {
	return func(h *hook, ctx context.Context) (reply, error) {
		r, err := run(h, ctx)
		// Without a store, calls that run side by side would each bring it.
		if h.unsure || !h.writable {
			return r, err
		}
		r, digestErr := h.writtenDigest(ctx, r)
		return r, errors.Join(err, digestErr)
	}
}
