package capture

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime moves even when a program puts the modification time back.
func changeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
