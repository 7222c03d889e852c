package notes

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript/store"
)

// The client loads no more of MEMORY.md than this.
const (
	indexLines = 200
	indexBytes = 25_000
)

// Unloaded drops the notes that Claude Code gives a session by itself: those of
// memory files that MEMORY.md lists, and those that stand word for word in it or
// in a CLAUDE.md. The session works in cwd, and its transcript is at that path.
// Auto-memory is taken to be as the client has it by default.
func Unloaded(list []Note, claudeDir, cwd, transcript string) []Note {
	return UnloadedWith(claudeconfig.AutoMemory{}, list, claudeDir, cwd, transcript)
}

// UnloadedWith is Unloaded for a client whose auto-memory may be off, or moved.
func UnloadedWith(memory claudeconfig.AutoMemory, list []Note, claudeDir, cwd, transcript string) []Note {
	if len(list) == 0 {
		return nil
	}
	indexes := map[string]string{}
	indexOf := func(folder string) string {
		if memory.Off || memory.Folder != "" && !claudeconfig.SamePath(folder, memory.Folder) {
			return ""
		}
		if _, ok := indexes[folder]; !ok {
			text := readText(filepath.Join(folder, index))
			lines := strings.SplitAfterN(text[:min(len(text), indexBytes)], "\n", indexLines+1)
			indexes[folder] = strings.Join(lines[:min(len(lines), indexLines)], "")
		}
		return indexes[folder]
	}
	texts := []string{indexOf(cmp.Or(memory.Folder, MemoryFolder(transcript))), readText(filepath.Join(claudeDir, "CLAUDE.md"))}
	for dir := cwd; ; dir = filepath.Dir(dir) {
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"} {
			texts = append(texts, readText(filepath.Join(dir, name)))
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	loaded := flat(strings.Join(texts, "\n"))
	return slices.DeleteFunc(slices.Clone(list), func(n Note) bool {
		return n.File != "" && lists(indexOf(filepath.Dir(n.File)), filepath.Base(n.File)) || strings.Contains(loaded, flat(n.Text))
	})
}

// lists reports whether an index names a file, and not just the end of another's name.
func lists(index, name string) bool {
	return slices.ContainsFunc([]string{"(", "/", " ", "[", "`", "\n"}, func(before string) bool { return strings.Contains("\n"+index, before+name) })
}

// flat divides a text into clauses of bare words, so that a note matches a whole
// sentence whatever its markup, and not the end of "never use npm".
func flat(text string) string {
	text = strings.NewReplacer("`", "", "*", "", "\n", " | ", "- ", " | ", ". ", " | ", ": ", " | ", "— ", " | ").Replace(strings.ToLower(text) + " ")
	words := slices.Compact(strings.Fields("| " + text + " |"))
	return strings.Join(words, " ")
}

func readText(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	data, _ := store.ReadFile(path, 1<<20) // what cannot be read is not loaded either
	return string(data)
}
