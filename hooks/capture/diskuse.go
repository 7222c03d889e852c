package capture

import (
	"io/fs"
	"path/filepath"
)

// diskUse returns the room that dir takes on the disk, as du counts it: whole
// blocks, folders too, and hard links once.
func diskUse(dir string) (total int64) {
	linked := map[uint64]bool{}
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // what cannot be read is for verify to name
		}
		if info, err := entry.Info(); err == nil {
			if size, shared := allocated(info); shared == 0 || !linked[shared] {
				total, linked[shared] = total+size, true
			}
		}
		return nil
	})
	return total
}
