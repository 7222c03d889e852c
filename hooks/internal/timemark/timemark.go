// Package timemark keeps the time of an event as that of an empty file, which
// takes one system call to read.
package timemark

import (
	"os"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

// Set makes or moves the mark at path.
func Set(disk store.Disk, path string, t time.Time) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		_ = os.Remove(path) // such as a broken link; if it stays, Chtimes says so
	}
	if _, err := disk.Claim(path); err != nil {
		return err
	}
	return os.Chtimes(path, t, t)
}

// Get returns the time of the mark at path, or the zero time.
func Get(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
