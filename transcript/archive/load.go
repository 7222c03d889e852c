package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/transcript/store"
)

// load reads a session's manifest. A session with no folder is an empty one.
func load(s store.Store, id string) (Session, error) {
	session := Session{ID: store.Name(id), dir: sessionDir(s, id), listed: map[string]bool{}}
	entries, err := os.ReadDir(session.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return session, nil
	}
	if err != nil {
		return session, err
	}
	byFile := map[string][]segment{}
	counted := map[string]bool{} // generations share equal segments by hard links
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, stagePrefix):
			session.staged = append(session.staged, name)
		case strings.HasSuffix(name, ".zst"):
			session.unlisted = append(session.unlisted, name)
		case strings.HasPrefix(name, partPrefix):
			p, size, err := readPart(filepath.Join(session.dir, name))
			if errors.Is(err, store.ErrNewer) {
				return session, err
			}
			if err != nil {
				session.damage = append(session.damage, session.problem(name, err))
				continue
			}
			session.describe(p)
			session.Stored += size
			for _, seg := range p.Segments {
				byFile[seg.File] = append(byFile[seg.File], seg)
				session.listed[seg.name()] = true
				if content := seg.File + seg.SHA256; !counted[content] {
					counted[content] = true
					session.Stored += seg.stored()
				}
			}
		}
	}
	session.unlisted = slices.DeleteFunc(session.unlisted, func(name string) bool { return session.listed[name] })
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		session.addFile(name, byFile[name])
	}
	return session, nil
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

func (s *Session) addFile(name string, segments []segment) {
	chains := s.link(segments)
	if len(chains) == 0 {
		return
	}
	slices.SortStableFunc(chains, func(a, b Generation) int { return cmp.Compare(a.last().order, b.last().order) })
	f := File{Name: name}
	for i, g := range chains {
		redundant := false
		for j, other := range chains {
			longer := other.Size > g.Size || other.Size == g.Size && j > i
			// Only a merge gives a file two generations of which neither is a rewrite.
			redundant = redundant || longer && !g.last().Rewrite && !other.last().Rewrite && other.startsWith(g.Size, g.crc())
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
	if name == s.ID+".jsonl" {
		s.Files = slices.Insert(s.Files, 0, f)
	} else {
		s.Files = append(s.Files, f)
	}
}

// link chains the segments of one file, which come in the manifest's order.
// Where two machines continued one generation, the earlier capture keeps its
// id and the other becomes a generation of its own.
func (s *Session) link(segments []segment) []Generation {
	next := map[string][]segment{}
	loose := map[string]segment{}
	for _, seg := range segments {
		if _, again := loose[seg.key()]; !again {
			loose[seg.key()] = seg
			next[seg.After] = append(next[seg.After], seg)
		}
	}
	var chains []Generation
	var follow func(id string, chain []segment, seg segment)
	follow = func(id string, chain []segment, seg segment) {
		key := seg.key()
		delete(loose, key)
		chain = append(chain, seg)
		continued := false
		for _, after := range next[key] {
			switch {
			case after.Start != seg.End:
			case continued:
				follow(after.key(), slices.Clone(chain), after)
			default:
				follow(id, chain, after)
				continued = true
			}
		}
		if !continued {
			chains = append(chains, newGeneration(s.dir, id, chain))
		}
	}
	for _, first := range next[""] {
		if first.Start == 0 {
			follow(first.Generation, nil, first)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(loose)) {
		seg := loose[key]
		if _, follows := loose[seg.After]; !follows {
			s.damage = append(s.damage, s.problem(seg.name(), fmt.Errorf("a gap: no listed segment ends at byte %d", seg.Start)))
		}
	}
	return chains
}
