package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Bundle is the files of one session, as they lie in its host's folder.
type Bundle struct {
	Session string // safe as a file name
	Path    string // the transcript's, whether or not that exists
	Files   []BundleFile
}

// BundleFile is a regular file of a session.
type BundleFile struct {
	// Name has slashes, and stays the same when the host moves or compresses the
	// file. Claude Code's are "ID.jsonl" and "ID/…"; another host's start with its name.
	Name string
	Path string
	Info fs.FileInfo // from Lstat
}

// Role says what a file is to its session.
type Role uint8

// The roles of files.
const (
	Beside   Role = iota // no transcript: a spilled output, say
	Own                  // the session's transcript, or one of the files that make it up
	Subagent             // a subagent's transcript
)

// layout is what has to be known to copy a host's files, and to put them back.
type layout interface {
	sessionOf(path string) string
	// dirOf returns the host's folder that a transcript lies in, or "".
	dirOf(path string) string
	gather(path string) (Bundle, error)
	bundles(dir string, visit func(Bundle), warn func(error))
	role(name string) Role
	place(dir, name, source string) string
	origin(path string) (cwd string, started time.Time)
	// mayBeIn is for a transcript whose origin is unknown.
	mayBeIn(path, dir string) bool
	// boundaries is Host.Boundaries.
	boundaries(data []byte, from int) []int

	// busyFolders lists the folders under root in which files are likely to change.
	busyFolders(root string, since time.Time) []string
	// transcriptOf returns a path that Gather takes for the session of a file under root.
	transcriptOf(root, path string) string
	folderBeside(path string) string
}

// SessionOf returns the id, safe as a file name, of the session whose transcript
// has that path. The folder plays no part, so a moved file is the same session.
func SessionOf(path string) string { return HostOf(path).client().sessionOf(path) }

// FolderOf returns the folder that a transcript lies in. Dir is empty if the
// path is no place that the host would give it.
func FolderOf(path string) Folder {
	h := HostOf(path)
	return Folder{h, h.client().dirOf(path)}
}

// Gather finds the files of the session whose transcript has that path: its
// own, its subagents' and spilled outputs. It takes regular files only and
// follows no link. What it cannot list is named in the error, and the rest is
// still returned.
func Gather(path string) (Bundle, error) { return HostOf(path).client().gather(path) }

// Bundles calls visit with every session in the folder.
func (f Folder) Bundles(visit func(Bundle), warn func(error)) {
	f.Host.client().bundles(f.Dir, visit, warn)
}

// RoleOf returns the host and the role of a file by its name in a Bundle.
func RoleOf(name string) (Host, Role) {
	for _, h := range Hosts() {
		if rest, ok := strings.CutPrefix(name, h.String()+"/"); ok && h != ClaudeCode {
			return h, h.client().role(rest)
		}
	}
	return ClaudeCode, claude{}.role(name)
}

// Place returns where the host has, or would look for, a file of a Bundle
// whose Path was source; or "" if that is unknown. source may be another system's.
func (f Folder) Place(name, source string) string {
	if f.Dir == "" || !filepath.IsLocal(filepath.FromSlash(name)) {
		return ""
	}
	return f.Host.client().place(f.Dir, name, source)
}

// Origin returns the working folder and the time at which a transcript began,
// as far as its start tells.
func Origin(path string) (cwd string, started time.Time) { return HostOf(path).client().origin(path) }

// MayBeIn reports whether a transcript that names no working folder could be
// that of a session in dir or below.
func MayBeIn(path, dir string) bool { return HostOf(path).client().mayBeIn(path, dir) }

// Boundaries returns where in some bytes of a transcript the lines start that
// mark a compaction, if the mark is complete only at or after data[from]. It
// searches, and decodes next to nothing.
func (h Host) Boundaries(data []byte, from int) []int { return h.client().boundaries(data, from) }

// Resume returns the command that carries on a session, in the session's working folder.
func (h Host) Resume(session string) []string { return append(h.client().facts().resume, session) }

// Root returns the folder under which the host writes transcripts.
func (f Folder) Root() string { return filepath.Join(f.Dir, f.Host.client().facts().root) }

// Busy lists the folders under Root that a watcher needs: those in which new
// sessions appear, and those of the sessions that changed since a time.
func (f Folder) Busy(since time.Time) []string { return f.Host.client().busyFolders(f.Root(), since) }

// Owner returns the transcript of the session that a file under Root belongs to,
// or "", and the folder that has that session's other files, or "".
func (f Folder) Owner(file string) (path, beside string) {
	rel, err := filepath.Rel(f.Root(), file)
	if err != nil || !filepath.IsLocal(rel) {
		return "", ""
	}
	if path = f.Host.client().transcriptOf(f.Root(), file); path == "" {
		return "", ""
	}
	return path, f.Host.client().folderBeside(path)
}

// gathering is a Bundle being put together.
type gathering struct {
	Bundle
	failed error
}

func (g *gathering) fail(err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		g.failed = errors.Join(g.failed, err)
	}
}

func (g *gathering) add(name, path string) {
	if info, err := os.Lstat(path); err != nil {
		g.fail(err)
	} else if info.Mode().IsRegular() {
		// A name is kept in JSON, which holds only valid UTF-8.
		g.Files = append(g.Files, BundleFile{strings.ToValidUTF8(name, "\uFFFD"), path, info})
	}
}

// addTree adds the files below dir, which has that name.
func (g *gathering) addTree(name, dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			g.fail(err)
		} else if path != dir && entry.Type().IsRegular() {
			g.add(name+filepath.ToSlash(path[len(dir):]), path)
		}
		return nil // so WalkDir has no error of its own
	})
}

// deliver passes on a finished Bundle.
func (g *gathering) deliver(visit func(Bundle), warn func(error)) {
	if g.failed != nil {
		warn(g.failed)
	}
	visit(g.Bundle)
}

// listOrWarn is entriesOf for a caller that must not pass over sessions in silence.
func listOrWarn(dir string, warn func(error)) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		warn(err)
	}
	return entries
}

// foldersIn lists dir, if it is a folder and no link, and the folders below it.
func foldersIn(dir string) (list []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			list = append(list, filepath.Clean(path))
		}
		return nil // a sweep reports what cannot be read
	})
	return list
}

func changedSince(path string, t time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().After(t)
}
