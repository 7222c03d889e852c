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

func (c *cutter) follow(seg segment) {
	c.next.Generation, c.next.Rewrite, c.next.After, c.next.Start = seg.Generation, seg.Rewrite, seg.key(), seg.End
	c.crc = seg.crc()
}

// place gives a segment its place in the generation. The id depends on content
// alone, so machines that capture the same bytes write the same files.
func (c *cutter) place(seg segment) segment {
	seg.Generation = cmp.Or(c.next.Generation, shortHash(seg.File, seg.SHA256, c.replaces))
	seg.Rewrite, seg.After, seg.Modified = c.next.Rewrite, c.next.After, c.next.Modified
	c.follow(seg)
	return seg
}

// share starts a generation with segments of an older one, as far as they are
// still intact.
func (c *cutter) share(base []segment) error {
	for _, old := range base {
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
	encoder, err := c.encoderFor(c.src.size - c.next.Start)
	if err != nil {
		return err
	}
	seg, crc := c.next, c.crc
	seg.End = seg.Start
	c.packed = c.packed[:0]
	for limit := min(seg.Start+segmentSize, c.src.size); len(seg.Frames) == 0 || seg.End < limit && ctx.Err() == nil; {
		from, end := max(seg.End-lookBack, 0), min(seg.End+frameSize, limit)
		data := c.buffer()[:end-from]
		if n, err := c.src.ReadAt(data, from); n < len(data) {
			if errors.Is(err, io.EOF) {
				err = fmt.Errorf("%s shrank while it was being read", seg.File)
			}
			return sourceError{err}
		}
		if (File{Name: seg.File}).IsTranscript() {
			seg.Boundaries = append(seg.Boundaries, boundaries(data, from, seg.End)...)
		}
		data = data[seg.End-from:]
		before := len(c.packed)
		c.packed = encoder.EncodeAll(data, c.packed)
		crc = crc32.Update(crc, crc32.IEEETable, data)
		seg.Frames, seg.End = append(seg.Frames, frame{Stored: int64(len(c.packed) - before), CRC: crc}), end
		if c.Progress != nil {
			c.Progress(int64(len(data)))
		}
	}
	seg.SHA256 = hashOf(c.packed)
	c.result.Bytes += seg.End - seg.Start
	c.result.Stored += int64(len(c.packed))
	return c.stageSegment(c.place(seg), c.packed, "")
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
