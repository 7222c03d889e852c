package doctor

import (
	"bufio"
	"context"
	"io"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// A change of format shows first at the ends of the newest transcripts.
const (
	sampledSessions = 10
	sampledBytes    = 4 << 20
	// Releases of the client add a kind of bookkeeping now and then, which is harmless.
	tolerableShare = 0.10
)

func (e *exam) checkRecords(ctx context.Context) {
	files := transcript.Sessions(e.ClaudeDir)
	var total, strange int
	for _, file := range files[:min(len(files), sampledSessions)] {
		counts := scanTail(ctx, file, func(*transcript.Record) {})
		total += counts.Records + counts.Broken + counts.TooLong
		strange += counts.Unknown + counts.Broken + counts.TooLong
	}
	if total == 0 {
		return
	}
	const message = "%.1f%% of recent records are not understood (%d of %d)."
	if share := float64(strange) / float64(total); share > tolerableShare {
		e.warn("upgrade carryover: Claude Code's format may have changed", message, 100*share, strange, total)
	} else {
		e.ok(message, 100*share, strange, total)
	}
}

// scanTail reads the whole lines at the end of a transcript, as far as it can.
func scanTail(ctx context.Context, file transcript.File, visit func(*transcript.Record)) transcript.Counts {
	f, err := store.Open(file.Path)
	if err != nil {
		return transcript.Counts{}
	}
	defer f.Close()
	start := max(file.Size-sampledBytes, 0)
	r := bufio.NewReader(io.NewSectionReader(f, start, file.Size-start))
	if start > 0 {
		partial, _ := r.ReadBytes('\n')
		start += int64(len(partial))
	}
	_, counts, _ := transcript.Scan(ctx, r, start, visit)
	return counts
}
