package archive

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// Folder returns the name of the folder, among Claude Code's projects, in
// which the transcript lay; or nothing. Source may be another system's path.
func (s Session) Folder() string {
	parts := strings.FieldsFunc(s.Source, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) < 2 || parts[len(parts)-2] == "." || !filepath.IsLocal(parts[len(parts)-2]) {
		return ""
	}
	return parts[len(parts)-2]
}

// Restore writes a generation to a new file, whole or not at all. If anything
// has that path already, it fails with fs.ErrExist. The file's time is now, or
// Claude Code's clean-up would take it again.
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
	var written []string
	failed := s.strayLoss()
	for _, f := range s.Files {
		name, beside := strings.CutPrefix(f.Name, s.ID+"/")
		if !beside {
			continue
		}
		target := filepath.Join(strings.TrimSuffix(path, ".jsonl"), filepath.FromSlash(name))
		if _, err := os.Lstat(target); err == nil {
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
