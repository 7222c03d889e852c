package archive

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/transcript/store"
)

// Source is a session's files as they lie in Claude Code's folder.
type Source struct {
	Session string
	Path    string // the transcript's, whether or not that exists; may be empty
	Cwd     string // for when no record names one
	Files   []SourceFile
}

// SourceFile is one file to capture.
type SourceFile struct {
	Name string // as in File
	Path string
	Info fs.FileInfo // from Lstat
}

// SessionOf returns the id of the session whose transcript has that path. The
// folder plays no part, so a moved file is the same session.
func SessionOf(path string) string {
	return store.Name(strings.TrimSuffix(filepath.Base(path), ".jsonl"))
}

// Gather finds a transcript and the files in the folder beside it, which holds
// subagents' transcripts and spilled tool results. It takes regular files only
// and follows no link. What it cannot list is named in the error, and the rest
// is still returned.
func Gather(path string) (Source, error) {
	src := Source{Session: SessionOf(path), Path: path}
	var failed error
	fail := func(err error) {
		if !errors.Is(err, fs.ErrNotExist) {
			failed = errors.Join(failed, err)
		}
	}
	add := func(name, path string) {
		if info, err := os.Lstat(path); err != nil {
			fail(err)
		} else if info.Mode().IsRegular() {
			src.Files = append(src.Files, SourceFile{Name: name, Path: path, Info: info})
		}
	}
	add(src.Session+".jsonl", path)
	dir, ok := strings.CutSuffix(path, ".jsonl")
	// Without its suffix, a name such as "...jsonl" would be a folder further up.
	if !ok || strings.Trim(strings.TrimSuffix(filepath.Base(path), ".jsonl"), ".") == "" {
		return src, failed
	}
	_ = filepath.WalkDir(dir, func(at string, entry fs.DirEntry, err error) error {
		if err != nil {
			fail(err)
		} else if at != dir && entry.Type().IsRegular() {
			// A manifest is JSON, which holds only valid UTF-8.
			add(src.Session+strings.ToValidUTF8(filepath.ToSlash(at[len(dir):]), "\uFFFD"), at)
		}
		return nil // so WalkDir has no error of its own
	})
	return src, failed
}

// Origin returns the working folder and the time of a session's first records.
func (src Source) Origin() (cwd string, started time.Time) {
	for _, file := range src.Files {
		if !(File{Name: file.Name}).IsTranscript() {
			continue
		}
		if cwd, started = origin(file.Path); cwd != "" {
			return cwd, started
		}
	}
	return src.Cwd, started
}

func origin(path string) (cwd string, started time.Time) {
	f, err := store.Open(path)
	if err != nil {
		return "", started
	}
	defer f.Close()
	// The first record that has both can be a pasted image of many megabytes,
	// so look for the keys and not for whole lines. Inside a string, their
	// quotes would be escaped.
	const limit, overlap = 64 << 20, 4 << 10
	buf := make([]byte, 16<<10)
	for at := int64(0); at < limit && err == nil && (cwd == "" || started.IsZero()); at += int64(len(buf) - overlap) {
		var n int
		n, err = f.ReadAt(buf, at)
		if cwd == "" {
			cwd = firstString(buf[:n], `"cwd":`)
		}
		if started.IsZero() {
			started = plausibleTime(firstString(buf[:n], `"timestamp":`))
		}
	}
	return cwd, started.UTC()
}

// plausibleTime is zero for a time that a manifest's JSON cannot hold.
func plausibleTime(text string) time.Time {
	t, err := time.Parse(time.RFC3339, text)
	if year := t.UTC().Year(); err != nil || year < 0 || year > 9999 {
		return time.Time{}
	}
	return t
}

func firstString(data []byte, key string) string {
	_, rest, _ := bytes.Cut(data, []byte(key))
	if value := gjson.ParseBytes(rest[:min(len(rest), 4<<10)]); value.Type == gjson.String && gjson.Valid(value.Raw) {
		return strings.Clone(value.Str)
	}
	return ""
}
