// Package claudeconfig says where Claude Code reads its settings, and reads the
// few that matter to a hook.
package claudeconfig

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// MaxSize is far above a settings file with years of permissions in it.
const MaxSize = 16 << 20

// UserFile returns the settings for every project, given the client's own folder.
func UserFile(claudeDir string) string { return filepath.Join(claudeDir, "settings.json") }

// ProjectFile returns the shared settings of a session that starts in workDir.
func ProjectFile(workDir string) string { return filepath.Join(workDir, ".claude", "settings.json") }

// LocalFiles returns the private settings of a session that starts in workDir,
// weakest first: that folder's own, and since 2.1.211 those at the root of the
// repository's main checkout. On Windows, or with the home folder for a root,
// the client reads only the first.
func LocalFiles(claudeDir, workDir string) []string {
	in := func(dir string) string { return filepath.Join(dir, ".claude", "settings.local.json") }
	root := transcript.Project(workDir)
	if runtime.GOOS == "windows" || root == "" || SamePath(root, workDir) || SamePath(filepath.Join(root, ".claude"), claudeDir) {
		return []string{in(workDir)}
	}
	return []string{in(workDir), in(root)}
}

// ManagedDir returns the folder of an administrator's settings.
func ManagedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

// ManagedFiles returns the settings in an administrator's folder, weakest first.
func ManagedFiles(dir string) []string {
	parts, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json")) // the pattern is valid
	return append([]string{filepath.Join(dir, "managed-settings.json")}, parts...)
}

// SamePath reports whether two paths name one file, as the file system sees it:
// through links, and in either case of letters where it ignores that.
func SamePath(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// IsTrue reports whether the client takes a variable's value for "on".
func IsTrue(value string) bool { return isOneOf(value, "1", "true", "yes", "on") }

func isOneOf(value string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(strings.TrimSpace(value)))
}

// AutoMemory is how the client keeps the agent's own memory files.
type AutoMemory struct {
	Off    bool
	Folder string // empty for the usual one, beside the transcripts
}

// ReadAutoMemory returns what holds for a session that starts in workDir.
func ReadAutoMemory(claudeDir, workDir string, getenv func(string) string) (m AutoMemory) {
	files := slices.Concat([]string{UserFile(claudeDir), ProjectFile(workDir)}, LocalFiles(claudeDir, workDir), ManagedFiles(ManagedDir()))
	for _, path := range files {
		if filepath.IsAbs(path) {
			m.read(path, getenv)
		}
	}
	if value := getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY"); IsTrue(value) || isOneOf(value, "0", "false", "no", "off") {
		m.Off = IsTrue(value)
	}
	return m
}

// read passes over a file that is not valid, as the client does.
func (m *AutoMemory) read(path string, getenv func(string) string) {
	data, _ := store.ReadFile(path, MaxSize)
	if _, data = Decode(data); !bytes.Contains(data, []byte("autoMemory")) || !gjson.ValidBytes(data) {
		return
	}
	if enabled := gjson.GetBytes(data, "autoMemoryEnabled"); enabled.IsBool() {
		m.Off = !enabled.Bool()
	}
	folder := gjson.GetBytes(data, "autoMemoryDirectory").Str
	if rest, ok := strings.CutPrefix(filepath.ToSlash(folder), "~/"); ok {
		home := "HOME"
		if runtime.GOOS == "windows" {
			home = "USERPROFILE"
		}
		folder = filepath.Join(getenv(home), rest)
	}
	if filepath.IsAbs(folder) {
		m.Folder = filepath.Clean(folder)
	}
}
