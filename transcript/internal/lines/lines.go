// Package lines cuts a stream into batches of whole lines, in bounded memory.
package lines

import (
	"bytes"
	"errors"
	"io"

	"github.com/carryover/carryover/transcript/internal/split"
)

// BatchSize is the size of the buffers that Next fills.
const BatchSize = 256 << 10

// exactLine is the size up to which a line is never shortened.
const exactLine = 1 << 20

// Batch is some whole lines. Only the last of a stream may lack its newline.
type Batch struct {
	Data []byte
	// Skipped is the length of an overlong line that stood before Data.
	Skipped int64
	// Elided is how much of the first line was left out, from the middle of its long strings.
	Elided int64
	// Borrowed says that Data is the Reader's own, and valid only until its next call.
	Borrowed bool
}

// Size returns how many bytes of the stream the batch accounts for.
func (b Batch) Size() int64 { return b.Skipped + b.Elided + int64(len(b.Data)) }

// Reader reads batches.
type Reader struct {
	r       io.Reader
	maxLine int64
	keep    int    // of each end of a long string
	rest    []byte // the start of a line that the last batch ended in
	long    []byte // reused for lines that outgrow a buffer
}

// NewReader returns a Reader that skips lines of more than maxLine bytes. A line
// of JSON is first shortened, so that a large image does not hide the words beside it:
// what goes lies well inside what cutting a string to maxString bytes would remove.
func NewReader(r io.Reader, maxLine int64, maxString int) *Reader {
	return &Reader{r: r, maxLine: maxLine, keep: maxString * 3 / 4}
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

// longLine gathers a line that outgrew buf, which it uses for the further pieces.
func (r *Reader) longLine(buf []byte) (Batch, error) {
	r.long = append(r.long[:0], buf...)
	var short split.Shortener
	for size, over := int64(len(buf)), false; ; {
		n, err := r.fill(buf)
		data, end := buf[:n], bytes.IndexByte(buf[:n], '\n')+1
		line, after := data, data[:0]
		if end > 0 {
			line, after = data[:end], r.wholeLines(data[end:], err)
		}
		if size += int64(len(line)); !over {
			if r.long = append(r.long, line...); size > exactLine {
				r.long = short.Shorten(r.long, r.keep)
			}
			over = int64(len(r.long)) > r.maxLine
		}
		switch {
		case end == 0 && err == nil:
		case end == 0 && (over || !errors.Is(err, io.EOF)):
			return Batch{}, err // unfinished, so the next read meets it again
		case over:
			return Batch{Data: after, Skipped: size}, err
		default:
			elided := size - int64(len(r.long))
			r.long = append(r.long, after...)
			return Batch{Data: r.long, Elided: elided, Borrowed: true}, err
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
