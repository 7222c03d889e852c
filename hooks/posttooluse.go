package hooks

import (
	"context"
	"path/filepath"
)

// postToolUse delivers a folder's cues when a conversation first reads or edits
// in it. It runs after each such call, so all but the first cost one stat.
func (h *hook) postToolUse(ctx context.Context) (reply, error) {
	file := h.call.Path
	// Without a store to remember in, every call would bring the same cues.
	if file == "" || !h.live() {
		return reply{}, nil
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(h.cwd, file)
	}
	return reply{context: h.folderCues(ctx, filepath.Dir(file), "")}, nil
}
