package split

import (
	"bytes"
	"unsafe"
)

// Shortener bounds the strings of a JSON text that arrives in pieces.
type Shortener struct {
	scanned  int
	start    int // of the string that is open
	inString bool
}

// Shorten takes what it last returned with more appended, and drops in place
// the middle of each string that is much longer than keep bytes at either end.
func (s *Shortener) Shorten(text []byte, keep int) []byte {
	for {
		end := len(text)
		if i := bytes.IndexByte(text[s.scanned:], '"'); i >= 0 {
			end = s.scanned + i
		}
		if s.inString && end-s.start > 3*keep {
			head := cutPoint(view(text), s.start+keep)
			tail := cutPoint(view(text), end-keep)
			text, end = append(text[:head], text[tail:]...), end-(tail-head)
		}
		if end == len(text) {
			s.scanned = end
			return text
		}
		if !s.inString || !escaped(view(text), end) {
			s.start, s.inString = end, !s.inString
		}
		s.scanned = end + 1
	}
}

// view is valid until text is written to.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
