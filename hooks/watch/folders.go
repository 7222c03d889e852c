package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/carryover/carryover/transcript"
)

// recent is how long after its last change a session's own folders stay
// watched. Watches are scarce, and a session that wakes up gets them back.
const recent = 24 * time.Hour

// folders keeps watches on each host's root, and on the folders in it that are busy.
type folders struct {
	notifier
	hosts   func() transcript.Folders // asked anew at each refresh, as the user can name another
	roots   transcript.Folders
	open    func() (notifier, error)
	warn    func(error)
	watched map[string]bool
	missing []string // the roots that do not exist yet
	blind   bool     // some folder could not be watched
}

// refresh watches what should be watched now, and nothing else.
func (f *folders) refresh(now time.Time) {
	before := f.watched
	f.watched, f.blind, f.roots, f.missing = map[string]bool{}, false, f.hosts(), nil
	if f.open == nil {
		f.open = systemNotifier
	}
	if f.add == nil {
		n, err := f.open()
		if err != nil {
			f.goBlind(err)
			return
		}
		f.notifier = n.drained()
	}
	for _, host := range f.roots {
		if !isFolder(host.Root()) {
			f.missing = append(f.missing, host.Root())
			continue
		}
		f.watch(host.Root())
		for _, dir := range host.Busy(now.Add(-recent)) {
			f.watch(dir)
		}
	}
	for dir := range before {
		if !f.watched[dir] && f.remove != nil {
			_ = f.remove(dir) // it may have gone with its folder
		}
	}
}

func (f *folders) isRoot(dir string) bool {
	return slices.ContainsFunc(f.roots, func(host transcript.Folder) bool { return host.Root() == dir })
}

// addSession watches the folder beside a transcript, if it has one.
func (f *folders) addSession(dir string) {
	if dir != "" && !f.watched[dir] {
		f.addTree(dir, nil)
	}
}

// addTree watches dir, if it is a folder, and those below; and calls found with
// each file in them. As in a sweep, only a project's folder may be a link.
func (f *folders) addTree(dir string, found func(path string)) {
	if f.isRoot(filepath.Dir(dir)) {
		dir += string(filepath.Separator) // which makes WalkDir follow it
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // the sweep reports it
		case entry.IsDir():
			f.watch(filepath.Clean(path))
		case found != nil:
			found(path)
		}
		return nil
	})
}

func (f *folders) watch(dir string) {
	if f.add == nil {
		return
	}
	f.watched[dir] = true
	err := f.add(dir)
	switch {
	case errors.Is(err, syscall.ENOSPC):
		f.goBlind(errors.New("the system's limit on watches is reached"))
	case errors.Is(err, syscall.EMFILE):
		// On macOS a watch takes a descriptor for each file, and captures need some too.
		f.stop()
		f.open = func() (notifier, error) { return notifier{}, syscall.EMFILE }
		f.goBlind(syscall.EMFILE)
	case err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission):
		f.goBlind(fmt.Errorf("cannot watch %s: %w", dir, err))
	}
}

func (f *folders) goBlind(cause error) {
	f.blind = true
	f.warn(fmt.Errorf("%w; sweeping every %v instead", cause, blindEvery))
}

func (f *folders) stop() {
	if f.close != nil {
		_ = f.close() // the watches end with the process anyway
	}
	f.notifier = notifier{}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
