package hooks

import "context"

// subagentStop keeps the new summary, which no other hook is shown in time.
func (h *hook) subagentStop(context.Context) (reply, error) {
	summary, ok := claudeSummary(h.lastReply)
	if !ok || !h.writable {
		h.debug("not a summary, or nowhere to keep it")
		return reply{}, nil
	}
	return reply{}, h.keepSummary(summary)
}
