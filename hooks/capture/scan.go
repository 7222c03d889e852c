package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// MemoryFolder is the one folder in a project's that is not a session's.
const MemoryFolder = "memory"

// scan calls visit with the path of each session's transcript, which may itself
// be gone while the folder beside it is not. A project's folder may be a link,
// as Claude Code writes through one; no link below it is followed.
func (c Capturer) scan(visit func(path string), warn func(error)) {
	for _, project := range list(c.Root(), warn) {
		dir := filepath.Join(c.Root(), project.Name())
		seen := map[string]bool{}
		for _, entry := range list(dir, warn) {
			name, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
			switch {
			case isTranscript && !entry.Type().IsRegular():
				warn(fmt.Errorf("skipped %s, which is not a regular file", filepath.Join(dir, entry.Name())))
			case seen[name]:
			case isTranscript || entry.IsDir() && name != MemoryFolder && isSessionFolder(filepath.Join(dir, name)):
				seen[name] = true
				visit(filepath.Join(dir, name+".jsonl"))
			}
		}
	}
}

func isSessionFolder(dir string) bool {
	return exists(filepath.Join(dir, "subagents")) || exists(filepath.Join(dir, "tool-results"))
}

// list returns nothing for what is not a folder. os.ReadDir does not block on a FIFO.
func list(dir string, warn func(error)) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		warn(err)
	}
	return entries
}

// adopt gives a subagent's transcript to its session. Old clients kept it among
// the sessions' own, where forgetting the session would miss it.
func adopt(src archive.Source) archive.Source {
	if !strings.HasPrefix(src.Session, "agent-") || len(src.Files) != 1 {
		return src
	}
	first, err := transcript.FirstRecord(src.Path)
	if err != nil || first.Session == "" || first.Session == src.Session {
		return src
	}
	file, session := src.Files[0], store.Name(first.Session)
	file.Name = session + "/subagents/" + file.Name
	return archive.Source{Session: session, Files: []archive.SourceFile{file}}
}
