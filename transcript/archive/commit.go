package archive

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// staging is one session's capture between Add and Commit: files with
// temporary names, which no reader sees.
type staging struct {
	store    store.Store
	session  Session
	result   Result
	unlock   func()
	segments []segment
	partName string       // empty if nothing is new
	merge    func() error // set if the capture makes the session crowded
}

func (st *staging) path(name string) string { return filepath.Join(st.session.dir, name) }

func (st *staging) staged(i int) string { return st.path(stagePrefix + strconv.Itoa(i)) }

// stageSegment writes a segment, or links it to a file with the same content.
func (st *staging) stageSegment(seg segment, data []byte, same string) error {
	path := st.staged(len(st.segments))
	st.segments = append(st.segments, seg)
	if same != "" && os.Link(same, path) == nil {
		return nil
	}
	return st.store.Stage(path, data)
}

func (st *staging) stagePart(src Source, now time.Time) error {
	if len(st.segments) == 0 && !st.session.movedTo(src.Path) {
		return nil
	}
	p := part{
		Version: captureVersion, Order: max(now.UnixMilli(), st.session.order+1), Captured: now.UTC(),
		Session: st.session.ID, Segments: st.segments,
	}
	p.describe(st.session, src)
	st.result.Changed, st.result.Project = true, cmp.Or(st.session.Project, p.Project)
	return st.stage(p)
}

func (st *staging) stage(p part) error {
	name, data, err := p.encode()
	if err != nil {
		return err
	}
	st.partName = name
	return st.store.Stage(st.path(stagedPart), data)
}

// describe fills in what a part says about its session, where that is news.
func (p *part) describe(session Session, src Source) {
	if src.Path != session.Source {
		p.Source = src.Path
	}
	if session.Cwd == "" || session.Started.IsZero() && slices.ContainsFunc(p.Segments, func(s segment) bool { return s.Start == 0 }) {
		p.Cwd, p.Started = src.Origin()
		p.Project = transcript.Project(p.Cwd)
	}
}

// movedTo reports whether the transcript is now in another project's folder,
// and no longer in the one where restore would put it.
func (s Session) movedTo(path string) bool {
	if len(s.Files) == 0 || path == "" || path == s.Source || s.Host() == transcript.ClaudeCode && s.Folder() == (Session{Source: path}).Folder() {
		return false
	}
	_, err := os.Lstat(s.Source)
	return err != nil
}

// Commit makes what was added durable and visible, and releases the locks.
// After an error the archive is valid, and the next capture repeats the work.
func (w *Writer) Commit() ([]Result, error) {
	pending := w.pending
	w.pending = nil
	err := w.publish(slices.DeleteFunc(slices.Clone(pending), func(st *staging) bool { return st.partName == "" }))
	var results []Result
	var unmerged error
	for _, st := range pending {
		if err != nil {
			_ = st.abandon() // what it cannot remove, the next capture does
			continue
		}
		st.session.markClean(w.Store, st.segments)
		if st.merge != nil {
			unmerged = errors.Join(unmerged, st.merge())
		}
		st.unlock()
		results = append(results, st.result)
	}
	return results, errors.Join(err, unmerged)
}

// publish keeps the order on which everything rests: a segment has its content
// before its name, and its name before a manifest part lists it.
func (w *Writer) publish(all []*staging) error {
	if len(all) == 0 {
		return nil
	}
	var files, dirs []string
	for _, st := range all {
		for i := range st.segments {
			files = append(files, st.staged(i))
		}
		files, dirs = append(files, st.path(stagedPart)), append(dirs, st.session.dir)
	}
	if err := w.Store.Sync(files...); err != nil {
		return err
	}
	for _, st := range all {
		for i, seg := range st.segments {
			if err := w.Store.Rename(st.staged(i), st.path(seg.name())); err != nil {
				return err
			}
		}
	}
	if err := w.Store.Sync(dirs...); err != nil {
		return err
	}
	for _, st := range all {
		if err := w.Store.Rename(st.path(stagedPart), st.path(st.partName)); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(all, func(st *staging) bool { return len(st.session.Files) == 0 }) {
		dirs = append(dirs, w.Store.Path("archive"), w.Store.Dir) // they name the new folders
	}
	return w.Store.Sync(dirs...)
}

// abandon gives back the space that a failed capture took, and its lock.
func (st *staging) abandon() error {
	defer st.unlock()
	return st.discard()
}

func (st *staging) discard() error {
	session, err := load(st.store, st.session.ID)
	if err != nil {
		return err
	}
	err = session.rollBack()
	_ = os.Remove(session.dir) // only if it is empty
	return err
}

// rollBack removes what an interrupted capture left. It needs the lock.
func (f folder) rollBack() error { return f.remove(slices.Concat(f.interrupted, f.staged)) }

func (f folder) remove(names []string) error {
	for _, name := range names {
		if err := os.Remove(filepath.Join(f.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
