package archive

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/carryover/carryover/transcript/store"
)

// Problem is one damaged or missing file of the archive.
type Problem struct {
	Session string `json:"session"`
	Path    string `json:"path"`
	Cause   string `json:"cause"`
}

func (p Problem) Error() string { return p.Path + ": " + p.Cause }

// Hint names the way out.
func (Problem) Hint() string { return "`carryover verify` lists all damage" }

func problemIn(dir, name string, err error) Problem {
	return Problem{Session: filepath.Base(dir), Path: filepath.Join(dir, name), Cause: causeOf(err)}
}

func causeOf(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "it is missing"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

// Report is what Verify found.
type Report struct {
	Generations int
	Segments    int
	Bytes       int64 // decoded and checked
	Problems    []Problem
}

// Verify proves that a session's segments tile each generation from byte 0,
// that every file has its hash, and that the segments decode to the bytes that
// were captured. Damage is in the report; the error is for a session that
// cannot be judged.
func Verify(ctx context.Context, s store.Store, id string) (Report, error) {
	// The lock keeps a capture in progress from looking like damage. A store
	// in which none can be taken, being read-only, has no such capture.
	unlock, err := s.Lock(ctx, lockName(id))
	if errors.Is(err, store.ErrLocked) {
		return Report{}, err
	}
	if err == nil {
		defer unlock()
	}
	session, err := load(s, id)
	if err != nil {
		return Report{}, err
	}
	report := Report{Problems: session.manifestDamage()}
	seen := map[string]bool{}
	for _, f := range session.Files {
		report.Generations += len(f.Generations)
		for _, g := range f.chains() {
			report.check(g, seen)
		}
	}
	return report, nil
}

func (report *Report) check(g Generation, seen map[string]bool) {
	r := g.Open()
	defer r.Close()
	for _, p := range g.pieces {
		if p.seg == nil {
			continue // a gap is the manifest's damage
		}
		name := p.seg.name()
		if seen[name] {
			continue
		}
		seen[name] = true
		report.Segments++
		_, err := readSegment(filepath.Join(g.dir, name), *p.seg)
		if err == nil {
			_, err = io.Copy(io.Discard, io.NewSectionReader(r, p.start(), p.end()-p.start()))
		}
		if problem, ok := errors.AsType[Problem](err); ok {
			report.Problems = append(report.Problems, problem)
		} else if err != nil {
			report.Problems = append(report.Problems, problemIn(g.dir, name, err))
		} else {
			report.Bytes += p.end() - p.start()
		}
	}
}

// readSegment returns a segment's file if it has the hash that it should.
func readSegment(path string, seg segment) ([]byte, error) {
	data, err := store.ReadFile(path, 2*segmentSize)
	if err == nil && hashOf(data) != seg.SHA256 {
		err = errHash
	}
	return data, err
}
