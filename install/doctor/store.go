package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/carryover/carryover/transcript/store"
)

func (e *exam) checkStore(context.Context) {
	const elsewhere = "set CARRYOVER_HOME to the absolute path of a folder of yours"
	if err := e.Store.Check(); errors.Is(err, store.ErrNewer) {
		e.fail("upgrade carryover", "%v", err)
		return
	} else if err != nil {
		e.fail("mend that, or "+elsewhere, "%v", err)
		return
	}
	// A store that does not exist yet is as writable as the folder it will be made in.
	dir := e.Store.Dir
	info, err := os.Stat(dir)
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		info, err = os.Stat(dir)
	}
	if err == nil {
		probe := filepath.Join(dir, ".tmp-doctor")
		err = e.Store.WriteFile(probe, []byte("probe"))
		_ = os.Remove(probe)
	}
	switch {
	case err != nil:
		e.fail("free some space or mend the permissions, or "+elsewhere, "%s cannot be written: %v.", e.Store.Dir, err)
	case dir == e.Store.Dir && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		e.warn("run `chmod 700 "+dir+"`", "Other users can look into %s.", dir)
	default:
		e.ok("%s is writable.", e.Store.Dir)
	}
}
