package notes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript"
)

func TestEachReaderIsSparedWhatItsHostLoads(t *testing.T) {
	root := t.TempDir()
	for path, text := range map[string]string{
		"shop/.git/HEAD": "", "shop/CLAUDE.md": "claude", "shop/AGENTS.md": "agents", "shop/cart/GEMINI.md": "gemini", "AGENTS.md": "above",
		"old/memory/MEMORY.md": "old\n- [a](a.md)", "moved/MEMORY.md": "moved",
	} {
		if path = filepath.Join(root, path); os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	list := []Note{{Text: "listed", File: root + "/old/memory/a.md"}}
	for text := range strings.FieldsSeq("claude agents gemini above old moved") {
		list = append(list, Note{Text: text})
	}
	for want, r := range map[string]Reader{
		"agents gemini above moved":            {},
		"listed agents gemini above old moved": {Memory: claudeconfig.AutoMemory{Off: true}},
		"listed agents gemini above old":       {Memory: claudeconfig.AutoMemory{Folder: root + "/moved"}},
		"listed claude gemini above old moved": {Host: transcript.Codex},
		"listed claude agents above old moved": {Host: transcript.Gemini},
	} {
		r.Cwd, r.Transcript = root+"/shop/cart", root+"/old/s.jsonl"
		var told []string
		for _, n := range r.Unloaded(list) {
			told = append(told, n.Text)
		}
		if got := strings.Join(told, " "); got != want {
			t.Errorf("%+v: got %q, want %q", r, got, want)
		}
	}
}
