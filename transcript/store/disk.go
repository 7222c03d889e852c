package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Disk writes files so that a reader finds the old content or the new, and
// never a part. Missing folders are made. The zero value is ready for use.
type Disk struct {
	// Fault, if set, is asked before each step of a write ("create", "write",
	// "sync", "rename", "sync-dir"), and an error stops the write there.
	Fault func(step, path string) error
}

// WriteFile replaces a private file durably.
func (d Disk) WriteFile(path string, data []byte) error {
	return d.WriteFunc(path, 0o600, writeAll(data))
}

// WriteFunc durably replaces a file with what fill writes. The temporary file
// lies beside it and is named ".tmp-*".
func (d Disk) WriteFunc(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	return d.place(path, mode, true, fill, rename)
}

// WriteNew is WriteFunc for a private file that must not exist yet. If anything
// has that path, it fails with fs.ErrExist.
func (d Disk) WriteNew(path string, fill func(io.Writer) error) error {
	if err := vacant(path); err != nil {
		return err
	}
	return d.place(path, 0o600, true, fill, func(from, to string) error {
		if os.Link(from, to) == nil { // unlike a rename, it never replaces
			return os.Remove(from)
		}
		if err := vacant(to); err != nil {
			return err
		}
		return rename(from, to) // a file system without links
	})
}

func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return nil
}

// WriteCache replaces a private file without waiting for the disk. A power
// cut can leave it empty, so it suits only what can be rebuilt.
func (d Disk) WriteCache(path string, data []byte) error {
	return d.place(path, 0o600, false, writeAll(data), rename)
}

// AppendLine adds one line to a private file, in a single write. A line that
// a crash left unfinished is closed first, so that it costs only itself.
func (d Disk) AppendLine(path string, line []byte, durable bool) error {
	if err := d.ask("create", path); err != nil {
		return err
	}
	f, err := inFolder(path, func() (*os.File, error) { return openRegular(path, os.O_RDWR|os.O_APPEND|os.O_CREATE) })
	if err != nil {
		return err
	}
	data := make([]byte, 0, len(line)+2)
	if endsMidLine(f) {
		data = append(data, '\n')
	}
	return errors.Join(d.fill(f, path, durable, writeAll(append(append(data, line...), '\n'))), f.Close(), d.syncDir(path, durable))
}

// Claim creates an empty file, and reports whether this call was the one that
// did. Of any number of processes that race for a path, one gets true.
func (d Disk) Claim(path string) (bool, error) {
	if err := d.ask("create", path); err != nil {
		return false, err
	}
	f, err := inFolder(path, func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) })
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, f.Close()
}

func (d Disk) place(path string, mode fs.FileMode, durable bool, fill func(io.Writer) error, move func(from, to string) error) error {
	if err := d.ask("create", path); err != nil {
		return err
	}
	f, err := inFolder(path, func() (*os.File, error) { return os.CreateTemp(filepath.Dir(path), ".tmp-*") })
	if err != nil {
		return err
	}
	if mode != 0o600 {
		err = f.Chmod(mode)
	}
	if err == nil {
		err = d.fill(f, path, durable, fill)
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = d.ask("rename", path)
	}
	if err == nil {
		err = move(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the write's own error is the one to report
		return err
	}
	return d.syncDir(path, durable)
}

func (d Disk) fill(f *os.File, path string, durable bool, fill func(io.Writer) error) error {
	if err := d.ask("write", path); err != nil {
		return err
	}
	if err := fill(f); err != nil || !durable {
		return err
	}
	if err := d.ask("sync", path); err != nil {
		return err
	}
	return f.Sync()
}

func (d Disk) syncDir(path string, durable bool) error {
	if !durable || runtime.GOOS == "windows" { // Windows cannot sync a folder
		return nil
	}
	if err := d.ask("sync-dir", path); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (d Disk) ask(step, path string) error {
	if d.Fault == nil {
		return nil
	}
	return d.Fault(step, path)
}

// inFolder runs open, and makes path's folder only if that turns out to be
// missing: the usual case then costs one system call.
func inFolder(path string, open func() (*os.File, error)) (*os.File, error) {
	f, err := open()
	if !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return open()
}

func endsMidLine(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = f.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

func writeAll(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}
