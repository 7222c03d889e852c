package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

const extension = ".jsonl"

// File is a transcript on disk.
type File struct {
	Path     string
	ID       string // the session's, or for a subagent its own
	Size     int64
	Modified time.Time
}

// Locate finds a session's transcript: at path if it is there, and otherwise
// by its id under Claude Code's folder. The error wraps fs.ErrNotExist if there
// is none yet.
func Locate(claudeDir, path, session string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		return path, nil
	}
	var found []File
	if session == store.Name(session) && claudeDir != "" {
		for _, dir := range projectFolders(claudeDir) {
			if f, ok := stat(filepath.Join(dir, session+extension), session); ok {
				found = append(found, f)
			}
		}
	}
	switch {
	case len(found) > 0: // a move can leave a stale copy behind
		return newestFirst(found)[0].Path, nil
	case err == nil:
		return "", fmt.Errorf("the transcript %s is not a regular file", path)
	}
	return "", fmt.Errorf("no transcript for session %q: %w", session, fs.ErrNotExist)
}

// Sessions lists the sessions' transcripts under Claude Code's folder, newest first.
func Sessions(claudeDir string) []File {
	var all []File
	for _, dir := range projectFolders(claudeDir) {
		all = append(all, sessionsIn(dir)...)
	}
	return newestFirst(all)
}

// Subagents lists the transcripts of a session's subagents, newest first.
func Subagents(sessionPath string) []File {
	var all []File
	root := filepath.Join(strings.TrimSuffix(sessionPath, extension), "subagents")
	// A folder that cannot be read has no subagents for us.
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		name, isTranscript := strings.CutSuffix(filepath.Base(path), extension)
		if id, isAgent := strings.CutPrefix(name, "agent-"); isTranscript && isAgent {
			if f, ok := stat(path, id); ok {
				all = append(all, f)
			}
		}
		return nil
	})
	return newestFirst(all)
}

// Newest returns the transcript of the latest session in a project. It is for
// people: a hook must go by its payload, since sessions run side by side.
func Newest(claudeDir, project string) (File, bool) {
	for _, f := range Sessions(claudeDir) {
		if first, err := FirstRecord(f.Path); err == nil && Project(first.Cwd) == project {
			return f, true
		}
	}
	return File{}, false
}

// FirstRecord returns the record with which a file's conversation starts. It
// names the working folder, and in a fork it is a Boundary.
func FirstRecord(path string) (Record, error) {
	f, err := store.Open(path)
	if err != nil {
		return Record{}, err
	}
	defer f.Close()
	// It is nearly always in the first few lines, so try those alone first.
	for _, limit := range []int64{16 << 10, 256 << 20} {
		var first Record
		ctx, found := context.WithCancel(context.Background())
		_, _, err = Scan(ctx, io.NewSectionReader(f, 0, limit), 0, func(r *Record) {
			if ctx.Err() == nil && (r.Kind == User || r.Kind == Agent || r.Kind == Boundary) {
				first = *r
				found()
			}
		})
		found()
		if first.Kind != Other {
			return first, nil
		}
	}
	return Record{}, cmp.Or(err, errors.New(path+" holds no conversation"))
}

func projectFolders(claudeDir string) []string {
	root := filepath.Join(claudeDir, "projects")
	entries, _ := os.ReadDir(root) // no folder, no sessions
	dirs := make([]string, len(entries))
	for i, entry := range entries {
		dirs[i] = filepath.Join(root, entry.Name())
	}
	return dirs
}

func sessionsIn(dir string) (list []File) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil // and opening a FIFO would block
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		// Old clients kept subagents beside their sessions.
		if id, ok := strings.CutSuffix(entry.Name(), extension); ok && !strings.HasPrefix(id, "agent-") {
			if f, ok := stat(filepath.Join(dir, entry.Name()), id); ok {
				list = append(list, f)
			}
		}
	}
	return list
}

func stat(path, id string) (File, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return File{}, false
	}
	return File{Path: path, ID: id, Size: info.Size(), Modified: info.ModTime()}, true
}

func newestFirst(files []File) []File {
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Path, b.Path)) })
	return files
}
