package hooks

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/carryover/carryover/transcript/store"
)

// isPinCommand knows the names under which init and the plugin offer the skill.
// A plain /pin may be a command of the user's own.
func (h *hook) isPinCommand(name string) bool {
	if name != "/pin" {
		return name == "/carryover:pin" || name == "/carryover-pin"
	}
	for _, dir := range []string{h.ClaudeDir, filepath.Join(h.homeDir(), ".claude")} {
		_, commandErr := os.Stat(filepath.Join(dir, "commands", "pin.md"))
		skill, skillErr := store.ReadFile(filepath.Join(dir, "skills", "pin", "SKILL.md"), 1<<20)
		if commandErr == nil || skillErr == nil && !bytes.Contains(skill, []byte("carryover")) {
			return false
		}
	}
	return true
}
