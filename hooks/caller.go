package hooks

import (
	"os"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

func callerMark(s store.Store, project string) string {
	return s.Path("cache", "callers", store.Name(project))
}

// callsUs reports whether the call is of one of our MCP server's tools.
func (p payload) callsUs() bool { return strings.Contains(p.call().Tool, "carryover") }

// markCaller tells the MCP server whose call is about to reach it. The transcript
// may not: Claude Code writes a call a moment late, and Codex only once it has ended.
func (h *hook) markCaller() {
	if h.event == "PreToolUse" && h.callsUs() && h.live() {
		h.warn(h.Store.WriteCache(callerMark(h.Store, h.home()), []byte(h.session)))
	}
}

// TakeCaller returns the session whose hook has just seen a call of the MCP
// server in a project, or "". Each such call is reported once.
func TakeCaller(s store.Store, project string) (session string) {
	path := callerMark(s, project)
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()) > time.Minute { // a call that was refused never arrives
		return ""
	}
	data, _ := store.ReadFile(path, 1<<10) // another server may have taken it
	_ = os.Remove(path)                    // or else it expires
	return string(data)
}
