package notes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/capture"
	"github.com/carryover/carryover/transcript/store"
)

// Remove erases a note of any project from the disk, even a superseded one, and
// returns it. What is left is an entry with its id, so that neither a merge nor
// its memory file brings it back.
func Remove(ctx context.Context, c capture.Capturer, id string) (Note, error) {
	var failed error
	for _, k := range keys(c.Store) {
		b, err := open(c.Store, k)
		mark := entry{Op: opRemove, Note: Note{ID: id, Time: c.Now().UTC()}}
		found := b.notes()
		for _, e := range b.entries {
			if e.Op == opAdd && e.ID == id {
				found = append(found, e.Note)
				if e.Replaces != "" {
					mark.Superseded = append(mark.Superseded, e.Replaces)
				}
			}
		}
		i := slices.IndexFunc(found, func(n Note) bool { return n.ID == id })
		if i < 0 {
			failed = errors.Join(failed, err)
			continue
		}
		if errors.Is(err, store.ErrNewer) {
			return Note{}, err
		}
		mark.Hash = found[i].quoteKey()
		// The mark comes first: after a kill the note is hidden, and Tidy ends
		// the job. A full disk has no room for it, and must not keep a secret.
		markErr := b.append(mark)
		if markErr != nil {
			b.entries = append(b.entries, mark)
		}
		return found[i], errors.Join(markErr, scrubDigests(c.Store, found[i]), b.erase(ctx, id))
	}
	return Note{}, errors.Join(fmt.Errorf("note %q: %w", id, ErrUnknown), failed)
}

// Tidy erases the notes of forgotten sessions, and removed notes that a kill
// left or a merge brought back.
func Tidy(ctx context.Context, s store.Store) (err error) {
	for _, k := range keys(s) {
		b, openErr := open(s, k)
		if !errors.Is(openErr, store.ErrNewer) {
			openErr = errors.Join(openErr, b.erase(ctx, ""))
		}
		err = errors.Join(err, openErr)
	}
	return err
}

// erase deletes what should no longer be on disk, and any half-written entry
// of the note id.
func (b *book) erase(ctx context.Context, id string) (err error) {
	unlink := func(path string) {
		if e := os.Remove(path); !errors.Is(e, fs.ErrNotExist) {
			err = errors.Join(err, e)
		}
	}
	removed := map[string]bool{}
	for _, e := range slices.Backward(b.entries) {
		if e.Op == opRemove {
			removed[e.ID] = true
		} else if e.Op == opAdd && (removed[e.ID] || b.forgotten(e.Session)) {
			if removed[e.ID] && e.ID != id { // its Remove may not have got that far
				err = errors.Join(err, scrubDigests(b.store, e.Note))
			}
			unlink(e.path)
		}
	}
	files, _ := os.ReadDir(b.dir()) // open has reported it
	for _, f := range files {
		if info, statErr := f.Info(); statErr == nil && strings.HasPrefix(f.Name(), ".tmp-") {
			path := filepath.Join(b.dir(), f.Name())
			data, _ := store.ReadFile(path, maxEntry)
			if time.Since(info.ModTime()) > time.Hour || id != "" && strings.Contains(string(data), id) {
				unlink(path)
			}
		}
	}
	stale := func(f memoryFile) bool { return f.Text != "" && removed[f.Note] || b.forgotten(f.Session) }
	for _, m := range b.mirrors {
		if slices.ContainsFunc(m.Files, stale) {
			err = errors.Join(err, updateMirror(ctx, b.store, m.Folder, func(m *mirror) {
				for i := range m.Files {
					if f := &m.Files[i]; removed[f.Note] {
						f.Text, f.Session = "", ""
					} else if stale(*f) {
						f.Session = ""
					}
				}
			}))
		}
	}
	return err
}

// scrubDigests takes a note's line out of the saved digests that it joined.
func scrubDigests(s store.Store, n Note) (err error) {
	sessions, _ := os.ReadDir(s.Path("sessions")) // no folder, no digests
	for _, session := range sessions {
		dir := s.Path("sessions", session.Name(), "digests")
		digests, _ := os.ReadDir(dir)
		for _, d := range digests {
			path := filepath.Join(dir, d.Name())
			data, _ := store.ReadFile(path, 1<<20)
			lines := strings.SplitAfter(string(data), "\n")
			count := len(lines)
			lines = slices.DeleteFunc(lines, n.standsIn)
			if len(lines) < count {
				err = errors.Join(err, s.WriteFile(path, []byte(strings.Join(lines, ""))))
			}
		}
	}
	return err
}

// standsIn reports whether a line of a digest holds the note, by itself or as
// the answer to a cue.
func (n Note) standsIn(line string) bool {
	const uncut = 600 // bytes; a digest may cut a longer note
	quoted := "] " + redact.Inert(n.Text) + "\n"
	return strings.Contains(line, quoted[:min(len(quoted), uncut)]) || strings.Contains(line, "[note:"+n.ID+"]") ||
		n.Kind != "" && strings.Contains(line, "["+string(n.Kind)+" "+n.ID)
}
