package hooks

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// The hooks of one compaction are separate processes, and meet in the session's
// folder "compacting". It holds "open-SUBJECT" from PreCompact on, "summary-ID"
// from the summariser's stop on, and "claim-SUBJECT.N" once the digest is taken.
const (
	compacting = "compacting"
	maxSummary = 4 << 20
	// summaryLife is how long a summary, or an open compaction, is believed in.
	summaryLife = 30 * time.Minute
	// handOver is the usual time between a summariser's stop and its SessionStart.
	handOver = 5 * time.Second
)

// mark is a file in the folder "compacting".
type mark struct {
	path string
	age  time.Duration // one that a wrong clock dated years ahead counts as years old
}

// marks lists the marks whose names start with prefix, newest first.
func (h *hook) marks(prefix string) (list []mark) {
	entries, _ := os.ReadDir(h.path(compacting)) // no folder, no marks
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), prefix) {
			list = append(list, mark{h.path(compacting, entry.Name()), time.Since(info.ModTime()).Abs()})
		}
	}
	slices.SortFunc(list, func(a, b mark) int { return int(min(max(a.age-b.age, -1), 1)) })
	return list
}

func remove(marks []mark) (err error) {
	for _, m := range marks {
		if e := os.Remove(m.path); !errors.Is(e, os.ErrNotExist) {
			err = errors.Join(err, e)
		}
	}
	return err
}

// othersOpen reports whether another conversation of the session is compacting.
func (h *hook) othersOpen(s subject) bool {
	return slices.ContainsFunc(h.marks("open-"), func(m mark) bool { return filepath.Base(m.path) != "open-"+s.name() && m.age < summaryLife })
}

// openCompaction clears away what the subject's last compaction left.
func (h *hook) openCompaction(s subject, manual bool) error {
	stale := h.marks("claim-" + s.name() + ".")
	if !h.othersOpen(s) {
		stale = append(stale, h.marks("summary-")...)
	}
	return errors.Join(remove(stale), h.Store.WriteCache(h.path(compacting, "open-"+s.name()), strconv.AppendBool(nil, manual)))
}

// openedByHand reports whether the user has just typed /compact, which only the
// session itself can be given.
func (h *hook) openedByHand() bool {
	data, err := store.ReadFile(h.path(compacting, "open-main"), 16)
	return err == nil && string(data) == "true" && !h.othersOpen(subject{})
}

// claimCompaction reports whether this process is the one to deliver the digest,
// when a plugin and the settings both fire. Without a store, each one is.
func (h *hook) claimCompaction(s subject, progress int) bool {
	if !h.writable {
		return true
	}
	first, err := h.Store.Claim(h.path(compacting, "claim-"+s.name()+"."+strconv.Itoa(progress)))
	h.warn(err)
	return first || err != nil
}

// takeSummary returns the summary of the subject's compaction, and uses it up.
// The summariser does not say whose it wrote, so in doubt there is none.
func (h *hook) takeSummary(s subject) string {
	if !h.writable {
		return ""
	}
	summaries, others := h.marks("summary-"), h.othersOpen(s)
	spent := append([]mark{{path: h.path(compacting, "open-"+s.name())}}, summaries...)
	defer func() { h.warn(remove(spent)) }()
	if len(summaries) == 0 || summaries[0].age > summaryLife || others && (len(summaries) > 1 || summaries[0].age > handOver) {
		return ""
	}
	data, err := store.ReadFile(summaries[0].path, maxSummary)
	h.warn(err)
	head, summary, _ := strings.Cut(string(data), "\n")
	if size, err := strconv.ParseInt(head, 10, 64); err != nil || s.agent == "" && compactedSince(s.path, size) {
		return ""
	}
	return summary
}

func compactedSince(path string, offset int64) bool {
	f, err := store.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	return err == nil && size > offset && archive.HasBoundary(f, offset, size)
}
