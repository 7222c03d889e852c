package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
)

// cutter adds segments to one generation.
type cutter struct {
	*Writer
	*staging
	src      live
	next     segment // what is known of the one to come
	crc      uint32  // up to next.Start
	replaces string  // for a rewrite, the key of the last segment before it
}

func (c *cutter) follow(generation string, rewrite bool, m mark) {
	c.next.Generation, c.next.Rewrite, c.next.After, c.next.Start = generation, rewrite, m.Key, m.End
	c.crc = m.CRC
}

// place gives a segment its place in the generation. The id depends on content
// alone, so machines that capture the same bytes write the same files.
func (c *cutter) place(seg segment) segment {
	seg.Generation = cmp.Or(c.next.Generation, shortHash(seg.File, seg.SHA256, c.replaces))
	seg.Rewrite, seg.After, seg.Modified, seg.Joins = c.next.Rewrite, c.next.After, c.next.Modified, nil
	c.follow(seg.Generation, seg.Rewrite, seg.marks()[0])
	return seg
}

// share starts a generation with segments of an older one, as far as they are
// still intact.
func (c *cutter) share(base []piece) error {
	for _, p := range base {
		if !p.exact() {
			break
		}
		old := *p.seg
		path := c.path(old.name())
		data, err := readSegment(path, old)
		if err != nil {
			break
		}
		if err := c.stageSegment(c.place(old), data, path); err != nil {
			return err
		}
	}
	return nil
}

// cut stages one segment, which ends early if ctx does.
func (c *cutter) cut(ctx context.Context) error {
	seg := c.next
	seg.End = min(seg.Start+segmentSize, c.src.size)
	seg, err := c.pack(ctx, seg, c.crc, c.src, c.Progress)
	if err != nil {
		return err
	}
	c.result.Bytes += seg.End - seg.Start
	c.result.Stored += int64(len(c.packed))
	return c.stageSegment(c.place(seg), c.packed, "")
}

// pack compresses seg's range of src into w.packed, and fills in what depends on
// the bytes. crc is that of all before. If ctx ends, so does the segment.
func (w *Writer) pack(ctx context.Context, seg segment, crc uint32, src live, progress func(int64)) (segment, error) {
	encoder, err := w.encoderFor(src.size - seg.Start)
	if err != nil {
		return seg, err
	}
	limit, joins := seg.End, seg.Joins
	seg.End, w.packed = seg.Start, w.packed[:0]
	for len(seg.Frames) == 0 || seg.End < limit && ctx.Err() == nil {
		from, end := max(seg.End-lookBack, 0), min(seg.End+frameSize, limit)
		data := w.buffer()[:end-from]
		if n, err := src.ReadAt(data, from); n < len(data) {
			if errors.Is(err, io.EOF) {
				err = fmt.Errorf("%s shrank while it was being read", seg.File)
			}
			return seg, sourceError{err}
		}
		seg.Boundaries = append(seg.Boundaries, boundaries(seg.File, data, from, seg.End)...)
		data = data[seg.End-from:]
		before := len(w.packed)
		w.packed = encoder.EncodeAll(data, w.packed)
		crc, joins = sumFrame(crc, data, seg.End, joins)
		seg.Frames, seg.End = append(seg.Frames, frame{Stored: int64(len(w.packed) - before), CRC: crc}), end
		if progress != nil {
			progress(int64(len(data)))
		}
	}
	seg.SHA256 = hashOf(w.packed)
	return seg, nil
}

// sumFrame continues crc over data, which begins at offset at. It sets the CRC
// of the marks that end in data, and returns the others.
func sumFrame(crc uint32, data []byte, at int64, marks []mark) (uint32, []mark) {
	for ; len(marks) > 0 && marks[0].End-at <= int64(len(data)); marks = marks[1:] {
		n := marks[0].End - at
		crc = crc32.Update(crc, crc32.IEEETable, data[:n])
		marks[0].CRC, data, at = crc, data[n:], at+n
	}
	return crc32.Update(crc, crc32.IEEETable, data), marks
}

// encoderFor trades a little size for speed where the disk's block would hide
// the saving, and setting up the larger tables would be most of the work.
func (w *Writer) encoderFor(size int64) (encoder *zstd.Encoder, err error) {
	slot, level := &w.encoders[0], zstd.SpeedFastest
	if size > 128<<10 {
		slot, level = &w.encoders[1], zstd.SpeedDefault
	}
	if *slot == nil {
		*slot, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(frameSize), zstd.WithZeroFrames(true))
	}
	return *slot, err
}
