package store

import (
	"errors"
	"os"
	"runtime"
)

// The steps of WriteFile, one by one, for a caller that writes many files
// under a lock and wants to wait for the disk once: Stage each, Sync them all,
// Rename each, and Sync their folders.

// manyFiles is the count from which one flush of the whole file system beats a
// flush of each file, although it also waits for other programs' writes.
const manyFiles = 48

// Stage creates a private file that must not exist yet, without waiting for
// the disk. After an error the caller removes it.
func (d Disk) Stage(path string, data []byte) error {
	if err := d.ask("create", path); err != nil {
		return err
	}
	f, err := inFolder(path, func() (*os.File, error) { return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) })
	if err != nil {
		return err
	}
	return errors.Join(d.fill(f, path, false, writeAll(data)), f.Close())
}

// Rename moves a file, without waiting for the disk.
func (d Disk) Rename(from, to string) error {
	if err := d.ask("rename", to); err != nil {
		return err
	}
	return rename(from, to)
}

// Sync waits until files and folders of one file system are on the disk.
func (d Disk) Sync(paths ...string) error {
	for _, path := range paths {
		if err := d.ask("sync", path); err != nil {
			return err
		}
	}
	if len(paths) >= manyFiles && syncAtOnce(paths) {
		return nil
	}
	for _, path := range paths {
		if err := withOpen(path, (*os.File).Sync); err != nil {
			return err
		}
	}
	return nil
}

func withOpen(path string, sync func(*os.File) error) error {
	flags := os.O_RDONLY
	if runtime.GOOS == "windows" { // it syncs only files, and only those open for writing
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return err
		}
		flags = os.O_RDWR
	}
	f, err := os.OpenFile(path, flags, 0)
	if err != nil {
		return err
	}
	return errors.Join(sync(f), f.Close())
}
