package archive

import (
	"io"
	"slices"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

// probeSize is how much of each end of a large file is compared when the whole
// is not: a rewrite that changes any length shifts the end.
const probeSize = 2 * frameSize

// live is a source file, open.
type live struct {
	io.ReaderAt             // with the redactions applied
	raw         io.ReaderAt // without, if there are any
	size        int64
	modified    time.Time
}

func (l live) redacted(r store.Redactions) live {
	if r.ID() != "" {
		l.raw, l.ReaderAt = l.ReaderAt, r.View(l.ReaderAt)
	}
	return l
}

// plan says how a source relates to what the archive holds of it.
type plan struct {
	current bool    // there is nothing to add
	rewrite bool    // it starts a new generation
	base    []piece // what it starts with
}

// match compares a source with each generation of its file. A saved offset is
// never trusted without comparing bytes.
func (w *Writer) match(f File, src live) plan {
	if len(f.Generations) == 0 {
		return plan{}
	}
	newest := f.Newest()
	var base []piece
	for i, g := range slices.Backward(f.chains()) {
		// A file of the same size that was written again has changed in place, if at all.
		whole := w.Thorough || src.size == g.Size && !src.modified.Equal(g.Modified)
		shared := g.pieces
		if whole || !w.endsMatch(g, src) {
			shared = w.shared(g, src)
		}
		switch {
		case len(shared) < len(g.pieces):
		case src.size > g.Size:
			return plan{base: shared}
		case g.ID == newest.ID:
			return plan{current: true}
		case i < len(f.merged), src.modified.Equal(g.Modified) && !src.modified.Equal(newest.Modified):
			return plan{current: true} // as we left it; another machine has added the newest
		}
		if len(shared) > 0 && (base == nil || shared[len(shared)-1].end() > base[len(base)-1].end()) {
			base = shared
		}
	}
	if src.modified.Before(newest.Modified) && w.isOldCopy(f, src) {
		return plan{current: true}
	}
	return plan{rewrite: true, base: base}
}

// isOldCopy reports whether the archive holds all of src already, as it does
// when another machine has taken the session further.
func (w *Writer) isOldCopy(f File, src live) bool {
	crc, err := crcOf(src, 0, src.size, 0, w.buffer())
	return err == nil && slices.ContainsFunc(f.Generations, func(g Generation) bool { return g.startsWith(src.size, crc) })
}

// shared returns the leading pieces of g that src still has.
func (w *Writer) shared(g Generation, src live) []piece {
	for _, sp := range g.spans() {
		if !w.has(src, sp) {
			return g.pieces[:sp.piece]
		}
	}
	return g.pieces
}

func (w *Writer) endsMatch(g Generation, src live) bool {
	for _, sp := range slices.Backward(g.spans()) {
		if (sp.start < probeSize || sp.end > g.Size-probeSize) && !w.has(src, sp) {
			return false
		}
	}
	return true
}

func (w *Writer) has(src live, sp span) bool {
	if sp.end > src.size {
		return false
	}
	same := func(r io.ReaderAt) bool {
		crc, err := crcOf(r, sp.start, sp.end, sp.before, w.buffer())
		return err == nil && crc == sp.crc
	}
	return src.raw != nil && same(src.raw) || same(src) // most frames have no secret to search for
}
