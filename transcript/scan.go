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
	batchesAhead = 8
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
// line. When ctx ends it stops early, with ctx's error. r may be read ahead,
// on another goroutine, while visit runs.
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

// decodeAhead yields batches in order while later ones are read and decoded on
// other cores. A short input, which is what most hooks see, starts no goroutine.
func decodeAhead(r io.Reader, offset int64) func(yield func(decoded) bool) {
	return func(yield func(decoded) bool) {
		reader, buf := lines.NewReader(r, maxLine), make([]byte, lines.BatchSize)
		batch, err := reader.Next(buf)
		if !yield(decodeBatch(batch, offset, err)) || err != nil {
			return
		}
		a := ahead{reader: reader, offset: offset + batch.Size(), pending: make(chan chan decoded, batchesAhead), stop: make(chan struct{})}
		a.buffers[0] = buf
		defer a.workers.Wait()
		defer close(a.stop)
		a.workers.Go(a.read)
		for done := range a.pending {
			if !yield(<-done) {
				return
			}
		}
	}
}

// ahead is the reading that goes on while the caller visits records.
type ahead struct {
	reader  *lines.Reader
	offset  int64
	pending chan chan decoded
	stop    chan struct{}
	workers sync.WaitGroup
	// A buffer comes round again only after its batch was taken: besides those
	// pending, one is being waited for and one is being filled.
	buffers [batchesAhead + 2][]byte
}

func (a *ahead) read() {
	defer close(a.pending)
	for n := 0; ; n = (n + 1) % len(a.buffers) {
		if a.buffers[n] == nil {
			a.buffers[n] = make([]byte, lines.BatchSize)
		}
		batch, err := a.next(a.buffers[n])
		start, done := a.offset, make(chan decoded, 1)
		if a.offset += batch.Size(); batch.Borrowed {
			done <- decodeBatch(batch, start, err)
		} else {
			a.workers.Go(func() { done <- decodeBatch(batch, start, err) })
		}
		select {
		case a.pending <- done:
		case <-a.stop:
			return
		}
		if err != nil {
			return
		}
	}
}

// next turns a reader's panic into an error, as decodeBatch does its own.
func (a *ahead) next(buf []byte) (batch lines.Batch, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("reading near byte %d: panic: %v", a.offset, p)
		}
	}()
	return a.reader.Next(buf)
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
	var lineDecoder decoder
	for line := range strings.Lines(data) {
		if !d.add(&lineDecoder, line) {
			d.counts.Torn = 1
			break
		}
		d.end += int64(len(line))
	}
	return d
}

// add decodes one line, and returns false if it may yet be completed.
func (d *decoded) add(dec *decoder, line string) bool {
	finished := strings.HasSuffix(line, "\n")
	text := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if text == "" {
		if finished {
			d.counts.Blank++
		}
		return finished
	}
	r := Record{Offset: d.end, End: d.end + int64(len(line))}
	whole, known := dec.decode(text, &r)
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
		if whole, known = dec.decode(text[start:], &r); !whole {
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
