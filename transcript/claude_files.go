package transcript

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// claudeWorktrees is where, in a checkout, the client makes its worktrees.
const claudeWorktrees = "/.claude/worktrees/"

// claude is Claude Code. It keeps projects/FOLDER/ID.jsonl, and the session's
// other files in a folder ID beside that.
type claude struct{}

func (claude) facts() facts {
	return facts{
		name: "claude", product: "Claude Code", folder: ".claude", variable: "CLAUDE_CONFIG_DIR", session: "CLAUDE_CODE_SESSION_ID",
		root: "projects", resume: []string{"claude", "--resume"}, purpose: "description", recordStarts: []string{`{"parentUuid":`},
		instructions: []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"}, rules: ".claude/rules/",
	}
}

func (claude) owns(string) bool            { return false }
func (claude) current(path string) string  { return path }
func (claude) workingFolder(string) string { return "" }

func (claude) sessions(dir string) (all []File) {
	for _, folder := range projectFolders(dir) {
		all = append(all, sessionsIn(folder)...)
	}
	return all
}

func (claude) find(dir, session string) (found []File) {
	for _, folder := range projectFolders(dir) {
		if f, ok := ClaudeCode.stat(filepath.Join(folder, session+extension), session); ok {
			found = append(found, f)
		}
	}
	return found
}

func (claude) subagents(sessionPath string) (all []File) {
	root := filepath.Join(strings.TrimSuffix(sessionPath, extension), "subagents")
	// A folder that cannot be read has no subagents for us.
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		name, isTranscript := strings.CutSuffix(filepath.Base(path), extension)
		if id, isAgent := strings.CutPrefix(name, "agent-"); isTranscript && isAgent {
			if f, ok := ClaudeCode.stat(path, id); ok {
				all = append(all, f)
			}
		}
		return nil
	})
	return all
}

func projectFolders(claudeDir string) (dirs []string) {
	root := Folder{ClaudeCode, claudeDir}.Root()
	for _, entry := range entriesOf(root) {
		dirs = append(dirs, filepath.Join(root, entry.Name()))
	}
	return dirs
}

func sessionsIn(dir string) (list []File) {
	for _, entry := range entriesOf(dir) {
		// Old clients kept subagents beside their sessions.
		if id, ok := strings.CutSuffix(entry.Name(), extension); ok && !strings.HasPrefix(id, "agent-") {
			if f, ok := ClaudeCode.stat(filepath.Join(dir, entry.Name()), id); ok {
				list = append(list, f)
			}
		}
	}
	return list
}
