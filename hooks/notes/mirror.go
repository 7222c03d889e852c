package notes

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/transcript/store"
)

// mirror is what one memory folder held when it was last read. It is a cache of
// this machine's disk, and so no part of the log that machines share.
type mirror struct {
	Version int          `json:"v"`
	Project string       `json:"project"`
	Folder  string       `json:"folder"`
	Files   []memoryFile `json:"files"`
}

type memoryFile struct {
	Name     string    `json:"name"`
	Hash     string    `json:"hash"`
	Time     time.Time `json:"time"`
	Note     string    `json:"note,omitempty"` // the id of its note; empty for a pending item
	Text     string    `json:"text,omitempty"` // its description, or else how it begins
	Session  string    `json:"session,omitempty"`
	Archived bool      `json:"archived,omitempty"`
}

func (m mirror) file(f memoryFile) string { return filepath.Join(m.Folder, f.Name) }

func (m mirror) note(f memoryFile) Note {
	return Note{ID: f.Note, Text: f.Text, Project: m.Project, Source: Memory, Session: f.Session, Time: f.Time, File: m.file(f)}
}

// memoryNotes returns the notes of the files, but for those that the log has or had.
func memoryNotes(mirrors []mirror, logged func(id string) bool) (list []Note) {
	seen := map[string]bool{}
	for _, m := range mirrors {
		for _, f := range m.Files {
			if f.Note != "" && f.Text != "" && !seen[f.Note] && !logged(f.Note) {
				list, seen[f.Note] = append(list, m.note(f)), true
			}
		}
	}
	return list
}

func mirrorsOf(s store.Store, log logFolders) (list []mirror) {
	for _, folder := range log {
		list = append(list, readMirrors(s, folder+"-", "")...)
	}
	return list
}

func mirrorDir(s store.Store) string { return s.Path("cache", "memory") }

// readMirrors selects by the name of the file, which is PROJECT-FOLDER in keys.
// One that cannot be read is rebuilt by the next Reconcile.
func readMirrors(s store.Store, prefix, suffix string) (list []mirror) {
	entries, _ := os.ReadDir(mirrorDir(s))
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) && strings.HasSuffix(e.Name(), suffix+".json") {
			var m mirror
			data, _ := store.ReadFile(filepath.Join(mirrorDir(s), e.Name()), 16<<20)
			if json.Unmarshal(data, &m) == nil && m.Version == version {
				list = append(list, m)
			}
		}
	}
	return list
}

func mirrorOf(s store.Store, folder string) mirror {
	if found := readMirrors(s, "", "-"+key(folder)); len(found) > 0 {
		return found[0]
	}
	return mirror{Version: version, Folder: folder}
}

// updateMirror changes a folder's mirror under its lock.
func updateMirror(ctx context.Context, s store.Store, folder string, change func(*mirror)) error {
	if err := s.Create(); err != nil {
		return err
	}
	unlock, err := s.Lock(ctx, "memory-"+key(folder))
	if err != nil {
		return err
	}
	defer unlock()
	m := mirrorOf(s, folder)
	before := slices.Clone(m.Files)
	if change(&m); slices.Equal(before, m.Files) {
		return nil
	}
	path := filepath.Join(mirrorDir(s), key(m.Project)+"-"+key(folder)+".json")
	if len(m.Files) == 0 {
		return os.Remove(path)
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return s.WriteCache(path, data)
}
