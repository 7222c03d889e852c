package redaction

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// ErrStructure is for a string that sessions need in order to be found or resumed.
var ErrStructure = errors.New("it cannot be redacted")

// Places is where a secret is. Nothing in it holds the secret.
type Places struct {
	Sessions []Holder `json:"sessions"`
	Notes    []string `json:"notes"` // their ids
	Files    []string `json:"files"` // other files of the store, from which Apply removes it
	// Left is the files that are not ours to change: the host's own copies, and the
	// user's files in the store.
	Left []string `json:"left"`
}

// Holder is an archived session that has a secret.
type Holder struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Count   int    `json:"count"` // in all generations of all its files

	source string
}

// InStore reports whether Apply has anything to remove.
func (p Places) InStore() bool { return len(p.Sessions)+len(p.Notes)+len(p.Files) > 0 }

// Search finds a secret in the store, and in the host's files: those below roots,
// and those from which a session that holds it was captured. It changes nothing.
// Unless the error is ErrStructure, it names what could not be searched.
func Search(ctx context.Context, s store.Store, secret Secret, roots []string, progress Progress) (Places, error) {
	r := store.Redaction(secret...)
	holders, unread := readSessions(ctx, s, progress, func(session archive.Session) ([]Holder, error) { return searchSession(r, session) })
	slices.SortFunc(holders, func(a, b Holder) int { return cmp.Compare(a.ID, b.ID) })
	p := Places{Sessions: append([]Holder{}, holders...), Notes: []string{}, Files: []string{}, Left: []string{}}
	err := eachHolder(s, r, ".", func(f file) error {
		switch name := string(r.Apply([]byte(f.path))); f.treatment {
		case replace:
			p.Notes = append(p.Notes, gjson.GetBytes(r.Apply(f.data), "id").Str)
		case leave:
			p.Left = append(p.Left, name)
		default:
			p.Files = append(p.Files, name)
		}
		return nil
	})
	p.Left = append(p.Left, hostCopies(ctx, r, roots, holders)...)
	p.Notes = slices.Compact(slices.Sorted(slices.Values(p.Notes)))
	if p.Notes == nil {
		p.Notes = []string{}
	}
	return p, errors.Join(unread, err)
}

func searchSession(r store.Redactions, s archive.Session) (found []Holder, failed error) {
	names := []string{s.ID, s.Source, s.Cwd, s.Project}
	holder := Holder{ID: s.ID, Project: s.Project, source: s.Source}
	for _, f := range s.Files {
		names = append(names, f.Name)
		for _, g := range f.Generations {
			failed = errors.Join(failed, readPastDamage(g, func(content *archive.Reader) error {
				n, err := count(r, content, g.Size)
				if holder.Count += n; n > 0 && err == nil && f.IsTranscript() {
					return checkStructure(r, content.From(0))
				}
				return err
			}))
		}
	}
	if r.Holds([]byte(strings.Join(names, "\x00"))) {
		return nil, fmt.Errorf("that is part of a session's id or path, so %w", ErrStructure)
	}
	if holder.Count > 0 {
		found = append(found, holder)
	}
	return found, failed
}

func count(r store.Redactions, content io.ReaderAt, size int64) (n int, err error) {
	const step = 1 << 20
	for at := int64(0); at < size && err == nil; at += step {
		err = r.Find(content, at, min(at+step, size), func(start, _ int64) {
			if start >= at {
				n++
			}
		})
	}
	return n, err
}

// checkStructure fails if redacting would stop a record from being read.
func checkStructure(r store.Redactions, transcript io.Reader) error {
	intact := true
	err := eachLine(transcript, func(_ int, line []byte) {
		if redacted := r.Apply(line); intact && !bytes.Equal(line, redacted) && gjson.ValidBytes(line) {
			intact = gjson.ValidBytes(redacted) && slices.Equal(skeleton(gjson.ParseBytes(line), 0), skeleton(gjson.ParseBytes(redacted), 0))
		}
	})
	if !intact {
		return fmt.Errorf("that is part of the format of transcripts, so %w", ErrStructure)
	}
	return err
}

// skeleton lists what every host's reader goes by: the names of a record's outer
// members, and the tags that say what each block is.
func skeleton(value gjson.Result, depth int) (words []string) {
	const named, tagged = 2, 4
	if depth >= tagged || !value.IsObject() && !value.IsArray() {
		return nil
	}
	value.ForEach(func(name, member gjson.Result) bool {
		if depth < named {
			words = append(words, name.Str)
		}
		if name.Str == "type" || name.Str == "role" {
			words = append(words, member.Raw)
		}
		words = append(words, skeleton(member, depth+1)...)
		return true
	})
	return words
}

// hostCopies is a courtesy, so it passes over what it cannot read.
func hostCopies(ctx context.Context, r store.Redactions, roots []string, holders []Holder) (copies []string) {
	var paths []string
	for _, root := range roots {
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				paths = append(paths, path)
			}
			return nil
		})
	}
	for _, h := range holders {
		if h.source == "" {
			continue
		}
		src, _ := archive.Gather(h.source)
		for _, f := range src.Files {
			paths = append(paths, f.Path)
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if ctx.Err() == nil && fileHolds(r, path) {
			copies = append(copies, string(r.Apply([]byte(path))))
		}
	}
	return copies
}

func fileHolds(r store.Redactions, path string) bool {
	f, err := store.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return false
	}
	n, _ := count(r, f, info.Size())
	return n > 0
}
