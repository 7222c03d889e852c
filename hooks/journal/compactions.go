package journal

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const markOpening = "carryover ("

// Mark returns how a delivered text names its ID.
func Mark(id string) string { return markOpening + id + ")" }

// HasMark reports whether a text names an ID as Mark does.
func HasMark(text string) bool { return strings.Contains(text, markOpening) }

// Compaction is a boundary in a transcript, with what the hooks did about it.
type Compaction struct {
	transcript.Compaction
	// Outcome is Digest, Silent, Late or Missed.
	Outcome Kind
	// Arrived says that the transcript shows a digest below the boundary.
	Arrived bool

	recorded bool
}

// Compactions returns the compactions since the install in a session's own
// transcript, oldest first.
func Compactions(ctx context.Context, s store.Store, session, path string) ([]Compaction, error) {
	installed := Installed(s)
	if installed.IsZero() {
		return nil, nil
	}
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	outline, err := transcript.ReadOutline(ctx, f)
	if err != nil {
		return nil, err
	}
	entries, err := Read(s, session)
	var list []Compaction
	for _, c := range outline.Compactions {
		if !c.Inherited && c.Time.After(installed) {
			list = append(list, judge(c, entries))
		}
	}
	return list, err
}

// Outcome returns what a journal says of the compaction that followed the
// boundary after in the session's own transcript, or "" if it says nothing.
func Outcome(entries []Entry, after string) Kind {
	var outcome Kind
	for _, e := range entries {
		settles := e.Kind == Digest || e.Kind == Silent || e.Kind == Late
		if e.Agent == "" && e.After == after && (settles || e.Kind == Missed && outcome == "") {
			outcome = e.Kind
		}
	}
	return outcome
}

func judge(c transcript.Compaction, entries []Entry) Compaction {
	j := Compaction{Compaction: c, Outcome: Outcome(entries, c.After)}
	j.Arrived = slices.ContainsFunc(c.Injected, HasMark)
	j.recorded = j.Outcome != ""
	switch {
	case j.Arrived && j.Outcome != Late: // even if the store could not be written at the time
		j.Outcome = Digest
	case !j.recorded:
		j.Outcome = Missed
	}
	return j
}

// RecordMisses adds an entry for each compaction since the install that went
// by without our hook and has none yet, and returns those entries. It reads the
// whole transcript, so call it when a new boundary has appeared.
func RecordMisses(ctx context.Context, s store.Store, session, path, project string, now time.Time) ([]Entry, error) {
	list, err := Compactions(ctx, s, session, path)
	if err != nil {
		return nil, err
	}
	var added []Entry
	for _, c := range list {
		if c.Outcome == Missed && !c.recorded {
			e := Entry{Time: now, Kind: Missed, Session: session, Project: project, Transcript: path, After: c.After}
			if err := Append(s, e); err != nil {
				return added, err
			}
			added = append(added, e)
		}
	}
	return added, nil
}
