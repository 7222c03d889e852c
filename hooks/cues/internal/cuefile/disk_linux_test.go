package cuefile

import (
	"os"
	"path/filepath"
	"testing"
)

// NFS refuses an exclusive lock on a file that is open only for reading.
func TestLockOpensForWriting(t *testing.T) {
	unlock, err := Lock(filepath.Join(t.TempDir(), Name))
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	open, _ := filepath.Glob("/proc/self/fd/*")
	for _, fd := range open {
		// The mode of such a link is the access that its file was opened with.
		target, _ := os.Readlink(fd)
		if info, err := os.Lstat(fd); err == nil && filepath.Base(target) == LockName && info.Mode()&0o200 != 0 {
			return
		}
	}
	t.Error("the lock file is not open for writing")
}
