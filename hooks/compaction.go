package hooks

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/hooks/internal/observer"
	"github.com/carryover/carryover/hooks/journal"
)

// afterCompaction is the main job: the ledger and the new records, minus the summary.
func (h *hook) afterCompaction(ctx context.Context) (reply, error) {
	s := subject{agent: h.agent}
	path, err := h.locate()
	if err == nil {
		s, err = h.subject(ctx, path, h.writable && h.openedByHand())
	}
	if errors.Is(err, errUnsure) {
		h.debug(err.Error())
		return reply{}, nil
	}
	l, readErr := h.ledger(ctx, s, pace{limit: 5 * time.Second, newest: 32 << 20})
	// A transcript that is gone leaves what PreCompact read.
	if err == nil {
		err = readErr
	}
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || l.Progress() == 0) {
		return reply{}, err
	}
	if !h.claimCompaction(s, l.Progress()) {
		h.debug("another registration of this hook has the digest")
		return reply{}, err
	}
	h.newWindow(s.agent)
	return h.deliver(s, h.digest(ctx, s, l, digest.Options{Summary: h.takeSummary(s)}), l.Boundary()), err
}

// deliver records and words the digest of the compaction that followed the boundary after.
func (h *hook) deliver(s subject, d digest.Digest, after string) reply {
	entry := journal.Entry{Kind: journal.Silent, Agent: s.agent, Transcript: s.path, After: after, Detail: "the summary had everything"}
	var r reply
	if d.Text != "" {
		entry.Kind, entry.ID, entry.Items, entry.Detail = journal.Digest, d.ID, len(d.Items), contents(d)
		r = reply{context: d.Text, message: "carryover brought back " + entry.Detail + "."}
		h.saveDigest(h.digestName(d.ID), d.Text)
	}
	r.message = joinLines(r.message, h.keptLines(keptOf(h.learned), "lesson"))
	h.record(entry)
	h.announce(observer.Compaction, s.agent)
	return r
}

// digestName sorts a session's saved digests by time.
func (h *hook) digestName(id string) string {
	return h.Now().UTC().Format("20060102T150405Z") + "-" + id
}

// saveDigest keeps a digest for people and observers. Waiting for the disk is
// worth it only if an observer is to be told.
func (h *hook) saveDigest(name, text string) {
	if !h.live() {
		return
	}
	path, write := h.path("digests", name+".md"), h.Store.WriteCache
	if len(observer.List(h.Store)) > 0 {
		write = h.Store.WriteFile
	}
	if err := write(path, []byte(text)); err != nil {
		h.warn(err)
		return
	}
	h.observers().Checkpoint(path)
}

// contents tells the person in one line what a digest holds.
func contents(d digest.Digest) string {
	var parts []string
	add := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, one)
		} else if n > 1 {
			parts = append(parts, strings.Replace(many, "N", strconv.Itoa(n), 1))
		}
	}
	add(d.Count(digest.Assignment), "a subagent's task", "a subagent's task")
	add(d.Count(digest.Said), "1 of your messages", "N of your messages")
	add(d.Count(digest.Failing), "1 failing command", "N failing commands")
	add(d.Count(digest.Lesson), "1 lesson", "N lessons")
	add(d.Count(digest.Correction), "1 correction", "N corrections")
	add(d.Count(digest.Note), "1 note", "N notes")
	add(d.Count(digest.Cue), "1 folder cue", "N folder cues")
	add(d.Count(digest.Command), "1 command", "N commands")
	add(d.Count(digest.Edit, digest.Git, digest.Outside), "work in flight", "work in flight")
	if n := len(parts); n > 1 {
		return strings.Join(parts[:n-1], ", ") + " and " + parts[n-1]
	}
	return strings.Join(parts, "")
}
