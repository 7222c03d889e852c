package archive

import (
	"hash/crc32"
	"io"
	"path/filepath"
	"sort"
	"time"
)

// Generation is one unbroken history of a file. It only ever grows, so its ID
// and an offset name a byte for good.
type Generation struct {
	ID         string // 12 hex digits; Session.Generation takes any unique start of it
	File       string // the File's Name
	Size       int64
	Modified   time.Time // when the source was last written
	Boundaries []int64   // the offset of each compaction's boundary

	dir    string
	pieces []piece
	doubts []Problem // damage that may hide a later state of the file
}

// piece is the stretch of a generation that is read from one segment.
type piece struct {
	seg   *segment // nil where the manifest has a gap
	links []*link
	crc   uint32 // up to its end
}

func (p piece) start() int64 { return p.links[0].start }
func (p piece) end() int64   { return p.last().End }
func (p piece) last() *link  { return p.links[len(p.links)-1] }

// exact reports whether the piece is all of its segment, as it is unless two
// machines have joined segments differently.
func (p piece) exact() bool { return p.seg != nil && len(p.links) == max(1, len(p.seg.Joins)) }

func (p piece) lost() bool {
	return p.seg == nil && p.start() < p.end() || p.seg != nil && p.seg.health != present
}

func newGeneration(dir, id string, chain []*link) Generation {
	last := chain[len(chain)-1]
	g := Generation{ID: id, File: last.file, Size: last.End, dir: dir, pieces: cover(chain)}
	for _, p := range g.pieces {
		if p.seg == nil {
			continue
		}
		g.Modified = p.seg.Modified
		for _, offset := range p.seg.Boundaries {
			// A boundary may begin in the segment before.
			if p.exact() || offset >= p.start() && offset < p.end() {
				g.Boundaries = append(g.Boundaries, offset)
			}
		}
	}
	return g
}

// Segments returns the paths for which `zstd -dc` prints the generation.
func (g Generation) Segments() []string {
	paths := make([]string, 0, len(g.pieces))
	for _, p := range g.pieces {
		if p.seg != nil {
			paths = append(paths, g.path(p.seg))
		}
	}
	return paths
}

func (g Generation) path(seg *segment) string { return filepath.Join(g.dir, seg.name()) }

func (g Generation) last() *link { return g.pieces[len(g.pieces)-1].last() }

func (g Generation) crc() uint32 { return g.pieces[len(g.pieces)-1].crc }

// span places what a generation uses of one frame, or else a gap.
type span struct {
	piece       int
	start, end  int64
	before, crc uint32 // up to start, and up to end

	from, to   int64 // the whole frame, in the generation
	at, stored int64 // and in its segment's file
}

func (g Generation) spans() []span {
	var spans []span
	var before uint32
	for i, p := range g.pieces {
		if p.seg == nil {
			if p.lost() {
				spans = append(spans, span{piece: i, start: p.start(), end: p.end()})
			}
			continue
		}
		from, at := p.seg.Start, int64(0)
		for _, f := range p.seg.Frames {
			to := min(from+frameSize, p.seg.End)
			sp := span{piece: i, start: max(from, p.start()), end: min(to, p.end()), before: before, crc: f.CRC, from: from, to: to, at: at, stored: f.Stored}
			if sp.end < to {
				sp.crc = p.crc
			}
			if sp.start < sp.end {
				spans, before = append(spans, sp), sp.crc
			}
			from, at = to, at+f.Stored
		}
	}
	return spans
}

// spanAt returns the index of the frame that holds a byte, or len(spans).
func spanAt(spans []span, offset int64) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].end > offset })
}

// startsWith reports whether the first size bytes have that CRC. It decodes
// one frame at most.
func (g Generation) startsWith(size int64, crc uint32) bool {
	if size >= g.Size {
		return size == g.Size && crc == g.crc()
	}
	r := g.Open()
	defer r.Close()
	sp := r.spans[spanAt(r.spans, size)]
	got, err := crcOf(r, sp.start, size, sp.before, make([]byte, 64<<10))
	return err == nil && got == crc
}

// crcOf continues crc over a range of r.
func crcOf(r io.ReaderAt, start, end int64, crc uint32, buf []byte) (uint32, error) {
	for start < end {
		piece := buf[:min(int64(len(buf)), end-start)]
		if n, err := r.ReadAt(piece, start); n < len(piece) {
			return 0, err
		}
		crc = crc32.Update(crc, crc32.IEEETable, piece)
		start += int64(len(piece))
	}
	return crc, nil
}
