// Package settings reads Claude Code's settings.json and edits carryover's
// hooks in it. Every byte that is not part of one of those hooks stays.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tailscale/hujson"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript/store"
)

// MaxSize is that of the largest file that is read.
const MaxSize = claudeconfig.MaxSize

const whitespace = " \t\r\n"

// File is the content of one settings file.
type File struct {
	path  string
	text  []byte // as it was read, to place a fault in
	mark  string // the byte-order mark, if there is one
	blank bool   // it held no JSON at all, which the client reads as {}
	root  hujson.Value
}

// Load reads and parses the file at path. A missing file is a blank one.
func Load(path string) (*File, error) {
	data, err := store.ReadFile(path, MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a file as strictly as Claude Code does. Its error wraps a
// *Fault, and starts with path, line and column.
func Parse(path string, data []byte) (*File, error) {
	f, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	f.path = path
	return f, nil
}

func parse(data []byte) (*File, error) {
	mark, text := claudeconfig.Decode(data)
	f := &File{mark: mark}
	if f.blank = len(bytes.Trim(text, whitespace)) == 0; f.blank {
		text = []byte("{}\n")
	}
	if err := checkSyntax(text); err != nil {
		return nil, err
	}
	var err error
	f.text = text
	if f.root, err = hujson.Parse(text); err != nil {
		return nil, faultAt(text, 0, err.Error())
	}
	if err := checkShape(text, &f.root); err != nil {
		return nil, err
	}
	return f, nil
}

// Bytes returns the file's content.
func (f *File) Bytes() []byte { return claudeconfig.Encode(f.mark, f.root.Pack()) }

// Blank reports whether the file held nothing but white space when it was read.
func (f *File) Blank() bool { return f.blank }

// Empty reports whether the file sets nothing.
func (f *File) Empty() bool { return len(members(&f.root)) == 0 }

// Value returns the string, number or boolean at a path of keys, as text.
func (f *File) Value(path ...string) (string, bool) {
	return literal(find(&f.root, path...))
}

// List returns the strings in the array at a path.
func (f *File) List(path ...string) []string {
	var list []string
	for _, v := range elements(find(&f.root, path...)) {
		list = append(list, text(&v))
	}
	return list
}

// Keys returns the keys of the object at a path.
func (f *File) Keys(path ...string) []string {
	var keys []string
	for _, m := range members(find(&f.root, path...)) {
		keys = append(keys, key(m))
	}
	return keys
}
