//go:build !linux && !darwin

package timemark

import (
	"io/fs"
	"time"
)

// Changed returns the time of modification, where the system offers no better.
func Changed(info fs.FileInfo) time.Time { return info.ModTime() }
