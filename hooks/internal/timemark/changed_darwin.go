package timemark

import (
	"io/fs"
	"syscall"
	"time"
)

// Changed returns a time that moves even when a program puts that of modification back.
func Changed(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
