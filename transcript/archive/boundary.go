package archive

import (
	"io"

	"github.com/carryover/carryover/transcript"
)

// lookBack is how far before a range a boundary that ends in it may begin.
const lookBack = 64 << 10

// HasBoundary reports whether a compaction's boundary ends in a range of a
// transcript of any host.
func HasBoundary(r io.ReaderAt, start, end int64) bool {
	buf := make([]byte, lookBack+min(max(end-start, 0), frameSize))
	for ; start < end; start += frameSize {
		from := max(start-lookBack, 0)
		n, _ := r.ReadAt(buf[:min(start+frameSize, end)-from], from) // what is missing holds none
		for _, host := range transcript.Hosts() {
			if len(host.Boundaries(buf[:n], int(start-from))) > 0 {
				return true
			}
		}
	}
	return false
}

// boundaries returns the offsets of the boundaries that end at or after start in
// some data of the file with that name. data begins at offset from.
func boundaries(name string, data []byte, from, start int64) (found []int64) {
	if host, role := transcript.RoleOf(name); role != transcript.Beside {
		for _, i := range host.Boundaries(data, int(start-from)) {
			found = append(found, from+int64(i))
		}
	}
	return found
}
