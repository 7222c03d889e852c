package cuehook

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/cues"
	"github.com/carryover/carryover/hooks/notes"
)

// What a conversation has had of cues is kept as empty files, each named by a
// hash, in two folders whose names end in the version of this format.
const (
	folderMarks = "cue-folders.1" // for the whole session
	itemMarks   = "cue-items.1"   // until the next compaction
)

// reader is a conversation as a [cues.Reader]. A subagent is one of its own.
type reader struct {
	h      *Hook
	known  recall.Known // what arrives along with the cues
	window *window      // nil when a compaction has just dropped it
}

func (r *reader) folder(marks string) string {
	return filepath.Join(r.h.Store.SessionDir(r.h.Session), marks, r.h.Name)
}

func (r *reader) mark(marks, key string) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(key)) // it cannot fail
	return filepath.Join(r.folder(marks), strconv.FormatUint(sum.Sum64(), 16))
}

func (r *reader) has(marks, key string) bool {
	_, err := os.Lstat(r.mark(marks, key))
	return err == nil
}

// claim reports whether this process is the first to make a mark. If marks
// cannot be made, it is only when a session starts, which does not recur.
func (r *reader) claim(marks, key string) bool {
	if !r.h.Writable {
		return true
	}
	first, err := r.h.Store.Claim(r.mark(marks, key))
	r.h.Warn(err)
	return first || err != nil && !r.h.Hurried
}

// give remembers an item, and reports whether it is this process's to deliver.
func (r *reader) give(item cues.Item) bool {
	if !r.claim(itemMarks, item.Keys[0]) {
		return false
	}
	for _, key := range item.Keys[1:] {
		r.claim(itemMarks, key)
	}
	return true
}

// tell takes in a briefing or a digest. Its notes are remembered for later
// folders too, since the client may be slow to write it to the transcript.
func (r *reader) tell(text string) {
	if text == "" {
		return
	}
	r.known.Add(text)
	list, _, _ := notes.Standing(r.h.Store, r.h.Project()) // answering reports it
	for _, n := range list {
		if strings.Contains(text, n.Text) {
			r.claim(itemMarks, cues.NoteKey(n))
		}
	}
}

// forget follows a compaction, which takes what was given out of the context.
func (r *reader) forget() error {
	if !r.h.Writable {
		return nil
	}
	return os.RemoveAll(r.folder(itemMarks))
}

func (r *reader) Had(key string) bool { return r.window != nil && r.has(itemMarks, key) }

func (r *reader) Lacks(list []notes.Note) []notes.Note {
	return r.h.Unloaded(list)
}

func (r *reader) Holds(hit recall.Hit) bool {
	return r.known.Has(hit.Snippet) || r.window != nil && r.window.holds(hit)
}
