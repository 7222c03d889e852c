package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript/store"
)

// content is a file's bytes, or its absence.
type content struct {
	Exists bool   `json:"exists"`
	Data   []byte `json:"data,omitempty"`
}

func read(path string) (content, error) {
	data, err := store.ReadFile(path, settings.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return content{}, nil
	}
	return content{Exists: true, Data: data}, err
}

func (c content) equal(other content) bool {
	return c.Exists == other.Exists && bytes.Equal(c.Data, other.Data)
}

func (c content) mentionsUs() bool {
	_, text := claudeconfig.Decode(c.Data)
	return bytes.Contains(text, []byte("carryover"))
}

// Change is a planned edit of one file.
type Change struct {
	Path string

	before, after content
	first, last   bool // the file gains its first trace of carryover, or loses its last
	// replan is set for a file that a running client rewrites every few seconds.
	replan func() (Change, error)
}

func unchanged(path string) (Change, error) {
	now, err := read(path)
	return Change{Path: path, before: now, after: now}, err
}

// Empty reports whether there is nothing to do.
func (c Change) Empty() bool { return c.before.equal(c.after) }

// Deletes reports whether the file will be gone.
func (c Change) Deletes() bool { return c.before.Exists && !c.after.Exists }

// Diff returns the change as a unified diff. Secrets in the lines around it are masked.
func (c Change) Diff() string {
	side := func(of content) (label, text string) {
		if !of.Exists {
			return os.DevNull, ""
		}
		_, data := claudeconfig.Decode(of.Data)
		return c.Path, redact.Clean(string(data))
	}
	oldLabel, oldText := side(c.before)
	newLabel, newText := side(c.after)
	return udiff.Unified(oldLabel, newLabel, oldText, newText)
}

// Apply makes a change, and returns the path of the backup if there was a file
// to back up. A symbolic link stays, as do the file's mode and owner. After an
// error the file is whole, in its old state or its new.
func (s Setup) Apply(c Change, now time.Time) (backup string, err error) {
	if c.Path != "" {
		s.tidy(c)
	}
	if !c.Empty() && c.replan != nil {
		if c, err = c.replan(); err != nil {
			return "", err
		}
	}
	if c.Empty() {
		return "", nil
	}
	if backup, err = s.record(c, now); err != nil {
		return "", fmt.Errorf("backing up %s: %w", c.Path, err)
	}
	// Claude Code writes its settings too, and the person may have taken a while.
	if current, err := read(c.Path); err != nil || !current.equal(c.before) {
		return "", problem{fmt.Errorf("%s changed after it was read, and was left alone", c.Path), "run the command again"}
	}
	if err := s.write(c); err != nil {
		return "", problem{
			fmt.Errorf("writing %s: %w", c.Path, err),
			"if another tool manages this file, give it what `carryover init --print` prints",
		}
	}
	if c.last {
		return backup, dropReceipt(s.Store, c.Path)
	}
	return backup, nil
}

func (s Setup) write(c Change) error {
	target, err := follow(c.Path)
	if err != nil {
		return err
	}
	if !c.after.Exists {
		return os.Remove(target)
	}
	mode := fs.FileMode(0o600)
	info, err := os.Stat(target)
	if err == nil {
		mode = info.Mode().Perm()
	}
	return s.Store.WriteFunc(target, mode, func(w io.Writer) error {
		if f, ok := w.(*os.File); ok && info != nil {
			keepOwner(f, info)
		}
		_, err := w.Write(c.after.Data)
		return err
	})
}

// follow returns the file that a chain of symbolic links ends in, which need
// not exist.
func follow(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // not a link
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", errors.New("too many links")
}
