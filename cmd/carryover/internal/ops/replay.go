package ops

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/transcript"
)

// AdvancePast folds a transcript up to a compaction, and then its boundary, which
// says what stayed in the context. r continues the transcript at l.Offset.
func AdvancePast(ctx context.Context, l *digest.Ledger, r *bufio.Reader, c transcript.Compaction) error {
	if err := l.Advance(ctx, io.LimitReader(r, c.Offset-l.Offset())); err != nil {
		return err
	}
	line, _ := r.ReadBytes('\n')
	return l.Advance(ctx, bytes.NewReader(line))
}
