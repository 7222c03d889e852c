package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// Folder is where a host keeps its files on this machine.
type Folder struct {
	Host Host
	Dir  string
}

// Folders is the folders whose sessions may be read.
type Folders []Folder

// NamedFolders returns Claude Code's folder, which needs no naming, and then
// those that the user has named. A record that cannot be read names nothing.
func NamedFolders(s store.Store, claudeDir string) Folders {
	folders := Folders{{ClaudeCode, claudeDir}}
	if !filepath.IsAbs(s.Dir) {
		return folders
	}
	for _, entry := range entriesOf(namedDir(s)) {
		var f Folder
		name, _, _ := strings.Cut(entry.Name(), ".")
		data, err := store.ReadFile(filepath.Join(namedDir(s), entry.Name()), 1<<16)
		f.Dir = strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\r\n")
		if err == nil && f.Host.UnmarshalText([]byte(name)) == nil && f.Host != ClaudeCode && filepath.IsAbs(f.Dir) && !slices.Contains(folders, f) {
			folders = append(folders, f)
		}
	}
	return folders
}

// Name records that the user lets carryover read and archive the folder's
// sessions. For Claude Code it does nothing.
func (f Folder) Name(s store.Store) error {
	if f.Host == ClaudeCode {
		return nil
	}
	if !filepath.IsAbs(f.Dir) {
		return fmt.Errorf("%s's folder %q is not an absolute path", f.Host.Product(), f.Dir)
	}
	if err := s.Create(); err != nil {
		return err
	}
	return s.WriteFile(f.record(s), []byte(filepath.Clean(f.Dir)+"\n"))
}

// Unname takes back what Name recorded. What has been archived stays.
func (f Folder) Unname(s store.Store) error {
	if err := os.Remove(f.record(s)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// namedDir lies with the rest of the user's consent, which stays on this machine.
func namedDir(s store.Store) string { return s.Path("consent", "hosts") }

func (f Folder) record(s store.Store) string {
	return filepath.Join(namedDir(s), f.Host.String()+"."+store.Name(filepath.Clean(f.Dir)))
}

// Has reports whether one of the folders is the host's.
func (all Folders) Has(h Host) bool {
	return slices.ContainsFunc(all, func(f Folder) bool { return f.Host == h })
}

// Sessions lists the sessions' transcripts, newest first.
func (all Folders) Sessions() []File {
	var files []File
	for _, f := range all {
		files = append(files, f.Host.client().sessions(f.Dir)...)
	}
	return newestFirst(files)
}

// Locate finds a session's transcript by its id. The error wraps fs.ErrNotExist.
func (all Folders) Locate(session string) (path string, err error) {
	err = fs.ErrNotExist
	for _, f := range all {
		if path, err = f.Host.Locate(f.Dir, "", session); err == nil {
			break
		}
	}
	return path, err
}

// Newest returns the transcript of the latest session in a project. It is for
// people: a hook must go by its payload, since sessions run side by side.
func (all Folders) Newest(project string) (File, bool) {
	for _, f := range all.Sessions() {
		if first, err := FirstRecord(f.Path); err == nil && Project(first.Cwd) == project {
			return f, true
		}
	}
	return File{}, false
}
