//go:build unix

package capture

import (
	"io/fs"
	"syscall"
)

// allocated returns the bytes in a file's blocks, and its inode if it has
// several names. Some file systems count a file's blocks only once it is flushed.
func allocated(info fs.FileInfo) (size int64, shared uint64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return info.Size(), 0
	}
	if stat.Nlink > 1 {
		shared = stat.Ino
	}
	return max(stat.Blocks*512, info.Size()), shared
}
