package lines

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestBatchesAreWholeLines(t *testing.T) {
	const limit = 3 * BatchSize
	long, over := strings.Repeat("x", limit-1)+"\n", strings.Repeat("y", limit+9)+"\n"
	for name, c := range map[string]struct {
		in, want string
		skipped  int
	}{
		"short":                {in: "a\nb", want: "a\nb"},
		"many":                 {in: strings.Repeat("abcdef\n", BatchSize), want: strings.Repeat("abcdef\n", BatchSize)},
		"long":                 {in: "a\n" + long + "b\n" + long + long[:2*BatchSize], want: "a\n" + long + "b\n" + long + long[:2*BatchSize]},
		"over the limit":       {in: "a\n" + over + "b\n", want: "a\nb\n", skipped: len(over)},
		"over, and unfinished": {in: "a\n" + over[:len(over)-1], want: "a\n"},
	} {
		r := NewReader(iotest.HalfReader(strings.NewReader(c.in)), limit, BatchSize)
		var got strings.Builder
		skipped := 0
		for err := error(nil); !errors.Is(err, io.EOF); {
			var b Batch
			b, err = r.Next(make([]byte, BatchSize))
			if err == nil && len(b.Data) > 0 && b.Data[len(b.Data)-1] != '\n' {
				t.Fatalf("%s: a batch ends inside a line", name)
			}
			got.Write(b.Data)
			skipped += int(b.Skipped)
		}
		if got.String() != c.want || skipped != c.skipped {
			t.Errorf("%s: got %d bytes and skipped %d, want %d and %d", name, got.Len(), skipped, len(c.want), c.skipped)
		}
	}
}
