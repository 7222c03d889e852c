package notes

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/carryover/carryover/hooks/capture"
)

// index is the memory folder's table of contents, which the client loads itself.
const index = "MEMORY.md"

// MemoryFolder returns the folder of the auto-memory files beside a transcript.
func MemoryFolder(transcript string) string {
	return filepath.Join(filepath.Dir(transcript), capture.MemoryFolder)
}

// InScope reports whether a path is that of an auto-memory file. Hooks, watcher
// and commands all go by this one rule.
func InScope(path string) bool {
	return filepath.Base(filepath.Dir(path)) == capture.MemoryFolder && isMemoryName(filepath.Base(path))
}

func isMemoryName(name string) bool {
	return strings.HasSuffix(name, ".md") && name[0] != '.' && !strings.EqualFold(name, index)
}

// memoryFiles lists the memory files of a folder, which the user may have moved. No link is followed.
func memoryFiles(folder string) (list []fs.FileInfo, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, e := range entries {
		if e.Type().IsRegular() && isMemoryName(e.Name()) {
			if info, err := e.Info(); err == nil {
				list = append(list, info)
			}
		}
	}
	return list, err
}

// Stamp sums up the names, sizes and times in a memory folder without opening a
// file. While it stays the same, an idle hook need not Reconcile. It is zero for
// a folder without memory files.
func Stamp(folder string) uint64 {
	files, _ := memoryFiles(folder) // Reconcile reports it
	if len(files) == 0 {
		return 0
	}
	h := fnv.New64a()
	for _, f := range files {
		line := strconv.AppendInt([]byte(f.Name()+"\x00"), f.Size(), 10)
		_, _ = h.Write(strconv.AppendInt(append(line, 0), f.ModTime().UnixNano(), 10)) // it cannot fail
	}
	return h.Sum64()
}
