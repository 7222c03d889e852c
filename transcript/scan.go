package transcript

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unsafe"

	"github.com/carryover/carryover/transcript/internal/lines"
)

const (
	maxLine = 256 << 20
	// batchesAhead bounds the memory of a scan, and the cores that it uses.
	batchesAhead = 4
)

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
// line. When ctx ends it stops early, with ctx's error.
func Scan(ctx context.Context, r io.Reader, offset int64, visit func(*Record)) (end int64, counts Counts, err error) {
	end = offset
	for batch := range decodeAhead(r, offset) {
		for i := range batch.records {
			visit(&batch.records[i])
		}
		end, err = batch.end, batch.err
		counts.add(batch.counts)
		if errors.Is(err, io.EOF) {
			return end, counts, nil
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			break
		}
	}
	return end, counts, err
}

// decodeAhead yields batches in order while later ones are decoded on other
// cores. A short input, which is what most hooks see, starts no goroutine.
func decodeAhead(r io.Reader, offset int64) func(yield func(decoded) bool) {
	return func(yield func(decoded) bool) {
		reader := lines.NewReader(r, maxLine)
		var (
			pending []chan decoded
			workers sync.WaitGroup
			buffers [batchesAhead][]byte
		)
		defer workers.Wait()
		for n, more := 0, true; more || len(pending) > 0; {
			if !more || len(pending) == batchesAhead {
				if !yield(<-pending[0]) {
					return
				}
				pending = pending[1:]
				continue
			}
			if buffers[n] == nil {
				buffers[n] = make([]byte, lines.BatchSize)
			}
			batch, err := reader.Next(buffers[n])
			start, done := offset, make(chan decoded, 1)
			offset += batch.Skipped + int64(len(batch.Data))
			pending, more, n = append(pending, done), err == nil, (n+1)%batchesAhead
			if more && !batch.Borrowed {
				workers.Go(func() { done <- decodeBatch(batch, start, err) })
			} else {
				done <- decodeBatch(batch, start, err)
			}
		}
	}
}

func decodeBatch(batch lines.Batch, offset int64, readErr error) (d decoded) {
	// A panic in a goroutine of ours would end a hook with status 2.
	defer func() {
		if p := recover(); p != nil {
			d = decoded{end: offset, err: fmt.Errorf("decoding near byte %d: panic: %v", d.end, p)}
		}
	}()
	d = decoded{end: offset + batch.Skipped, err: readErr}
	if batch.Skipped > 0 {
		d.counts.TooLong++
	}
	// The buffer is not written to until this function returns.
	data := unsafe.String(unsafe.SliceData(batch.Data), len(batch.Data))
	if offset == 0 && (strings.HasPrefix(data, "\xff\xfe") || strings.HasPrefix(data, "\xfe\xff")) {
		return decoded{err: errUTF16}
	}
	d.records = make([]Record, 0, min(strings.Count(data, "\n")+1, 1024))
	for line := range strings.Lines(data) {
		if !d.add(line) {
			d.counts.Torn = 1
			break
		}
		d.end += int64(len(line))
	}
	return d
}

// add decodes one line, and returns false if it may yet be completed.
func (d *decoded) add(line string) bool {
	finished := strings.HasSuffix(line, "\n")
	text := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if text == "" {
		if finished {
			d.counts.Blank++
		}
		return finished
	}
	r := Record{Offset: d.end, End: d.end + int64(len(line))}
	whole, known := decode(text, &r)
	if !whole {
		if !finished {
			return false
		}
		d.counts.Broken++
		// After a crash the client appends its next record to the half line.
		start := strings.LastIndex(text, `{"parentUuid":`)
		if start <= 0 {
			return true
		}
		if whole, known = decode(text[start:], &r); !whole {
			return true
		}
	}
	d.counts.Records++
	if !known {
		d.counts.Unknown++
	}
	d.records = append(d.records, r)
	return true
}
