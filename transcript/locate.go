package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

const (
	extension    = ".jsonl"
	maxAncestors = 64
)

// File is a transcript on disk.
type File struct {
	Path     string
	ID       string // the session's, or for a subagent its own
	Size     int64
	Modified time.Time
	Host     Host
}

// Locate finds a session's transcript: at path if it is there, and otherwise
// by its id under the host's folder. The error wraps fs.ErrNotExist if there
// is none yet.
func (h Host) Locate(dir, path, session string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		return h.client().current(path), nil
	}
	var found []File
	if session == store.Name(session) && dir != "" {
		found = h.client().find(dir, session)
	}
	switch {
	case len(found) > 0: // a move can leave a stale copy behind
		return newestFirst(found)[0].Path, nil
	case err == nil:
		return "", fmt.Errorf("the transcript %s is not a regular file", path)
	}
	return "", fmt.Errorf("no transcript for session %q: %w", session, fs.ErrNotExist)
}

// Sessions lists the sessions' transcripts under the host's folder, newest first.
func (h Host) Sessions(dir string) []File { return newestFirst(h.client().sessions(dir)) }

// Locate is ClaudeCode.Locate.
func Locate(claudeDir, path, session string) (string, error) {
	return ClaudeCode.Locate(claudeDir, path, session)
}

// Sessions is ClaudeCode.Sessions.
func Sessions(claudeDir string) []File { return ClaudeCode.Sessions(claudeDir) }

// Newest is Folders.Newest for Claude Code alone.
func Newest(claudeDir, project string) (File, bool) {
	return Folders{{ClaudeCode, claudeDir}}.Newest(project)
}

// Subagents lists the transcripts of a session's subagents, newest first.
func Subagents(sessionPath string) []File {
	return newestFirst(HostOf(sessionPath).client().subagents(sessionPath))
}

// Ancestors returns the files that hold what came before a fork or a rollback,
// oldest first, each with the Size at which the next one takes over. Other
// transcripts have none. Read them through [Open].
func Ancestors(ctx context.Context, path string) []File {
	var found []File
	for client := HostOf(path).client(); len(found) < maxAncestors; {
		parent, ok := client.parent(ctx, path)
		if !ok || slices.ContainsFunc(found, func(f File) bool { return f.Path == parent.Path }) {
			break
		}
		found, path = append(found, parent), parent.Path
	}
	slices.Reverse(found)
	return found
}

// FirstRecord returns the record with which a file's conversation starts. It
// names the working folder, and in a fork it is a Boundary.
func FirstRecord(path string) (Record, error) {
	f, err := Open(path)
	if err != nil {
		return Record{}, err
	}
	defer f.Close()
	// It is nearly always in the first few lines, so try those alone first.
	for _, limit := range []int64{16 << 10, 256 << 20} {
		var first Record
		ctx, found := context.WithCancel(context.Background())
		err = new(Cursor).Advance(ctx, io.NewSectionReader(f, 0, limit), func(r *Record) {
			if ctx.Err() == nil && (r.Kind == User || r.Kind == Agent || r.Kind == Boundary) {
				first = *r
				found()
			}
		})
		found()
		if first.Kind != Other {
			first.Seq = 0
			first.Cwd = cmp.Or(first.Cwd, first.Host.client().workingFolder(path))
			return first, nil
		}
	}
	return Record{}, cmp.Or(err, errors.New(path+" holds no conversation"))
}

func (h Host) stat(path, id string) (File, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return File{}, false
	}
	return File{Path: path, ID: id, Size: info.Size(), Modified: info.ModTime(), Host: h}, true
}

// entriesOf returns nothing for what is no folder, or cannot be read.
func entriesOf(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir) // which does not block on a FIFO
	return entries
}

// headOf returns up to n bytes from the start of a transcript.
func headOf(path string, n int) string {
	f, err := Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	buf := make([]byte, n)
	n, _ = f.ReadAt(buf, 0) // a short file has a short head
	return strings.TrimPrefix(string(buf[:n]), "\ufeff")
}

func newestFirst(files []File) []File {
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Path, b.Path)) })
	return files
}
