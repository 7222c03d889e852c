// Package settings reads a host's JSON settings and edits carryover's entries in
// them. Every byte that is not part of one of those entries stays.
package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tailscale/hujson"

	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

// MaxSize is that of the largest file that is read.
const MaxSize = claudeconfig.MaxSize

const whitespace = " \t\r\n"

// File is the content of one settings file.
type File struct {
	host  transcript.Host
	path  string
	text  []byte // as it was read, to place a fault in
	mark  string // the byte-order mark, if there is one
	blank bool   // it held no JSON at all, which the client reads as {}
	root  hujson.Value
}

// Load is LoadFor Claude Code.
func Load(path string) (*File, error) { return LoadFor(transcript.ClaudeCode, path) }

// LoadFor reads and parses a host's file at path. A missing file is a blank one.
func LoadFor(host transcript.Host, path string) (*File, error) {
	data, err := store.ReadFile(path, MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return ParseFor(host, path, data)
}

// ParseFor reads a file as strictly as its host does. Its error wraps a *Fault,
// and starts with path, line and column.
func ParseFor(host transcript.Host, path string, data []byte) (*File, error) {
	f := &File{host: host, path: path}
	if fault := f.parse(data); fault != nil {
		cost := " ignores every hook in this file"
		if host == transcript.Gemini {
			cost = " does not start"
		}
		fault.hint = cmp.Or(fault.hint, host.Product()+cost+" until that is mended")
		return nil, fmt.Errorf("%s:%w", path, fault)
	}
	return f, nil
}

func (f *File) parse(data []byte) *Fault {
	if f.mark, f.text = claudeconfig.Decode(data); f.mark != "" && f.host != transcript.ClaudeCode {
		return &Fault{1, 1, "a byte-order mark, which " + f.host.Product() + " cannot read", "save the file as UTF-8 without one"}
	}
	if f.blank = len(bytes.Trim(f.text, whitespace)) == 0; f.blank {
		f.text = []byte("{}\n")
	}
	strict := f.text
	if f.host == transcript.Gemini {
		strict = uncommented(strict)
	}
	if fault := checkSyntax(strict); fault != nil {
		return fault
	}
	end := len(bytes.TrimRight(strict, whitespace)) // hujson wants a line break after a last comment
	var err error
	if f.root, err = hujson.Parse(f.text[:end]); err != nil {
		return faultAt(f.text, 0, err.Error())
	}
	f.root.AfterExtra = f.text[end:]
	return f.checkShape()
}

// Bytes returns the file's content.
func (f *File) Bytes() []byte { return claudeconfig.Encode(f.mark, f.root.Pack()) }

// Blank reports whether the file held nothing but white space when it was read.
func (f *File) Blank() bool { return f.blank }

// Empty reports whether the file holds no setting and no comment.
func (f *File) Empty() bool {
	return len(members(&f.root)) == 0 && !bytes.Contains(f.root.Pack(), []byte("/"))
}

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
