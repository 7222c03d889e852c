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

	dir      string
	segments []segment
}

func newGeneration(dir, id string, chain []segment) Generation {
	last := chain[len(chain)-1]
	g := Generation{ID: id, File: last.File, Size: last.End, Modified: last.Modified, dir: dir, segments: chain}
	for _, seg := range chain {
		g.Boundaries = append(g.Boundaries, seg.Boundaries...)
	}
	return g
}

// Segments returns the paths for which `zstd -dc` prints the generation.
func (g Generation) Segments() []string {
	paths := make([]string, len(g.segments))
	for i, seg := range g.segments {
		paths[i] = filepath.Join(g.dir, seg.name())
	}
	return paths
}

func (g Generation) last() segment { return g.segments[len(g.segments)-1] }

func (g Generation) crc() uint32 { return g.last().crc() }

func (s segment) crc() uint32 { return s.Frames[len(s.Frames)-1].CRC }

// span places a frame in its generation and in its segment's file.
type span struct {
	frame
	segment    int
	start, end int64
	at         int64
	before     uint32 // the CRC up to start
}

func (g Generation) spans() []span {
	var spans []span
	var before uint32
	for i, seg := range g.segments {
		start, at := seg.Start, int64(0)
		for _, f := range seg.Frames {
			end := min(start+frameSize, seg.End)
			spans = append(spans, span{frame: f, segment: i, start: start, end: end, at: at, before: before})
			start, at, before = end, at+f.Stored, f.CRC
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
