package cuehook

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/recall"
	"github.com/carryover/carryover/hooks/internal/peek"
	"github.com/carryover/carryover/transcript"
)

const (
	// maxWindow is how far back a window's boundary is looked for.
	maxWindow = 16 << 20
	// windowHead reaches from a boundary past the summary and what hooks added.
	windowHead = 256 << 10
	// windowTail is where an answer's words are looked for, in whichever record.
	windowTail = 1 << 20
)

// window says what a conversation's context holds, by its transcript. Decoding
// a window would take longer than a hook may, so it decodes only the head and
// searches the rest as bytes. It reads nothing until it is asked.
type window struct {
	find    func() string // its path
	session string
	agent   string

	looked bool
	path   string
	start  int64
	since  time.Time // of its first record; zero if that is not known
	head   recall.Known
	first  []byte // its boundary, which names the records that were preserved
}

// holds reports whether the window has a hit's record, or its words. Of the
// conversation's own records, it has any that are not known to be older.
func (w *window) holds(hit recall.Hit) bool {
	if !w.looked {
		w.looked = true
		w.read()
	}
	own := hit.Session == w.session && !hit.Subagent && w.agent == ""
	// A fork has copies of another session's records, and a note's id is
	// printed when it is made.
	id := hit.Record
	if note, ok := strings.CutPrefix(hit.Address, "note:"); ok {
		id = note
	}
	switch recent := !hit.Time.Before(w.since); {
	case own && recent, id != "" && bytes.Contains(w.first, []byte(id)), w.head.Has(hit.Snippet):
		return true
	case recent && id != "" && w.has(id, maxWindow):
		return true
	}
	words := plainStretch(hit.Snippet)
	return 2*len(words) > len(hit.Snippet) && w.has(words, windowTail)
}

// plainStretch returns the longest part of a text that JSON spells as it is.
func plainStretch(text string) (longest string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(`"\<>&…`, r) }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

func (w *window) read() {
	w.path = w.find() // at a session's start there is no transcript
	peek.With(w.path, func(f io.ReaderAt, size int64) {
		w.start = max(size-maxWindow, 0)
		boundary, found := peek.LastBoundary(transcript.HostOf(w.path), f, w.start, size)
		if found {
			w.start = boundary
		} else if w.start > 0 {
			return
		}
		head := io.NewSectionReader(f, w.start, min(size-w.start, windowHead))
		_, _, _ = transcript.Scan(context.Background(), head, w.start, func(r *transcript.Record) {
			if w.since.IsZero() {
				w.since = r.Time
			}
			switch r.Kind {
			case transcript.Boundary:
				w.first = make([]byte, r.End-r.Offset)
				_, _ = f.ReadAt(w.first, r.Offset) // it was read a moment ago
			case transcript.Summary, transcript.Injected:
				w.head.Add(r.Text)
			}
		})
	})
}

// has reports whether a text is in so many of the window's last bytes.
func (w *window) has(text string, reach int64) (found bool) {
	peek.With(w.path, func(f io.ReaderAt, size int64) {
		found = peek.Back(f, max(w.start, size-reach), size, text, func(int64) bool { return true })
	})
	return found
}
