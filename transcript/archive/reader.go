package archive

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/carryover/carryover/transcript/store"
)

// keptFrames lets a few readers share a Reader without evicting each other. A
// scan alone can be three frames ahead of the record that it visits.
const keptFrames = 6

// Reader reads a generation like a file. A read decodes only the frames that
// it touches, a megabyte each, and checks them. ReadAt is safe for concurrent
// use.
type Reader struct {
	gen   Generation
	spans []span

	mu      sync.Mutex
	decoder *zstd.Decoder
	stored  []byte
	kept    []decoded // the latest last
}

type decoded struct {
	span int
	data []byte
}

// Open returns a reader of the generation. It touches no file until it is read.
func (g Generation) Open() *Reader { return &Reader{gen: g, spans: g.spans()} }

// From returns the stream of bytes from an offset to the end.
func (r *Reader) From(offset int64) *io.SectionReader {
	return io.NewSectionReader(r, offset, max(r.gen.Size-offset, 0))
}

// ReadAt implements io.ReaderAt.
func (r *Reader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("archive: negative offset")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for n < len(p) {
		i := spanAt(r.spans, offset)
		if i == len(r.spans) {
			return n, io.EOF
		}
		data, err := r.frame(i)
		if err != nil {
			return n, err
		}
		copied := copy(p[n:], data[offset-r.spans[i].start:])
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

// Close frees the decoder and its buffers.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.decoder != nil {
		r.decoder.Close()
	}
	r.decoder, r.stored, r.kept = nil, nil, nil
}

func (r *Reader) frame(i int) ([]byte, error) {
	if at := slices.IndexFunc(r.kept, func(d decoded) bool { return d.span == i }); at >= 0 {
		hit := r.kept[at]
		r.kept = append(slices.Delete(r.kept, at, at+1), hit)
		return hit.data, nil
	}
	var buf []byte
	if len(r.kept) == keptFrames {
		buf = r.kept[0].data
		r.kept = slices.Delete(r.kept, 0, 1)
	}
	sp := r.spans[i]
	path := filepath.Join(r.gen.dir, r.gen.segments[sp.segment].name())
	data, err := r.decode(path, sp, buf)
	if err != nil {
		return nil, Problem{Session: filepath.Base(r.gen.dir), Path: path, Cause: causeOf(err)}
	}
	r.kept = append(r.kept, decoded{i, data})
	return data, nil
}

func (r *Reader) decode(path string, sp span, buf []byte) ([]byte, error) {
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r.stored = slices.Grow(r.stored[:0], int(sp.Stored))[:sp.Stored]
	if _, err := f.ReadAt(r.stored, sp.at); errors.Is(err, io.EOF) {
		return nil, errors.New("it is cut short")
	} else if err != nil {
		return nil, err
	}
	if r.decoder == nil {
		r.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*frameSize))
		if err != nil {
			return nil, err
		}
	}
	data, err := r.decoder.DecodeAll(r.stored, buf[:0])
	if err != nil {
		return nil, fmt.Errorf("bytes %d to %d do not decode: %w", sp.start, sp.end, err)
	}
	if int64(len(data)) != sp.end-sp.start || crc32.Update(sp.before, crc32.IEEETable, data) != sp.CRC {
		return nil, fmt.Errorf("bytes %d to %d are not those that were captured", sp.start, sp.end)
	}
	return data, nil
}
