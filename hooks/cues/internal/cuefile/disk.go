package cuefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/carryover/carryover/transcript/store"
)

// Exists reports whether there is an entry of any type at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Refuse returns MH029 if path exists and is not a regular file.
func Refuse(path string) error {
	if info, err := os.Lstat(path); err == nil {
		return refuse(path, info)
	}
	return nil
}

func refuse(path string, info fs.FileInfo) error {
	what := "a special file"
	switch mode := info.Mode(); {
	case mode.IsRegular():
		return nil
	case mode&fs.ModeSymlink != 0:
		what = "a symlink"
	case mode.IsDir():
		what = "a folder"
	}
	return Finding(NotRegular, path, "this is "+what+", and only a regular file is accepted")
}

// Load reads and parses the file at path. It never follows a symlink there,
// never blocks on a FIFO, and reads no further than the size limit.
func Load(path string) (*File, []Diagnostic) {
	text, err := read(path)
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return nil, []Diagnostic{d}
	}
	if err != nil {
		return nil, []Diagnostic{Finding(Unreadable, path, "cannot read the file: "+Cause(err))}
	}
	return Parse(path, text)
}

func read(path string) (string, error) {
	if err := Refuse(path); err != nil {
		return "", err
	}
	f, err := os.OpenFile(path, os.O_RDONLY|guardedOpen, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	// The name may have been given to something else since the first look.
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	if err := refuse(path, info); err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	return string(data), err
}

// Lock waits for the lock on the file at path. It is the lock that MemHooks
// takes, so both programs can work on one tree. Its file is never removed.
func Lock(path string) (unlock func(), err error) {
	lockPath := filepath.Join(filepath.Dir(path), LockName)
	for _, p := range []string{path, lockPath} {
		if err := Refuse(p); err != nil {
			return nil, err
		}
	}
	// NFS gives an exclusive lock only on a file that is open for writing.
	// Elsewhere reading is enough, and all that another user's lock file allows.
	for _, access := range [...]int{os.O_RDWR, os.O_RDONLY} {
		lock := flock.New(lockPath, flock.SetFlag(os.O_CREATE|access|guardedOpen), flock.SetPermissions(0o666))
		if err = lock.Lock(); err == nil {
			return func() { _ = lock.Unlock() }, nil // at worst the lock ends with the process
		}
		if !errors.Is(err, fs.ErrPermission) {
			break
		}
	}
	return nil, fmt.Errorf("cannot lock %s: %s", lockPath, Cause(err))
}

// Save replaces the file on disk atomically and durably, and keeps its mode.
// The caller holds the lock.
func (f *File) Save(disk store.Disk) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Lstat(f.Path); err == nil {
		if err := refuse(f.Path, info); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	err := disk.WriteFunc(f.Path, mode, func(w io.Writer) error {
		_, err := io.WriteString(w, f.Text())
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.Path, err)
	}
	return nil
}
