package hooks

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// The hooks of one compaction are separate processes, and meet in the session's
// folder "compacting". It holds "open-SUBJECT" from PreCompact on,
// "summary-SUBJECT" from the summariser's stop on, and "claim-SUBJECT.N" once
// the digest is taken. A summary that may be anyone's is "unclaimed-ID".
const (
	compacting = "compacting"
	maxSummary = 4 << 20
	// openLife is how long a summariser is believed to be at work.
	openLife = 30 * time.Minute
	// handOver is the usual time between a summariser's stop and its SessionStart.
	handOver = 5 * time.Second
)

// opening is the file "open-SUBJECT".
type opening struct {
	Manual     bool   `json:"manual"`
	AgentType  string `json:"agent_type"`
	Transcript string `json:"transcript"`
}

// mark is a file in the folder "compacting".
type mark struct {
	path string
	name string        // after its prefix
	age  time.Duration // one that a wrong clock dated years ahead counts as years old
}

// marks lists the marks whose names start with prefix, newest first.
func (h *hook) marks(prefix string) (list []mark) {
	entries, _ := os.ReadDir(h.path(compacting)) // no folder, no marks
	now := time.Now()
	for _, entry := range entries {
		name, ok := strings.CutPrefix(entry.Name(), prefix)
		if info, err := entry.Info(); err == nil && ok {
			list = append(list, mark{h.path(compacting, entry.Name()), name, now.Sub(info.ModTime()).Abs()})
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
	return slices.ContainsFunc(h.marks("open-"), func(m mark) bool { return m.name != s.name() && m.age < openLife })
}

// openCompaction clears away the claims of the subject's last compaction.
func (h *hook) openCompaction(s subject) error {
	data, err := json.Marshal(opening{h.manual, h.agentType, s.path})
	return errors.Join(err, remove(h.marks("claim-"+s.name()+".")), h.Store.WriteCache(h.path(compacting, "open-"+s.name()), data))
}

func (h *hook) opening(name string) (o opening) {
	data, _ := store.ReadFile(h.path(compacting, "open-"+name), 1<<16)
	_ = json.Unmarshal(data, &o) // without it, nothing is known of the compaction
	return o
}

// openedByHand reports whether the user has just typed /compact, which only the
// session itself can be given.
func (h *hook) openedByHand() bool {
	return h.opening(subject{}.name()).Manual && !h.othersOpen(subject{})
}

// claimCompaction reports whether this process is the one to deliver the digest,
// when a plugin and the settings both fire.
func (h *hook) claimCompaction(s subject, progress int) bool {
	return h.claim(h.path(compacting, "claim-"+s.name()+"."+strconv.Itoa(progress)))
}

// keepSummary files a summary under the one conversation that waits for it. The
// summariser does not say whose it wrote.
func (h *hook) keepSummary(summary string) error {
	// The summariser has no type, or that of the agent that the session runs as.
	if h.agentType != "" && h.agentType != h.opening(subject{}.name()).AgentType {
		h.debug("a subagent's reply, and no summary")
		return nil
	}
	open := slices.DeleteFunc(h.marks("open-"), func(m mark) bool { return m.age > openLife })
	if written := h.marks("summary-"); len(open) > 1 {
		open = slices.DeleteFunc(open, func(o mark) bool {
			return slices.ContainsFunc(written, func(s mark) bool { return s.name == o.name && s.age <= o.age })
		})
	}
	name, path := "unclaimed-"+store.Name(h.agent), ""
	if len(open) == 1 {
		name, path = "summary-"+open[0].name, h.opening(open[0].name).Transcript
	} else {
		path, _ = h.locate() // without it the size is 0, and any boundary spends the summary
	}
	// The transcript's size tells later whether a boundary has used the summary up.
	var size int64
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	return h.Store.WriteCache(h.path(compacting, name), []byte(strconv.FormatInt(size, 10)+"\n"+redact.Clean(summary)))
}

// waitingSummary returns the summary that is ready for the subject. The host
// may prepare it long before, so it holds until a boundary or a newer one. In
// doubt there is none.
func (h *hook) waitingSummary(s subject) string {
	found := slices.DeleteFunc(h.marks("summary-"), func(m mark) bool { return m.name != s.name() })
	if loose := h.marks("unclaimed-"); len(loose) > 0 && (len(found) == 0 || loose[0].age < found[0].age) {
		others := h.othersOpen(s)
		if others && (len(loose) > 1 || loose[0].age > handOver) || s.agent != "" && loose[0].age > openLife {
			return ""
		}
		found = loose
	}
	if len(found) == 0 {
		return ""
	}
	data, err := store.ReadFile(found[0].path, maxSummary)
	h.warn(err)
	head, summary, _ := strings.Cut(string(data), "\n")
	// An unclaimed summary has the size of the session's own transcript.
	measured := s.agent == "" || strings.HasPrefix(filepath.Base(found[0].path), "summary-")
	if size, err := strconv.ParseInt(head, 10, 64); err != nil || measured && compactedSince(s.path, size) {
		return ""
	}
	return summary
}

// takeSummary returns the summary of the subject's compaction, and uses it up.
func (h *hook) takeSummary(s subject) string {
	if !h.writable {
		return ""
	}
	summary := h.waitingSummary(s)
	h.warn(remove(append(h.marks("unclaimed-"), mark{path: h.path(compacting, "open-"+s.name())}, mark{path: h.path(compacting, "summary-"+s.name())})))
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
