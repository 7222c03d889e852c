package hooks

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/carryover/carryover/hooks/notes"
)

// reconcile reads the memory folder beside a transcript, and the project's
// others. wrote has the memory files that this session is known to have written.
func (h *hook) reconcile(ctx context.Context, path string, wrote []string, limit time.Duration) (ok bool) {
	project := h.home()
	if project == "" {
		return true
	}
	var folders []string
	if filepath.IsAbs(path) {
		folders = append(folders, notes.MemoryFolder(path))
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
