package notes

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript"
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
	return Reader{ClaudeDir: claudeDir, Cwd: cwd, Transcript: transcript}.Unloaded(list)
}

// Reader is a session that notes are told to.
type Reader struct {
	Host                       transcript.Host
	ClaudeDir, Cwd, Transcript string
	Memory                     claudeconfig.AutoMemory
}

// instructions returns the texts of the files that the host loads for the working
// folder. Only Claude Code is sure to look above the repository.
func (r Reader) instructions() (texts []string) {
	for dir := r.Cwd; ; dir = filepath.Dir(dir) {
		in := func(name string) string { return readText(filepath.Join(dir, name)) }
		switch r.Host {
		case transcript.ClaudeCode:
			texts = append(texts, in("CLAUDE.md"), in("CLAUDE.local.md"), in(".claude/CLAUDE.md"))
		case transcript.Codex:
			texts = append(texts, cmp.Or(in("AGENTS.override.md"), in("AGENTS.md")))
		case transcript.Gemini:
			texts = append(texts, in("GEMINI.md"))
		}
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		switch top := dir == filepath.Dir(dir); {
		case r.Host == transcript.ClaudeCode && top:
			return append(texts, readText(filepath.Join(r.ClaudeDir, "CLAUDE.md")))
		case r.Host != transcript.ClaudeCode && err == nil:
			return texts
		case top:
			return texts[:1]
		}
	}
}

// Unloaded drops the notes that the reader's host gives it by itself.
func (r Reader) Unloaded(list []Note) []Note {
	memory := r.Memory
	if len(list) == 0 {
		return nil
	}
	indexes := map[string]string{}
	indexOf := func(folder string) string {
		if r.Host != transcript.ClaudeCode || memory.Off || memory.Folder != "" && !claudeconfig.SamePath(folder, memory.Folder) {
			return ""
		}
		if _, ok := indexes[folder]; !ok {
			text := readText(filepath.Join(folder, index))
			lines := strings.SplitAfterN(text[:min(len(text), indexBytes)], "\n", indexLines+1)
			indexes[folder] = strings.Join(lines[:min(len(lines), indexLines)], "")
		}
		return indexes[folder]
	}
	texts := append(r.instructions(), indexOf(cmp.Or(memory.Folder, MemoryFolder(r.Transcript))))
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
