package transcript

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
	"github.com/carryover/carryover/transcript/internal/lines"
)

// manyBatches returns a transcript whose buffers are all used again, and its prompts.
func manyBatches() (data []byte, prompts []string) {
	s := fake.New("s1")
	for n := range 400 {
		prompts = append(prompts, "prompt "+strconv.Itoa(n))
		s.User(prompts[n])
		size := lines.BatchSize / 20
		if n%150 == 7 {
			size = 2 * lines.BatchSize
		}
		s.Agent(strings.Repeat("x", size))
	}
	return s.Bytes(), prompts
}

func TestRecordsKeepTheirOrderOnAnyNumberOfCores(t *testing.T) {
	data, want := manyBatches()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(cores)
		var got []string
		c := Cursor{Prepare: func(r *Record) func(*Record) {
			if !r.Prompt {
				return nil
			}
			text := r.Words[0].Text
			return func(*Record) { got = append(got, text) }
		}}
		others := 0
		err := c.Advance(t.Context(), bytes.NewReader(data), func(*Record) { others++ })
		if err != nil || !slices.Equal(got, want) || others != len(want) {
			t.Errorf("%d cores: %v, %d other records and %q", cores, err, others, got)
		}
	}
}

func TestAScanThatIsStoppedCanGoOn(t *testing.T) {
	data, want := manyBatches()
	var c Cursor
	var got []string
	stops := 0
	for c.Offset() < int64(len(data)) {
		ctx, stop := context.WithCancel(t.Context())
		err := c.Follow(ctx, bytes.NewReader(data), int64(len(data)), func(r *Record) {
			if r.Prompt {
				if got = append(got, r.Words[0].Text); len(got)%90 == 0 {
					stop()
				}
			}
		})
		if stop(); errors.Is(err, context.Canceled) {
			stops++
		} else if err != nil {
			t.Fatal(err)
		}
	}
	if stops != len(want)/90 || !slices.Equal(got, want) {
		t.Errorf("%d stops gave %q", stops, got)
	}
}
