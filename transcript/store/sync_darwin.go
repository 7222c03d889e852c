package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncAtOnce hands each file to the drive, and then empties the drive's cache
// once. File.Sync would empty it for every file.
func syncAtOnce(paths []string) bool {
	for _, path := range paths {
		if withOpen(path, func(f *os.File) error { return unix.Fsync(int(f.Fd())) }) != nil {
			return false
		}
	}
	return withOpen(paths[0], (*os.File).Sync) == nil
}
