package index

import (
	"net/url"

	"github.com/ncruces/go-sqlite3/vfs"
)

// overlaid returns the name under which SQLite opens a file for a reader.
//
// A writer that is killed in a commit leaves a journal, and SQLite reads nothing
// until that has been played back into the file. A reader may have no right to
// write, so it plays the journal into pages in its own memory.
func overlaid(path string) string {
	const name = "carryover-reader"
	vfs.Register(name, overlayVFS{vfs.Find("").(vfs.VFSFilename)})
	// The path is escaped whole: in the usual form, file:///C:/, SQLite keeps the slash before the drive.
	return "file:" + url.PathEscape(path) + "?vfs=" + name
}

// overlayVFS opens files that seem writable, and changes nothing on the disk.
type overlayVFS struct{ vfs.VFSFilename }

func (o overlayVFS) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&(vfs.OPEN_MAIN_DB|vfs.OPEN_MAIN_JOURNAL) == 0 {
		return o.VFSFilename.OpenFilename(name, flags)
	}
	file, _, err := o.VFSFilename.OpenFilename(name, flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE)|vfs.OPEN_READONLY)
	if err != nil {
		return nil, flags, err
	}
	return &overlay{File: file}, flags, nil
}

func (overlayVFS) Delete(string, bool) error { return nil }

// overlay holds what was written to a file for as long as the file's shared
// lock keeps writers out.
type overlay struct {
	vfs.File
	pages map[int64][]byte // by offset; SQLite writes whole pages
	size  int64            // if it was truncated
}

func (f *overlay) ReadAt(p []byte, offset int64) (int, error) {
	start := offset - offset%pageSize
	if page, ok := f.pages[start]; ok {
		return copy(p, page[offset-start:]), nil
	}
	return f.File.ReadAt(p, offset)
}

func (f *overlay) WriteAt(p []byte, offset int64) (int, error) {
	if f.pages == nil {
		f.pages = map[int64][]byte{}
	}
	f.pages[offset] = append([]byte(nil), p...)
	return len(p), nil
}

func (f *overlay) Truncate(size int64) error {
	f.size = size
	return nil
}

func (f *overlay) Size() (int64, error) {
	if f.size > 0 {
		return f.size, nil
	}
	return f.File.Size()
}

func (f *overlay) Sync(vfs.SyncFlag) error { return nil }

func (f *overlay) Lock(level vfs.LockLevel) error { return f.File.Lock(min(level, vfs.LOCK_SHARED)) }

func (f *overlay) Unlock(level vfs.LockLevel) error {
	if level == vfs.LOCK_NONE {
		f.pages, f.size = nil, 0
	}
	return f.File.Unlock(level)
}
