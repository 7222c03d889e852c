package claudeconfig

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReadAutoMemory(t *testing.T) {
	const user, project, local = ".claude/settings.json", "shop/cart/.claude/settings.json", "shop/.claude/settings.local.json"
	for name, c := range map[string]struct {
		files    map[string]string
		variable string
		want     AutoMemory
	}{
		"nothing set":          {},
		"off":                  {files: map[string]string{user: `{"autoMemoryEnabled":false}`}, want: AutoMemory{Off: true}},
		"off, from PowerShell": {files: map[string]string{user: string(Encode(utf16Mark, []byte(`{"autoMemoryEnabled":false}`)))}, want: AutoMemory{Off: true}},
		"on again at the root": {files: map[string]string{project: `{"autoMemoryEnabled":false}`, local: `{"autoMemoryEnabled":true}`}},
		"an invalid file":      {files: map[string]string{user: `{"autoMemoryEnabled":false,}`}},
		"off by variable":      {variable: "True", want: AutoMemory{Off: true}},
		"on by variable":       {files: map[string]string{user: `{"autoMemoryEnabled":false}`}, variable: "0"},
		"under home":           {files: map[string]string{user: `{"autoMemoryDirectory":"/a"}`, local: `{"autoMemoryDirectory":"~/b/"}`}, want: AutoMemory{Folder: "/home/dev/b"}},
		"a relative folder":    {files: map[string]string{project: `{"autoMemoryDirectory":"notes"}`}},
	} {
		home := t.TempDir()
		put := func(path, content string) {
			path = filepath.Join(home, path)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		put("shop/.git/HEAD", "")
		put("shop/cart/total.go", "")
		for path, content := range c.files {
			put(path, content)
		}
		env := map[string]string{"HOME": "/home/dev", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": c.variable}
		if got := ReadAutoMemory(home+"/.claude", home+"/shop/cart", func(name string) string { return env[name] }); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
