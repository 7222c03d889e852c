package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	for _, k := range allLogs(c.Store) {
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
		return found[i], errors.Join(b.markRemoved(mark, found[i]), scrubDigests(c.Store, found[i]), b.erase(ctx, id))
	}
	return Note{}, errors.Join(fmt.Errorf("note %q: %w", id, ErrUnknown), failed)
}

// markRemoved writes a mark beside each entry of a note or of its twins, so that
// it holds wherever that folder goes.
func (b *book) markRemoved(mark entry, n Note) (err error) {
	type place struct{ folder, id string }
	var places []place
	twins := b.twins()
	for _, e := range b.entries {
		if folder, _, _ := strings.Cut(e.name, "/"); e.Op == opAdd && cmp.Or(twins[e.ID], e.ID) == cmp.Or(twins[n.ID], n.ID) && !slices.Contains(places, place{folder, e.ID}) {
			places = append(places, place{folder, e.ID})
		}
	}
	if len(places) == 0 { // it is a memory file's
		places = []place{{key(n.Project), n.ID}}
	}
	for _, p := range places {
		mark.ID = p.id
		if appendErr := b.appendIn(p.folder, mark); appendErr != nil {
			b.entries, err = append(b.entries, mark), appendErr
		}
	}
	return err
}

// Tidy erases the notes of forgotten sessions, and removed notes that a kill
// left or a merge brought back. A damaged entry is no failure: it is erased if
// it names such a session, and is otherwise for doctor to report.
func Tidy(ctx context.Context, s store.Store) (err error) {
	for _, k := range allLogs(s) {
		b, openErr := open(s, k)
		if !errors.Is(openErr, store.ErrNewer) {
			openErr = errors.Join(b.undamaged(openErr), b.erase(ctx, ""))
		}
		err = errors.Join(err, openErr)
	}
	return err
}

// erase deletes what should no longer be on disk, and any half-written entry
// of the note id.
func (b *book) erase(ctx context.Context, id string) (err error) {
	unlink := func(name string) { err = errors.Join(err, removeFile(b.path(name))) }
	removed := map[string]bool{}
	for _, e := range b.entries {
		removed[e.ID] = removed[e.ID] || e.Op == opRemove
	}
	err = b.eraseEntries()
	for _, name := range b.unread {
		if data, _ := store.ReadFile(b.path(name), maxEntry); b.namesForgotten(string(data)) || id != "" && strings.Contains(string(data), `"id":"`+id) {
			unlink(name)
		}
	}
	files, _ := b.files() // open has reported it
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return !strings.Contains(name, "/.tmp-") }) {
		if info, statErr := os.Lstat(b.path(name)); statErr == nil {
			data, _ := store.ReadFile(b.path(name), maxEntry)
			if time.Since(info.ModTime()) > time.Hour || id != "" && strings.Contains(string(data), id) {
				unlink(name)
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

// eraseEntries deletes the notes that were removed, or whose session was
// forgotten. Their copies go first, since nothing could find those afterwards.
func (b *book) eraseEntries() (err error) {
	current, _ := b.fold()
	removed, doomed := map[string]bool{}, map[string]bool{}
	var unwanted []Note
	for _, e := range slices.Backward(b.entries) {
		if e.Op == opRemove {
			removed[e.ID] = true
		} else if e.Op == opAdd && (removed[e.ID] || b.forgotten(e.Session)) {
			if doomed[e.name] = true; current[e.ID].Text != e.Text { // another session may have said the same
				unwanted = append(unwanted, e.Note)
			}
		}
	}
	b.entries = slices.DeleteFunc(b.entries, func(e entry) bool { return doomed[e.name] })
	err = scrubDigests(b.store, unwanted...)
	for name := range doomed {
		err = errors.Join(err, removeFile(b.path(name)))
	}
	return errors.Join(err, b.dropStaleCaches(doomed))
}

// namesForgotten reports whether what is left of an entry is a forgotten session's.
func (b *book) namesForgotten(damaged string) bool {
	_, rest, _ := strings.Cut(damaged, `"session":"`)
	session, _, _ := strings.Cut(rest, `"`)
	return b.forgotten(session)
}

// scrubDigests takes the notes' lines out of the saved digests that they joined.
func scrubDigests(s store.Store, list ...Note) (err error) {
	if len(list) == 0 {
		return nil
	}
	sessions, _ := os.ReadDir(s.Path("sessions")) // no folder, no digests
	for _, session := range sessions {
		dir := s.Path("sessions", session.Name(), "digests")
		digests, _ := os.ReadDir(dir)
		for _, d := range digests {
			path := filepath.Join(dir, d.Name())
			data, _ := store.ReadFile(path, 1<<20)
			lines := strings.SplitAfter(string(data), "\n")
			count := len(lines)
			lines = slices.DeleteFunc(lines, func(line string) bool {
				return slices.ContainsFunc(list, func(n Note) bool { return n.standsIn(line) })
			})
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
