package hooks

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// postToolUse delivers a folder's cues when a conversation first reads or edits
// in it. It runs after each such call, so all but the first cost one stat.
func (h *hook) postToolUse(ctx context.Context) (reply, error) {
	for _, call := range h.calls {
		// Without a store to remember in, every call would bring the same cues.
		if call.Path == "" || !h.live() {
			continue
		}
		// A reply has room for one folder's. Any other's come at a later call.
		if text := h.folderCues(ctx, filepath.Dir(h.fileOf(call)), ""); text != "" {
			return reply{context: text}, nil
		}
	}
	return reply{}, nil
}

// remindWithCues is both hooks that follow a call, for a bare `hook`.
func (h *hook) remindWithCues(ctx context.Context) (reply, error) {
	reminders, remindErr := h.remind(ctx)
	cues, err := h.postToolUse(ctx)
	if reminders.context != "" {
		cues.context = strings.TrimSpace(reminders.context + "\n\n" + cues.context)
	}
	return cues, errors.Join(remindErr, err)
}
