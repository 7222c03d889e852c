package recall

import (
	"context"
	"slices"

	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
)

// ancestors returns the files of the sessions that a fork came from, the
// nearest first. A fork starts with a copy of a boundary of its parent, so in
// the archive those are the sessions of its project that have that boundary.
func (f *finder) ancestors(ctx context.Context, id, path string) (list []source) {
	if path != "" {
		for _, file := range slices.Backward(transcript.Ancestors(ctx, path)) {
			if !archive.Forgotten(f.store, file.ID) {
				list = append(list, f.sources(file.ID, file.Path)...)
			}
		}
	}
	var others []archive.Session
	line := f.sources(id, path)
	for i := 0; i < len(line); i++ {
		first := firstRecord(ctx, line[i])
		if first.Kind != transcript.Boundary || first.UUID == "" {
			continue
		}
		if others == nil {
			others, _ = archive.List(f.store) // what cannot be read is no parent for us
		}
		project := transcript.Project(first.Cwd)
		others = slices.DeleteFunc(others, func(s archive.Session) bool {
			isParent := s.ID != id && (s.Project == project || s.Cwd == first.Cwd) && hasBoundary(s, first.UUID)
			if isParent {
				sources := f.sources(s.ID, "")
				line, list = append(line, sources...), append(list, sources...)
			}
			return isParent
		})
	}
	return list
}

// firstRecord returns the record that starts a session's conversation, or the zero one.
func firstRecord(ctx context.Context, src source) (first transcript.Record) {
	if isSubagent(src.name) {
		return first
	}
	file, err := src.open()
	if err != nil {
		return first
	}
	defer file.close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	_, _, _ = transcript.Scan(ctx, file.all(), 0, func(r *transcript.Record) {
		if ctx.Err() == nil && (r.Kind == transcript.Boundary || speaks(r) && r.Kind != transcript.Injected) {
			first = *r
			stop()
		}
	})
	return first
}

func hasBoundary(s archive.Session, uuid string) bool {
	const longestBoundary = 16 << 10
	own, _ := s.Transcript()
	return slices.ContainsFunc(own.Generations, func(g archive.Generation) bool {
		r := g.OpenPastDamage()
		defer r.Close()
		return slices.ContainsFunc(g.Boundaries, func(offset int64) bool {
			return contains(opened{ReaderAt: r.From(offset), size: longestBoundary}, uuid)
		})
	})
}
