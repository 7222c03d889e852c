package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// Hole is a range of a generation that cannot be read.
type Hole struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	Problem
}

func (g Generation) hole(sp span, err error) Hole {
	name := ""
	if seg := g.pieces[sp.piece].seg; seg != nil {
		name = seg.name()
	}
	return Hole{sp.start, sp.end, problemIn(g.dir, name, err)}
}

// withHole keeps holes sorted, and each once.
func withHole(holes []Hole, h Hole) []Hole {
	at, found := slices.BinarySearchFunc(holes, h, func(a, b Hole) int { return cmp.Compare(a.Start, b.Start) })
	if found {
		return holes
	}
	return slices.Insert(holes, at, h)
}

// OpenPastDamage is Open for a reader that wants what survives. Where Open's
// reader would fail with a Problem, this one reads newlines, so every intact
// record is at its offset. Reader.Holes says what was skipped.
func (g Generation) OpenPastDamage() *Reader {
	r := g.Open()
	r.salvage = true
	return r
}

// Holes returns the ranges that have been read as newlines so far, in order.
func (r *Reader) Holes() []Hole {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.holes)
}

// Loss is the error for a file of which the archive may not give all.
type Loss struct {
	File   string
	Holes  []Hole
	Doubts []Problem // damage that may hide later bytes
}

func (l Loss) Error() string {
	var lines []string
	for _, h := range l.Holes {
		lines = append(lines, fmt.Sprintf("bytes %d to %d of %s are lost: %v", h.Start, h.End, l.File, h.Problem))
	}
	for _, doubt := range l.Doubts {
		lines = append(lines, fmt.Sprintf("the end of %s may be lost: %v", l.File, doubt))
	}
	return strings.Join(lines, "\n")
}

// Hint names the way out.
func (Loss) Hint() string { return Problem{}.Hint() }

// SalvageTo writes what survives of a generation, with a newline for each hole,
// and returns how many bytes survive. Unless that is all, the error is a Loss.
func (g Generation) SalvageTo(w io.Writer) (size int64, err error) {
	r := g.Open()
	defer r.Close()
	loss, buf := Loss{File: g.File, Doubts: g.doubts}, make([]byte, frameSize)
	for _, sp := range g.spans() {
		data := buf[:min(sp.end-sp.start, frameSize)]
		_, err := r.ReadAt(data, sp.start)
		problem, lost := errors.AsType[Problem](err)
		switch n := len(loss.Holes); {
		case !lost:
			size += int64(len(data))
		case n > 0 && loss.Holes[n-1].End == sp.start && loss.Holes[n-1].Problem == problem:
			loss.Holes[n-1].End, data = sp.end, nil
		default:
			loss.Holes, data = append(loss.Holes, Hole{sp.start, sp.end, problem}), []byte("\n")
		}
		if _, err := w.Write(data); err != nil {
			return size, err
		}
	}
	if len(loss.Holes)+len(loss.Doubts) > 0 {
		return size, loss
	}
	return size, nil
}

// Salvage is Restore for a generation that may be damaged: the new file has what
// SalvageTo writes. With an error and a size of zero, there is no file.
func (g Generation) Salvage(disk store.Disk, path string) (size int64, err error) {
	var loss error
	err = disk.WriteNew(path, func(w io.Writer) (err error) {
		size, err = g.SalvageTo(w)
		if _, lost := errors.AsType[Loss](err); lost && size > 0 {
			loss, err = err, nil
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return size, loss
}
