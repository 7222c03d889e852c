package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// Folder returns the name of the folder, among Claude Code's projects, in
// which the transcript lay; or nothing. Source may be another system's path.
func (s Session) Folder() string {
	place := transcript.Folder{Dir: "."}.Place("file", s.Source)
	if place == "" || s.Host() != transcript.ClaudeCode {
		return ""
	}
	return filepath.Base(filepath.Dir(place))
}

// Restore writes a generation to a new file, whole or not at all. If anything
// has that path already, it fails with fs.ErrExist. The file's time is now, or
// the host's clean-up would take it again.
func (g Generation) Restore(disk store.Disk, path string) error {
	if len(g.doubts) > 0 {
		return g.doubts[0]
	}
	r := g.Open()
	defer r.Close()
	return disk.WriteNew(path, func(w io.Writer) error {
		_, err := io.CopyBuffer(struct{ io.Writer }{w}, r.From(0), make([]byte, frameSize))
		return err
	})
}

// RestoreBeside writes the newest generation of each file that lay beside the
// transcript, into the folder that goes with a transcript at path. Files that
// exist are left alone. It returns the paths that it wrote. Of a damaged file it
// writes what survives, and the error holds a Loss.
func (s Session) RestoreBeside(disk store.Disk, path string) ([]string, error) {
	return s.restoreEach(disk, func(f File) string {
		name, beside := strings.CutPrefix(f.Name, s.ID+"/")
		if !beside {
			return ""
		}
		return filepath.Join(strings.TrimSuffix(path, ".jsonl"), filepath.FromSlash(name))
	})
}

// RestoreRest is RestoreBeside for a transcript that is back at path in its
// host's folder. It also restores, from the sessions in st, the earlier files
// without which the host cannot resume a fork.
func (s Session) RestoreRest(st store.Store, folder transcript.Folder, path string) ([]string, error) {
	if s.Host() == transcript.ClaudeCode { // whose sessions can also hold the project's memory
		return s.RestoreBeside(store.Disk{}, path)
	}
	written, err := s.restoreEach(store.Disk{}, func(f File) string { return folder.Place(f.Name, s.Source) })
	for lacking := transcript.Lacks(path); lacking != ""; lacking = transcript.Lacks(path) {
		before := len(written)
		others, _ := List(st) // what cannot be read is named below as missing
		for _, other := range others {
			if slices.ContainsFunc(other.Files, func(f File) bool { return strings.HasSuffix(f.Name, lacking) }) {
				more, moreErr := other.restoreEach(store.Disk{}, func(f File) string { return folder.Place(f.Name, other.Source) })
				written, err = append(written, more...), errors.Join(err, moreErr)
			}
		}
		if len(written) == before {
			return written, errors.Join(err, fmt.Errorf("session %s carries on the file *%s, which is neither in %s nor in the archive", s.ID, lacking, folder.Dir))
		}
	}
	return written, err
}

// restoreEach leaves out a file whose place is "".
func (s Session) restoreEach(disk store.Disk, place func(File) string) ([]string, error) {
	var written []string
	failed := s.strayLoss()
	for _, f := range s.Files {
		target := place(f)
		if _, err := os.Lstat(target); err == nil || target == "" {
			continue
		}
		size, err := f.Newest().Salvage(disk, target)
		if err == nil || size > 0 {
			written = append(written, target)
		}
		if !errors.Is(err, fs.ErrExist) {
			failed = errors.Join(failed, err)
		}
	}
	return written, failed
}
