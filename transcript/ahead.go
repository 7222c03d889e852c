package transcript

import (
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/carryover/carryover/transcript/internal/lines"
)

const (
	// batchesAhead bounds the memory of a scan.
	batchesAhead = 8
	// maxHelpers is as many as can be of use while one goroutine visits.
	maxHelpers = 3
)

// ahead gives batches in order, while helpers on other cores work on later ones.
// Whoever reads a batch decodes it too, while its bytes are in the core's cache,
// and the caller does so itself whenever it would have to wait. A short input,
// which is what most hooks see, starts no goroutine.
type ahead struct {
	reading sync.Mutex // guards the next three
	reader  *lines.Reader
	offset  int64
	ended   bool

	manner
	free, pending chan *job // between them they have every job but the current one
	current       *job
	buf           []byte // the caller's
	stop          chan struct{}
	helpers       sync.WaitGroup
}

// job is the work on one batch. It is used again, with the room for its records.
type job struct {
	decoded
	done chan struct{}
}

func newAhead(r io.Reader, offset int64, m manner) *ahead {
	a := &ahead{manner: m, reader: lines.NewReader(&geminiDocument{r: r}, int64(max(maxLine, 4*int(m.keep))), m.keep.of(maxText)), offset: offset, free: make(chan *job, batchesAhead), pending: make(chan *job, batchesAhead)}
	a.buf = make([]byte, lines.BatchSize)
	a.work(&job{done: make(chan struct{}, 1)}, a.buf)
	return a
}

// next returns a batch that is valid until the next call. There is none after
// one with an error.
func (a *ahead) next() *decoded {
	if a.current != nil {
		if a.stop == nil {
			a.startHelpers()
		}
		a.free <- a.current
	}
	a.current = await(a, a.pending)
	await(a, a.current.done)
	return &a.current.decoded
}

// await receives from ready, and works on free jobs until it can.
func await[T *job | struct{}](a *ahead, ready chan T) T {
	for len(ready) == 0 {
		select {
		case v := <-ready:
			return v
		case j := <-a.free:
			a.work(j, a.buf)
		}
	}
	return <-ready
}

func (a *ahead) startHelpers() {
	a.stop = make(chan struct{})
	for range batchesAhead - 1 {
		a.free <- &job{done: make(chan struct{}, 1)}
	}
	for range min(runtime.GOMAXPROCS(0)-1, maxHelpers) {
		a.helpers.Go(func() {
			for buf := make([]byte, lines.BatchSize); ; {
				select {
				case j := <-a.free:
					a.work(j, buf)
				case <-a.stop:
					return
				}
			}
		})
	}
}

// close returns once nothing reads any more.
func (a *ahead) close() {
	if a.stop != nil {
		close(a.stop)
		a.helpers.Wait()
	}
}

// work reads and decodes the next batch, if there is one.
func (a *ahead) work(j *job, buf []byte) {
	a.reading.Lock()
	if a.ended {
		a.reading.Unlock()
		return
	}
	start := a.offset
	batch, err := a.read(buf)
	a.offset, a.ended = start+batch.Size(), err != nil
	a.pending <- j
	if batch.Borrowed {
		defer a.reading.Unlock()
	} else {
		a.reading.Unlock()
	}
	j.decoded = a.decodeBatch(j.records[:0], batch, start, err)
	if a.prepare != nil {
		a.prepareAll(j.records)
	}
	j.done <- struct{}{}
}

// prepareAll leaves the rest to the visit after a panic, which then meets it
// where the caller can recover.
func (a *ahead) prepareAll(records []Record) {
	defer func() { _ = recover() }()
	for i := range records {
		records[i].prepared = a.prepare(&records[i])
	}
}

// read turns a reader's panic into an error, as decodeBatch does its own.
func (a *ahead) read(buf []byte) (batch lines.Batch, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("reading near byte %d: panic: %v", a.offset, p)
		}
	}()
	return a.reader.Next(buf)
}
