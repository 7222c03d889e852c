// Package lines cuts a stream into batches of whole lines, in bounded memory.
package lines

import (
	"bytes"
	"errors"
	"io"
)

// BatchSize is the size of the buffers that Next fills.
const BatchSize = 256 << 10

// Batch is some whole lines. Only the last of a stream may lack its newline.
type Batch struct {
	Data []byte
	// Skipped is the length of an overlong line that stood before Data.
	Skipped int64
	// Borrowed says that Data is the Reader's own, and valid only until its next call.
	Borrowed bool
}

// Size returns how many bytes of the stream the batch accounts for.
func (b Batch) Size() int64 { return b.Skipped + int64(len(b.Data)) }

// Reader reads batches.
type Reader struct {
	r       io.Reader
	maxLine int64
	rest    []byte // the start of a line that the last batch ended in
	long    []byte // reused for lines that outgrow a buffer
}

// NewReader returns a Reader that skips lines of more than maxLine bytes.
func NewReader(r io.Reader, maxLine int64) *Reader {
	return &Reader{r: r, maxLine: maxLine}
}

// Next returns the next batch, and io.EOF along with the last. The batch lies
// in buf, which has BatchSize bytes, unless a line is longer than that.
func (r *Reader) Next(buf []byte) (Batch, error) {
	held := copy(buf, r.rest)
	n, err := r.fill(buf[held:])
	data := buf[:held+n]
	if err == nil && bytes.IndexByte(data[held:], '\n') < 0 {
		return r.longLine(data)
	}
	return Batch{Data: r.wholeLines(data, err)}, err
}

// longLine gathers pieces and joins them once, which peaks at twice the line
// where a growing buffer would take several times that.
func (r *Reader) longLine(first []byte) (Batch, error) {
	r.long = append(r.long[:0], first...)
	var pieces [][]byte
	piece, size := make([]byte, BatchSize), int64(len(first))
	for {
		n, err := r.fill(piece)
		end := bytes.IndexByte(piece[:n], '\n')
		last := end >= 0 || err != nil
		data := piece[:n]
		if last {
			data = r.wholeLines(data, err)
		}
		switch {
		case end >= 0 && size+int64(end) > r.maxLine:
			return Batch{Data: data[end+1:], Skipped: size + int64(end) + 1}, err
		case end < 0 && size+int64(n) > r.maxLine:
			pieces = nil
			if last {
				return Batch{}, err // unfinished, so the next read meets it again
			}
		case pieces == nil && len(r.long)+len(data) <= cap(r.long):
			r.long = append(r.long, data...)
		default:
			pieces, piece = append(pieces, data), make([]byte, BatchSize)
		}
		if size += int64(n); last {
			if pieces != nil {
				r.long = bytes.Join(append([][]byte{r.long}, pieces...), nil)
			}
			return Batch{Data: r.long, Borrowed: true}, err
		}
	}
}

// wholeLines holds back an unfinished line, unless the stream has ended.
func (r *Reader) wholeLines(data []byte, err error) []byte {
	end := len(data)
	if !errors.Is(err, io.EOF) {
		end = lastLineStart(data)
	}
	r.rest = append(r.rest[:0], data[end:]...)
	return data[:end]
}

// lastLineStart passes over a long line in strides, since only the search
// forwards is fast.
func lastLineStart(data []byte) int {
	const stride = 256
	for len(data) > stride && bytes.IndexByte(data[len(data)-stride:], '\n') < 0 {
		data = data[:len(data)-stride]
	}
	return bytes.LastIndexByte(data, '\n') + 1
}

// fill is io.ReadFull, but a cut-off gzip stream stays an error.
func (r *Reader) fill(buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var m int
		m, err = r.r.Read(buf[n:])
		n += m
	}
	return n, err
}
