package hooks

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/carryover/carryover/hooks/internal/peek"
	"github.com/carryover/carryover/transcript/store"
)

// toldFolder has a folder for each conversation of a session. There the file
// "window" says how far the transcript was searched, and where its last boundary
// was. A folder named after that place has an empty file for each note told since.
const toldFolder = "told.1"

// toldMarks are the notes that a conversation was told in one window.
type toldMarks struct {
	disk   store.Disk
	folder string
}

func (t toldMarks) has(id string) bool {
	_, err := os.Lstat(filepath.Join(t.folder, store.Name(id)))
	return err == nil
}

// claim reports whether this process is the one to tell a note.
func (t toldMarks) claim(id string) (bool, error) {
	return t.disk.Claim(filepath.Join(t.folder, store.Name(id)))
}

// spent is what a call was told before it ran. What it is told afterwards comes
// in the same result, and so shares the limits.
type spent struct{ notes, length int }

func (t toldMarks) spentPath(call string) string {
	return filepath.Join(t.folder, "call."+store.Name(call))
}

func (t toldMarks) saveSpent(call string, s spent) error {
	return t.disk.WriteCache(t.spentPath(call), fmt.Appendln(nil, s.notes, s.length))
}

func (t toldMarks) takeSpent(call string) (s spent) {
	if data, err := store.ReadFile(t.spentPath(call), 1<<10); err == nil {
		_, _ = fmt.Sscan(string(data), &s.notes, &s.length) // a damaged one costs only the limit
		_ = os.Remove(t.spentPath(call))                    // or else it goes with the window
	}
	return s
}

// newWindow follows a compaction, which takes what was told out of the context.
func (h *hook) newWindow(agent string) {
	if h.live() {
		h.warn(os.RemoveAll(h.path(toldFolder, subject{agent: agent}.name())))
	}
}

// toldMarks returns the marks of the caller's present window. It searches what
// the transcript has gained for a compaction that our hooks missed.
func (h *hook) toldMarks(ctx context.Context) toldMarks {
	s, _ := h.ownConversation(ctx) // a first call can come before the file
	folder := h.path(toldFolder, subject{h.agent, s.path}.fileName())
	path := filepath.Join(folder, "window")
	var searched, boundary int64
	data, _ := store.ReadFile(path, 1<<10) // without it, nothing has been told
	_, err := fmt.Sscan(string(data), &searched, &boundary)
	save := err != nil
	const maxWindow, windowChunk = 16 << 20, 64 << 10
	peek.With(s.path, func(f io.ReaderAt, size int64) {
		if !save && size > searched {
			if at, found := peek.LastBoundary(h.host, f, max(searched, size-maxWindow), size); found {
				boundary, save = at+1, true
			}
		}
		save = save || size < searched || size-searched > windowChunk
		searched = size
	})
	if save {
		h.warn(h.Store.WriteCache(path, fmt.Appendln(nil, searched, boundary)))
	}
	return toldMarks{h.Store.Disk, filepath.Join(folder, strconv.FormatInt(boundary, 10))}
}
