package archive

import (
	"bytes"
	"io"

	"github.com/tidwall/gjson"
)

// lookBack is how far before a range a boundary that ends in it may begin.
const lookBack = 64 << 10

// HasBoundary reports whether a compaction's boundary ends in a range of a
// transcript.
func HasBoundary(r io.ReaderAt, start, end int64) bool {
	buf := make([]byte, lookBack+min(max(end-start, 0), frameSize))
	for ; start < end; start += frameSize {
		from := max(start-lookBack, 0)
		n, _ := r.ReadAt(buf[:min(start+frameSize, end)-from], from) // what is missing holds none
		if len(boundaries(buf[:n], from, start)) > 0 {
			return true
		}
	}
	return false
}

// boundaries returns the offsets of the boundaries whose last byte is at or
// after start. data begins at offset from.
func boundaries(data []byte, from, start int64) []int64 {
	var found []int64
	for at := 0; ; {
		i := bytes.Index(data[at:], []byte(`_boundary"`))
		if i < 0 {
			return found
		}
		begin := bytes.LastIndexByte(data[:at+i], '\n') + 1
		line, _, _ := bytes.Cut(data[begin:], []byte("\n"))
		at = begin + len(line)
		line = bytes.TrimRight(line, " \r")
		if from+int64(begin+len(line)) > start && gjson.ValidBytes(line) &&
			gjson.GetBytes(line, "type").Str == "system" && gjson.GetBytes(line, "subtype").Str == "compact_boundary" {
			found = append(found, from+int64(begin))
		}
	}
}
