package archive

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/transcript/store"
)

// load reads a session's manifest. A session with no folder is an empty one.
func load(s store.Store, id string) (Session, error) { return loadFolder(sessionDir(s, id), false) }

// loadFolder needs no lock: if it meets damage in a folder that has changed
// meanwhile, a checkpoint was being written, and it starts again.
func loadFolder(dir string, check bool) (Session, error) {
	const tries = 5
	names, err := listNames(dir)
	for try := 1; ; try++ {
		session := Session{ID: filepath.Base(dir), folder: folder{dir: dir}}
		if err == nil {
			session.folder, err = readFolder(dir, names, check)
		}
		if err != nil {
			return session, err
		}
		session.assemble()
		if try == tries || len(session.Damage()) == 0 {
			return session, nil
		}
		before := names
		if names, err = listNames(dir); err == nil && slices.Equal(names, before) {
			return session, nil
		}
	}
}

func (s *Session) assemble() {
	for _, p := range s.parts {
		s.describe(p)
		s.Stored += p.size
	}
	trees := map[string]*tree{}
	counted := map[string]bool{} // generations share equal segments by hard links
	for _, seg := range s.segments {
		if trees[seg.File] == nil {
			trees[seg.File] = newTree(seg.File)
		}
		trees[seg.File].add(seg)
		if content := seg.File + seg.SHA256; !counted[content] {
			counted[content] = true
			s.Stored += seg.stored()
		}
	}
	s.adopt(trees)
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		trees[name].bridge()
		s.addFile(name, trees[name].generations(s.dir))
	}
}

// describe takes in a part, which is later than those before it.
func (s *Session) describe(p part) {
	s.order, s.Captured = p.Order, p.Captured
	s.Source = cmp.Or(p.Source, s.Source)
	s.Cwd, s.Project = cmp.Or(s.Cwd, p.Cwd), cmp.Or(s.Project, p.Project)
	if s.Started.IsZero() {
		s.Started = p.Started
	}
}

// restate starts a checkpoint with all that describe has gathered. It reads no
// clock, so machines that settle the same files write the same part.
func (s Session) restate() part {
	return part{
		Version: checkpointVersion, Order: s.order + 1, Captured: s.Captured, Session: s.ID,
		Source: s.Source, Cwd: s.Cwd, Project: s.Project, Started: s.Started,
	}
}

func (s *Session) addFile(name string, chains []Generation) {
	if len(chains) == 0 {
		return
	}
	slices.SortStableFunc(chains, func(a, b Generation) int { return cmp.Compare(a.last().Order, b.last().Order) })
	f := File{Name: name}
	for i, g := range chains {
		s.order = max(s.order, g.last().Order)
		g.doubts = s.doubtsOn(g, i == len(chains)-1)
		redundant := false
		for j, other := range chains {
			longer := other.Size > g.Size || other.Size == g.Size && j > i
			// Only a merge gives a file two generations of which neither is a rewrite.
			redundant = redundant || longer && !g.last().rewrite && !other.last().rewrite && other.startsWith(g.Size, g.crc())
		}
		if redundant {
			f.merged = append(f.merged, g)
		} else {
			f.Generations = append(f.Generations, g)
		}
	}
	s.Size += f.Newest().Size
	if modified := f.Newest().Modified; modified.After(s.Modified) {
		s.Modified = modified
	}
	if s.leads(name) {
		s.Files = slices.Insert(s.Files, 0, f)
	} else {
		s.Files = append(s.Files, f)
	}
}

// chains returns every generation of every file.
func (s Session) chains() (all []Generation) {
	for _, f := range s.Files {
		all = append(append(all, f.merged...), f.Generations...)
	}
	return all
}
