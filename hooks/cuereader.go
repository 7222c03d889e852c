package hooks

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

// cueReader is a conversation as a [cues.Reader]. A subagent is one of its own.
type cueReader struct {
	h      *hook
	name   string
	known  recall.Known // what arrives along with the cues
	window *window      // nil when a compaction has just dropped it
}

func (h *hook) cueReader(agent string) *cueReader {
	return &cueReader{h: h, name: subject{agent: agent}.name()}
}

func (r *cueReader) folder(marks string) string { return r.h.path(marks, r.name) }

func (r *cueReader) mark(marks, key string) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(key)) // it cannot fail
	return filepath.Join(r.folder(marks), strconv.FormatUint(sum.Sum64(), 16))
}

func (r *cueReader) has(marks, key string) bool {
	_, err := os.Lstat(r.mark(marks, key))
	return err == nil
}

// claim reports whether this process is the first to make a mark. If marks
// cannot be made, it is only when a session starts, which does not recur.
func (r *cueReader) claim(marks, key string) bool {
	if !r.h.writable {
		return true
	}
	first, err := r.h.Store.Claim(r.mark(marks, key))
	r.h.warn(err)
	return first || err != nil && r.h.event == "SessionStart"
}

// give remembers an item, and reports whether it is this process's to deliver.
func (r *cueReader) give(item cues.Item) bool {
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
func (r *cueReader) tell(text string) {
	if text == "" {
		return
	}
	r.known.Add(text)
	list, _ := notes.List(r.h.Store, r.h.home()) // answering reports it
	for _, n := range list {
		if strings.Contains(text, n.Text) {
			r.claim(itemMarks, cues.NoteKey(n))
		}
	}
}

// forget follows a compaction, which takes what was given out of the context.
func (r *cueReader) forget() error {
	if !r.h.writable {
		return nil
	}
	return os.RemoveAll(r.folder(itemMarks))
}

func (r *cueReader) Had(key string) bool { return r.has(itemMarks, key) }

func (r *cueReader) Lacks(list []notes.Note) []notes.Note {
	return notes.Unloaded(list, r.h.ClaudeDir, r.h.cwd, r.h.transcript)
}

func (r *cueReader) Holds(hit recall.Hit) bool {
	return r.known.Has(hit.Snippet) || r.window != nil && r.window.holds(hit)
}
