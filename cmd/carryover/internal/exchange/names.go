package exchange

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	return gjson.ValidBytes(data)
}

// foldersIn returns the working folders that a file says it is about.
func foldersIn(name string, data []byte) (folders []string) {
	if !strings.HasSuffix(name, ".json") {
		return nil
	}
	field := func(name string) string { return gjson.GetBytes(data, name).Str }
	switch topOf(name) {
	case "archive":
		folders = []string{field("cwd"), field("project")}
	case "notes":
		if project := field("project"); project != "" {
			folders = []string{filepath.Join(project, field("path"))}
		}
	case "links", "remotes":
		folders = []string{field("path"), field("to")}
	}
	return slices.Compact(slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }))
}
