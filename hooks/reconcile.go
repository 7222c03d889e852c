package hooks

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/hooks/notes"
)

func (h *hook) autoMemory() claudeconfig.AutoMemory {
	return claudeconfig.ReadAutoMemory(h.ClaudeDir, h.homeDir(), h.getenv)
}

// memoryFolder returns where the session with a transcript keeps its memory
// files, or "" if its host has none that we read.
func (h *hook) memoryFolder(transcript string) string {
	if h.habits().noMemory {
		return ""
	}
	return cmp.Or(h.autoMemory().Folder, notes.MemoryFolder(transcript))
}

// unloaded drops the notes that the host gives the session by itself.
func (h *hook) unloaded(list []notes.Note) []notes.Note {
	if len(list) == 0 {
		return nil
	}
	return notes.Reader{Host: h.host, ClaudeDir: h.ClaudeDir, Cwd: h.cwd, Transcript: h.transcript, Memory: h.autoMemory()}.Unloaded(list)
}

// reconcile reads the memory folder of a transcript's session, and the project's
// others. wrote has the memory files that this session is known to have written.
func (h *hook) reconcile(ctx context.Context, path string, wrote []string, limit time.Duration) (ok bool) {
	project := h.home()
	if project == "" {
		return true
	}
	var folders []string
	if filepath.IsAbs(path) && !h.habits().noMemory {
		folders = append(folders, h.memoryFolder(path))
	}
	for _, known := range notes.Known(h.Store, project) {
		folders = append(folders, known.Folder)
	}
	// In a worktree or a subfolder, the client keeps memory in the repository's folder.
	for _, file := range wrote {
		if dir := filepath.Dir(file); filepath.Dir(filepath.Dir(dir)) == h.capturer().Root() {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	var scans []notes.Scan
	for _, folder := range slices.Compact(folders) {
		scans = append(scans, notes.Scan{Folder: folder, Project: project, Session: h.session, Wrote: wrote, Consent: true})
	}
	soon, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := notes.Reconcile(soon, h.capturer(), scans...)
	h.warn(err)
	return err == nil && soon.Err() == nil
}
