//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// Each scope keeps the MCP server in another place.
func TestTheToolsNeedNoApproval(t *testing.T) {
	for _, scope := range []string{"user", "local"} {
		t.Run(scope, func(t *testing.T) {
			w := newWorld(t)
			w.carryover("init", "--yes", "--scope", scope)
			w.carryover("note", "Receipts are numbered per till")
			s := w.open()
			wantIn(t, s.ask("Search.", call("mcp__carryover__recall", args{"query": "receipts"}), say("Found.")).stream(), "numbered per till")
			s.close()
			wantIn(t, w.doctor(), "starts and has its tools. They need no approval")

			// By now the client has rewritten the file.
			w.carryover("init", "--yes", "--remove", "--scope", scope)
			wantIn(t, w.claude("mcp", "list"), "No MCP servers")
		})
	}
}

func TestTheResumeCommandReachesTheModel(t *testing.T) {
	for command, makeWorld := range map[string]func(*testing.T) *world{"/carryover:resume": withPlugin, "/carryover-resume": installed} {
		t.Run(command[1:], func(t *testing.T) {
			w := makeWorld(t)
			w.goInstall()
			wantIn(t, w.open().ask(command+" 5e551011").first().context(), "`resume` tool", "if any: 5e551011")
			wantIn(t, w.doctor(), "starts and has its tools")
		})
	}
}

func TestANoteInAnOldMemoryIndexReachesTheModel(t *testing.T) {
	const note = "Receipts are numbered per till"
	for name, settings := range map[string]string{"off": `{"autoMemoryEnabled": false}`, "moved": `{"autoMemoryDirectory": "~/elsewhere"}`} {
		t.Run(name, func(t *testing.T) {
			w := installed(t)
			s := w.open()
			s.ask("Hello.")
			s.close()
			folders, err := os.ReadDir(filepath.Join(w.home, ".claude", "projects"))
			w.must(err)
			w.write(filepath.Join(w.home, ".claude", "projects", folders[0].Name(), "memory", "MEMORY.md"), "- "+note+"\n")
			w.write(".claude/settings.local.json", settings)
			w.carryover("note", note)
			wantIn(t, w.open().ask("Hello again.").first().context(), note)
		})
	}
}
