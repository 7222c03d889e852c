package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// folder is the files of one session, by what the manifest says of them.
type folder struct {
	dir        string
	parts      []part     // in order, with the superseded ones
	segments   []*segment // of all parts, in order
	supersedes []string   // of all parts, sorted

	unreadable  []Problem // parts
	unlisted    []string  // segments that no part lists or supersedes
	adopted     []string  // those that were unlisted, and have found their place
	leftover    []string  // segments that are superseded, and that no part lists
	staged      []string  // the temporary files of a writer
	interrupted []string  // the segments that it has named, and not yet listed
}

func listNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// readFolder reads the parts among names. With check it also reads each segment.
func readFolder(dir string, names []string, check bool) (folder, error) {
	f := folder{dir: dir}
	for _, name := range names {
		if strings.HasPrefix(name, stagePrefix) {
			f.staged = append(f.staged, name)
		}
		if !isPart(name) {
			continue
		}
		p, err := readPart(filepath.Join(dir, name))
		if errors.Is(err, store.ErrNewer) {
			return f, err
		}
		if err != nil {
			f.unreadable = append(f.unreadable, problemIn(dir, name, err))
			continue
		}
		f.parts = append(f.parts, p)
		f.supersedes = append(f.supersedes, strings.Fields(p.Supersedes)...)
	}
	slices.Sort(f.supersedes)
	listed := map[string]health{}
	for _, p := range f.parts {
		superseded := f.isSuperseded(p.name)
		for i := range p.Segments {
			seg := &p.Segments[i]
			name := seg.name()
			if _, again := listed[name]; !again {
				listed[name] = f.examine(names, name, seg, check)
			}
			seg.health, seg.superseded = listed[name], superseded
			f.segments = append(f.segments, seg)
		}
	}
	f.sortUnlisted(names, listed)
	return f, nil
}

func (f folder) examine(names []string, name string, seg *segment, check bool) health {
	if _, found := slices.BinarySearch(names, name); !found {
		return missing
	}
	if check {
		if _, err := readSegment(filepath.Join(f.dir, name), *seg); err != nil {
			return corrupt
		}
	}
	return present
}

// sortUnlisted tells apart the segments that no part lists. One that is neither
// a writer's nor superseded may be the only copy of its bytes, and is kept.
func (f *folder) sortUnlisted(names []string, listed map[string]health) {
	unfinished := map[string]bool{}
	if slices.Contains(f.staged, stagedPart) {
		// No segment is named before the part is whole.
		if p, err := readPart(filepath.Join(f.dir, stagedPart)); err == nil {
			for _, seg := range p.Segments {
				unfinished[seg.name()] = true
			}
			for _, name := range p.Adopts {
				delete(unfinished, name)
			}
		}
	}
	for _, name := range names {
		switch _, ok := listed[name]; {
		case ok || !strings.HasSuffix(name, ".zst") || strings.HasPrefix(name, stagePrefix):
		case unfinished[name]:
			f.interrupted = append(f.interrupted, name)
		case f.isSuperseded(name):
			f.leftover = append(f.leftover, name)
		default:
			f.unlisted = append(f.unlisted, name)
		}
	}
}

func (f folder) isSuperseded(name string) bool {
	if len(f.supersedes) == 0 {
		return false
	}
	_, found := slices.BinarySearch(f.supersedes, shortHash(name))
	return found
}
