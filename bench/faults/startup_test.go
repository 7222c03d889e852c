//go:build linux

package faults

import (
	"fmt"
	"strings"
	"testing"
)

// Every hook pays for the initialisation of every package. Unlike its time,
// what it allocates is the same on any machine, and a table or a regexp that is
// built at start-up shows there. About half of the bound is the MCP SDK's.
func TestStartUpStaysCheap(t *testing.T) {
	const maxBytes, maxAllocs, maxOwnAllocs = 272 << 10, 1970, 4
	w := newWorld(t)
	w.env = append(w.env, "GODEBUG=inittrace=1")
	trace := w.try("--version").stderr.String()
	var allBytes, allAllocs int
	for line := range strings.Lines(trace) {
		var (
			pkg           string
			at, clock     float64
			bytes, allocs int
		)
		_, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &pkg, &at, &clock, &bytes, &allocs)
		w.must(err)
		allBytes, allAllocs = allBytes+bytes, allAllocs+allocs
		if (pkg == "main" || strings.Contains(pkg, "/carryover/")) && allocs > maxOwnAllocs {
			t.Errorf("%s allocates %d times at start-up; make what it needs on first use", pkg, allocs)
		}
	}
	if allAllocs == 0 || allBytes > maxBytes || allAllocs > maxAllocs {
		t.Errorf("start-up takes %d bytes in %d allocations, and may take %d in %d:\n%s", allBytes, allAllocs, maxBytes, maxAllocs, trace)
	}
}
