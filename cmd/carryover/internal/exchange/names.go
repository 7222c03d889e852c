package exchange

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// splitName takes apart a path in the store, which has slashes on every system.
func splitName(name string) (dir, base string) {
	slash := strings.LastIndex(name, "/")
	return name[:max(slash, 0)], name[slash+1:]
}

func topOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// flatFolders lists the synced folders that hold files. What erases comes first,
// so that it has arrived before what it is about.
func flatFolders() []string { return []string{"redactions", "forgotten", "links", "remotes"} }

func isSynced(dir string) bool {
	top, below, _ := strings.Cut(dir, "/")
	return slices.Contains(flatFolders(), dir) || (top == "archive" || top == "notes") && store.Name(below) == below
}

func isData(base string) bool {
	return filepath.IsLocal(base) && base[0] != '.' && !strings.ContainsAny(base, `/\`)
}

// isIntact goes by the hash in the name of an archive's file. A user may have
// mended any other by hand.
func isIntact(name string, data []byte) bool {
	switch topOf(name) {
	case "archive":
		return strings.Contains(name, fmt.Sprintf(".%.6x", sha256.Sum256(data)))
	case "forgotten":
		return true
	}
	return json.Valid(data)
}

// subject is what a manifest's part, an entry of the notes or a link says it is about.
type subject struct {
	Cwd     string `json:"cwd"`
	Project string `json:"project"`
	Path    string `json:"path"`
	To      string `json:"to"`
	Session string `json:"session"`
}

func subjectOf(name string, data []byte) (s subject) {
	if strings.HasSuffix(name, ".json") {
		_ = json.Unmarshal(data, &s) // a file that does not parse is not sent
	}
	return s
}

// foldersIn returns the working folders that a file names.
func foldersIn(name string, data []byte) (folders []string) {
	switch s := subjectOf(name, data); topOf(name) {
	case "archive":
		folders = []string{s.Cwd, s.Project}
	case "notes":
		if s.Project != "" {
			folders = []string{filepath.Join(s.Project, s.Path)}
		}
	case "links", "remotes":
		folders = []string{s.Path, s.To}
	}
	return slices.Compact(slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }))
}
