package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/carryover/carryover/hooks/capture"
)

// recent is how long after its last change a session's own folders stay
// watched. Watches are scarce, and a session that wakes up gets them back.
const recent = 24 * time.Hour

// folders keeps watches on the projects folder, on each project's folder and
// its auto-memory, and on the folders of recent sessions.
type folders struct {
	notifier
	root    string
	open    func() (notifier, error)
	warn    func(error)
	watched map[string]bool
	missing bool // root does not exist yet
	blind   bool // some folder could not be watched
}

// refresh watches what should be watched now, and nothing else.
func (f *folders) refresh(now time.Time) {
	before := f.watched
	f.watched, f.blind = map[string]bool{}, false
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
	if f.missing = !isFolder(f.root); !f.missing {
		f.watch(f.root)
	}
	projects, _ := os.ReadDir(f.root) // the sweep reports what cannot be read
	for _, project := range projects {
		dir := filepath.Join(f.root, project.Name())
		if !isFolder(dir) {
			continue
		}
		f.watch(dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if entry.IsDir() && (entry.Name() == capture.MemoryFolder || changedSince(path+".jsonl", now.Add(-recent))) {
				f.addTree(path, nil)
			}
		}
	}
	for dir := range before {
		if !f.watched[dir] && f.remove != nil {
			_ = f.remove(dir) // it may have gone with its folder
		}
	}
}

// addSession watches the folders beside a transcript.
func (f *folders) addSession(path string) {
	if dir := strings.TrimSuffix(path, ".jsonl"); !f.watched[dir] {
		f.addTree(dir, nil)
	}
}

// addTree watches dir, if it is a folder, and those below; and calls found with
// each file in them. As in a sweep, only a project's folder may be a link.
func (f *folders) addTree(dir string, found func(path string)) {
	if filepath.Dir(dir) == f.root {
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

func changedSince(path string, t time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().After(t)
}
