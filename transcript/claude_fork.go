package transcript

import (
	"bytes"
	"context"
	"io"
	"path/filepath"

	"github.com/carryover/carryover/transcript/internal/lines"
	"github.com/carryover/carryover/transcript/store"
)

// parent goes by the copy of its parent's last boundary that a fork starts with:
// the parent is the neighbour in which that boundary has conversation above it.
func (claude) parent(ctx context.Context, path string) (File, bool) {
	first, err := FirstRecord(path)
	if err != nil || first.Kind != Boundary || first.UUID == "" {
		return File{}, false
	}
	return parentOf(ctx, path, first.UUID)
}

func parentOf(ctx context.Context, path, boundary string) (File, bool) {
	for _, f := range newestFirst(sessionsIn(filepath.Dir(path))) {
		if f.Path == filepath.Clean(path) {
			continue
		}
		if offset, ok := offsetOf(ctx, f.Path, boundary); ok {
			if first, err := FirstRecord(f.Path); err == nil && first.UUID != boundary {
				f.Size = offset
				return f, true
			}
		}
	}
	return File{}, false
}

// offsetOf searches for a record's bytes, and decodes only where they occur.
func offsetOf(ctx context.Context, path, uuid string) (found int64, ok bool) {
	f, err := store.Open(path)
	if err != nil {
		return 0, false
	}
	defer f.Close()
	reader, buf := lines.NewReader(f, maxLine, maxText), make([]byte, lines.BatchSize)
	for offset := int64(0); err == nil && !ok && ctx.Err() == nil; {
		var batch lines.Batch
		batch, err = reader.Next(buf)
		if bytes.Contains(batch.Data, []byte(uuid)) {
			for _, r := range (manner{}).decodeBatch(nil, batch, offset, io.EOF).records {
				if r.UUID == uuid && !ok {
					found, ok = r.Offset, true
				}
			}
		}
		offset += batch.Size()
	}
	return found, ok
}
