package hooks

import (
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript/store"
)

// subagentStop keeps the new summary, which no other hook is shown in time.
func (h *hook) subagentStop(context.Context) (reply, error) {
	summary, ok := summaryIn(h.text("last_assistant_message"))
	if !ok || h.text("agent_type") != "" || !h.writable {
		h.debug("not a summary, or nowhere to keep it")
		return reply{}, nil
	}
	// The transcript's size tells later whether a boundary has used this summary up.
	var size int64
	if path, err := h.locate(); err == nil {
		if info, err := os.Stat(path); err == nil {
			size = info.Size()
		}
	}
	data := strconv.FormatInt(size, 10) + "\n" + redact.Clean(summary)
	return reply{}, h.Store.WriteCache(h.path(compacting, "summary-"+store.Name(h.agent)), []byte(data))
}

// summaryIn returns the part of the summariser's reply that reaches the model.
func summaryIn(message string) (string, bool) {
	message = strings.TrimSpace(message)
	// The analysis may itself speak of these tags.
	_, rest, _ := strings.Cut(message, "</analysis>")
	if start := strings.Index(rest, "<summary>"); start >= 0 && strings.HasPrefix(message, "<analysis>") {
		message = rest[start:]
	}
	start, end := strings.Index(message, "<summary>"), strings.LastIndex(message, "</summary>")
	if start < 0 || end < start || strings.Contains(message[:start], "<details") || start > 0 && !strings.HasSuffix(message, "</summary>") {
		return "", false
	}
	summary := strings.TrimSpace(message[start+len("<summary>") : end])
	return summary, summary != ""
}
