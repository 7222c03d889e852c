package archive

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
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
	size    int64
	salvage bool

	mu      sync.Mutex
	gen     Generation
	spans   []span
	seams   map[int]bool // the pieces whose CRC does not run on from the one before
	holes   []Hole
	decoder *zstd.Decoder
	stored  []byte
	kept    []decoded // the latest last
}

type decoded struct {
	span int
	data []byte
}

// Open returns a reader of the generation. It touches no file until it is read.
func (g Generation) Open() *Reader {
	return &Reader{size: g.Size, gen: g, spans: g.spans(), seams: map[int]bool{}}
}

// From returns the stream of bytes from an offset to the end.
func (r *Reader) From(offset int64) *io.SectionReader {
	return io.NewSectionReader(r, offset, max(r.size-offset, 0))
}

// ReadAt implements io.ReaderAt.
func (r *Reader) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("archive: negative offset")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for n < len(p) {
		if offset >= r.size {
			return n, io.EOF
		}
		i := spanAt(r.spans, offset)
		sp := r.spans[i]
		into := p[n:][:min(int64(len(p)-n), min(sp.end, r.size)-offset)]
		data, err := r.frame(i)
		switch {
		case err == nil:
			copy(into, data[offset-sp.from:])
		case errors.Is(err, fs.ErrNotExist) && !r.gen.pieces[sp.piece].lost() && r.reload():
			continue
		case !r.salvage:
			return n, r.gen.hole(sp, err).Problem
		default:
			r.holes = withHole(r.holes, r.gen.hole(sp, err))
			for i := range into {
				into[i] = '\n'
			}
		}
		n, offset = n+len(into), offset+int64(len(into))
	}
	return n, nil
}

// reload follows the generation into the segments that a checkpoint has given
// it since it was loaded, and reports whether there are any.
func (r *Reader) reload() bool {
	session, err := loadFolder(r.gen.dir, false)
	if err != nil {
		return false
	}
	f, _ := session.File(r.gen.File)
	for _, g := range f.chains() {
		if g.ID == r.gen.ID && g.Size >= r.size && !slices.Equal(g.Segments(), r.gen.Segments()) {
			r.gen, r.spans, r.kept = g, g.spans(), nil
			return true
		}
	}
	return false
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
	data, err := r.decode(r.spans[i], buf)
	if err != nil {
		return nil, err
	}
	r.kept = append(r.kept, decoded{i, data})
	return data, nil
}

func (r *Reader) decode(sp span, buf []byte) ([]byte, error) {
	seg := r.gen.pieces[sp.piece].seg
	if seg == nil {
		return nil, errGap
	}
	path := r.gen.path(seg)
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r.stored = slices.Grow(r.stored[:0], int(sp.stored))[:sp.stored]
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
	if int64(len(data)) == sp.to-sp.from {
		if crc32.Update(sp.before, crc32.IEEETable, data[sp.start-sp.from:sp.end-sp.from]) == sp.crc {
			return data, nil
		}
		// The CRC runs on from the frame before, so it proves nothing after a gap
		// or a redaction that came from elsewhere. The file's hash still does.
		if _, err := readSegment(path, *seg); err == nil {
			r.seams[sp.piece] = true
			return data, nil
		}
	}
	return nil, fmt.Errorf("bytes %d to %d are not those that were captured", sp.start, sp.end)
}
