package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/carryover/carryover/transcript/internal/lines"
)

// maxLine bounds what is held of one line, after its long strings have been cut.
const maxLine = 16 << 20

var errUTF16 = errors.New("the file is UTF-16, and a transcript is UTF-8; save it as UTF-8")

// decoded is a batch of lines as records.
type decoded struct {
	records []Record
	counts  Counts
	end     int64 // the offset after the last line that needs no second look
	err     error // io.EOF on the last batch
}

// Scan calls visit with each record of r in file order. r stands at offset in
// its file; if that is inside a line, the rest of the line counts as broken.
// It returns the offset to go on from, which lies before a half-written last
// line. When ctx ends it stops early, with ctx's error. r may be read ahead,
// on another goroutine, while visit runs. To keep a record, visit must copy it.
func Scan(ctx context.Context, r io.Reader, offset int64, visit func(*Record)) (end int64, counts Counts, err error) {
	return scan(ctx, r, offset, manner{}, visit)
}

// manner has the options of a Cursor.
type manner struct {
	prepare func(*Record) func(*Record)
	terse   bool
	keep    keep
}

func scan(ctx context.Context, r io.Reader, offset int64, m manner, visit func(*Record)) (end int64, counts Counts, err error) {
	a := newAhead(r, offset, m)
	defer a.close()
	for {
		batch := a.next()
		for i := range batch.records {
			visit(&batch.records[i])
		}
		end, err = batch.end, batch.err
		counts.add(batch.counts)
		if errors.Is(err, io.EOF) {
			return end, counts, nil
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return end, counts, err
		}
	}
}

// decodeBatch appends to records.
func (m manner) decodeBatch(records []Record, batch lines.Batch, offset int64, readErr error) (d decoded) {
	// A panic in a goroutine of ours would end a hook with status 2.
	defer func() {
		if p := recover(); p != nil {
			d = decoded{end: offset, err: fmt.Errorf("decoding near byte %d: panic: %v", d.end, p)}
		}
	}()
	d = decoded{records: records, end: offset + batch.Skipped, err: readErr}
	if batch.Skipped > 0 {
		d.counts.TooLong++
	}
	// The buffer is not written to until this function returns.
	data := unsafe.String(unsafe.SliceData(batch.Data), len(batch.Data))
	if offset == 0 && (strings.HasPrefix(data, "\xff\xfe") || strings.HasPrefix(data, "\xfe\xff")) {
		return decoded{err: errUTF16}
	}
	lineDecoder := newDecoder(m)
	for line := range strings.Lines(data) {
		size := int64(len(line)) + batch.Elided
		if batch.Elided = 0; !d.add(lineDecoder, line, size) {
			d.counts.Torn = 1
			break
		}
		d.end += size
	}
	return d
}

// add decodes one line, and returns false if it may yet be completed.
func (d *decoded) add(dec *decoder, line string, size int64) bool {
	finished := strings.HasSuffix(line, "\n")
	text := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if text == "" {
		if finished {
			d.counts.Blank++
		}
		return finished
	}
	first := len(d.records)
	verdict := dec.decode(text, &d.records)
	if verdict == broken && finished {
		d.counts.Broken++
		// After a crash the client appends its next record to the half line.
		if start := lastRecordIn(text); start > 0 {
			verdict = dec.decode(text[start:], &d.records)
		}
	}
	if verdict == broken {
		return finished
	}
	for i := first; i < len(d.records); i++ {
		d.records[i].Offset, d.records[i].End, d.records[i].sequel = d.end, d.end+size, i > first
	}
	d.counts.Records++
	if verdict == unknown {
		d.counts.Unknown++
	}
	return true
}
