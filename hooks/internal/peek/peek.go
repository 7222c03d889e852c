// Package peek searches a transcript's bytes from the end, for hooks that have
// no time to decode it.
package peek

import (
	"bytes"
	"io"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

const chunk = 64 << 10

// With runs use on a transcript. One that cannot be read holds nothing.
func With(path string, use func(f io.ReaderAt, size int64)) {
	if f, err := store.Open(path); err == nil {
		defer f.Close()
		if size, err := f.Seek(0, io.SeekEnd); err == nil {
			use(f, size)
		}
	}
}

// LastBoundary returns where the line of the last boundary in a range starts.
func LastBoundary(host transcript.Host, f io.ReaderAt, start, end int64) (offset int64, found bool) {
	const longest = chunk // of a line, as far as it is needed to tell
	buf := make([]byte, longest+min(max(end-start, 0), 4*chunk))
	for end > start {
		from := max(end-4*chunk, start)
		base := max(from-longest, 0)
		n, _ := f.ReadAt(buf[:end-base], base) // what is missing holds none
		if list := host.Boundaries(buf[:n], int(from-base)); len(list) > 0 {
			return base + int64(list[len(list)-1]), true
		}
		end = from
	}
	return 0, false
}

// Back offers the offsets of a text in a range, from the last, until one is taken.
func Back(f io.ReaderAt, start, end int64, text string, take func(at int64) bool) bool {
	buf := make([]byte, chunk+len(text)-1)
	for end > start {
		from := max(end-chunk, start)
		n, _ := f.ReadAt(buf[:end-from+int64(len(text))-1], from) // what is missing holds none
		// Contains is several times as fast as LastIndex, and nearly always false.
		for data := buf[:n]; bytes.Contains(data, []byte(text)); {
			data = data[:bytes.LastIndex(data, []byte(text))]
			if take(from + int64(len(data))) {
				return true
			}
		}
		end = from
	}
	return false
}
