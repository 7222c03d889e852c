package redaction

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/store"
)

const maxFile = 256 << 20

// treatment is how a secret leaves a file of the store.
type treatment int

const (
	leave     treatment = iota // the user's own, such as config.yaml
	overwrite                  // in place, as hooks may be appending
	replace                    // under a new name: an entry of the notes never changes
	remove                     // a copy that would be worse than none if it were altered
	skip                       // not text: the archive and the index have their own ways
)

func treatmentOf(name string) treatment {
	top, _, _ := strings.Cut(filepath.ToSlash(name), "/")
	switch top {
	case "archive", "index", "redactions", "locks", "sync", ".git":
		return skip
	case "backups":
		return remove
	case "notes":
		if strings.HasPrefix(filepath.Base(name), ".tmp-") {
			return remove
		}
		return replace
	case "sessions", "cache", "log", "log.1":
		return overwrite
	}
	return leave
}

// file is one that holds a secret.
type file struct {
	path      string
	data      []byte
	treatment treatment
}

// eachHolder calls visit with each file below a folder of the store that has a
// secret in it. It goes on after a failure.
func eachHolder(s store.Store, r store.Redactions, below string, visit func(file) error) (failed error) {
	fail := func(err error) {
		if !errors.Is(err, fs.ErrNotExist) {
			failed = errors.Join(failed, err)
		}
	}
	root := s.Path(below) + string(filepath.Separator) // which makes WalkDir follow it, if it is a link
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(s.Dir, path)
		f := file{path: path, treatment: treatmentOf(name)}
		switch {
		case err != nil:
			fail(err)
		case f.treatment == skip && entry.IsDir():
			return filepath.SkipDir
		case entry.Type().IsRegular():
			if f.data, err = store.ReadFile(path, maxFile); err == nil && f.holds(r) {
				err = visit(f)
			}
			fail(err)
		}
		return nil
	})
	return failed
}

func (f file) holds(r store.Redactions) bool {
	if f.treatment == remove { // a receipt has the earlier settings in base64
		original, _ := base64.StdEncoding.DecodeString(gjson.GetBytes(f.data, "original.data").Str)
		return r.Holds(original) || r.Holds(f.data)
	}
	return r.Holds(f.data)
}

func (f file) clear(s store.Store, r store.Redactions) error {
	switch f.treatment {
	case overwrite:
		return overwriteInPlace(f.path, r)
	case replace:
		path, data := Entry(r, f.path, f.data)
		if err := s.WriteFile(path, data); err != nil || path == f.path {
			return err
		}
		return os.Remove(f.path)
	case remove:
		return os.Remove(f.path)
	}
	return nil
}

// Entry returns the path and the content that an entry of the notes has once it is
// redacted. A new name depends on the content alone, so all machines arrive at the same.
func Entry(r store.Redactions, path string, data []byte) (string, []byte) {
	redacted := r.Apply(data)
	if bytes.Equal(redacted, data) {
		return path, data
	}
	sequence, _, _ := strings.Cut(filepath.Base(path), "-")
	name := fmt.Sprintf("%s-%.8x.json", sequence, sha256.Sum256(bytes.TrimSuffix(redacted, []byte("\n"))))
	return filepath.Join(filepath.Dir(path), name), redacted
}

// overwriteInPlace reads the file again, as it may have been replaced.
func overwriteInPlace(path string, r store.Redactions) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	if _, err = data.ReadFrom(f); err == nil {
		_, err = f.WriteAt(r.Apply(data.Bytes()), 0)
	}
	return errors.Join(err, f.Sync(), f.Close())
}
