package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// restater builds a checkpoint: a part that lists every range of a session once,
// and new segments for those that are merged, mended or redacted.
type restater struct {
	*Writer
	*staging
	findings
	join   bool // small segments
	listed []segment
	names  map[string]bool   // of listed
	copies map[string]string // a path with each SHA-256 that was staged, for hard links
	taken  map[*link]bool    // the links that have their run
	done   map[*link]sum     // at the end of each run
}

// sum is the CRC of a generation so far.
type sum struct {
	crc     uint32
	changed bool // it may differ from the one that the manifest has
}

// checkpoint writes a part that supersedes all of session's, in the order of a
// capture. It removes nothing, so a kill at any point costs nothing.
func (w *Writer) checkpoint(ctx context.Context, session Session, src Source, cures map[string]cure, found findings) error {
	st := &staging{store: w.Store, session: session}
	r := restater{Writer: w, staging: st, findings: found, join: session.crowded(nil), names: map[string]bool{}, copies: map[string]string{}, taken: map[*link]bool{}, done: map[*link]sum{}}
	redacts := len(found.tainted) > 0 || len(cures) > 0 && session.redactions.ID() != ""
	var err error
	for _, g := range session.chains() {
		if err == nil {
			err = r.restate(ctx, g, cures[g.ID])
		}
	}
	if err == nil {
		err = st.stage(r.part(src))
	}
	if err == nil && redacts {
		err = w.Store.WriteFile(stalePath(w.Store), nil)
	}
	if err == nil {
		err = w.publish([]*staging{st})
	}
	if err != nil {
		return errors.Join(err, st.discard())
	}
	session.markClean(w.Store, slices.DeleteFunc(r.listed, func(seg segment) bool { return seg.health != present }))
	if redacts { // again, in case it was acted on meanwhile
		return w.Store.WriteFile(stalePath(w.Store), nil)
	}
	return nil
}

func (r *restater) part(src Source) part {
	s := r.session
	p := s.restate()
	if s.Source == "" && src.Path != "" { // the part that named it is lost
		p.describe(s, src)
	}
	gone := map[string]bool{}
	for _, hash := range s.supersedes {
		gone[hash] = true
	}
	for _, old := range s.parts {
		gone[shortHash(old.name)] = true
	}
	for _, seg := range s.segments {
		gone[shortHash(seg.name())] = true
	}
	for _, name := range slices.Concat(s.adopted, s.replaceable(src)) {
		gone[shortHash(name)] = true
	}
	for name := range r.names {
		delete(gone, shortHash(name))
	}
	p.Segments, p.Supersedes, p.Adopts = r.listed, strings.Join(slices.Sorted(maps.Keys(gone)), " "), s.adopted
	return p
}

// restate lists the links of a generation that no other has listed.
func (r *restater) restate(ctx context.Context, g Generation, c cure) error {
	reader := g.OpenPastDamage()
	defer reader.Close()
	archived := live{ReaderAt: reader}.redacted(r.session.redactions)
	for _, run := range r.runs(g, c) {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		so := r.done[run.after]
		so.changed = so.changed || run.tainted || slices.ContainsFunc(run.links, func(l *link) bool { return r.seams[l] }) || run.cured && c.src.raw != nil
		switch {
		case run.lost && run.seg == nil: // a gap stays one
			so = sum{}
		case run.lost || run.seg != nil && !so.changed:
			so = sum{crc: run.crc}
			r.keep(*run.seg)
		case run.cured:
			so.crc, err = r.repack(ctx, g, run, so.crc, c.src)
		case run.seg != nil && !run.tainted:
			so.crc, err = r.resum(*run.seg, so.crc, reader)
		default:
			so.crc, err = r.repack(ctx, g, run, so.crc, archived)
		}
		if !run.lost && !run.cured {
			err = errors.Join(err, firstIn(reader.Holes(), run.piece))
		}
		if err != nil {
			return err
		}
		r.done[run.last()] = so
	}
	if c.upTo > 0 && r.agreement(ctx, g, c.proof) != c.upTo {
		return fmt.Errorf("%s changed while its archive was being mended", g.File)
	}
	return nil
}

func firstIn(holes []Hole, p piece) error {
	for _, h := range holes {
		if h.Start < p.end() && p.start() < h.End {
			return h.Problem
		}
	}
	return nil
}

// run is the links that are to share a segment. Its seg is set if they have one
// already that can stay.
type run struct {
	piece
	after                *link
	from                 *segment // where its last link was
	lost, cured, tainted bool
}

// runs groups what is left of a generation. A run ends at a fork, so that each
// of the generations that part there is made of whole segments.
func (r *restater) runs(g Generation, c cure) (runs []run) {
	var before *link
	open := false // the last run can take more
	for _, p := range g.pieces {
		cured := c.covers(p)
		for i, l := range p.links {
			after := before
			if before = l; r.taken[l] {
				continue
			}
			r.taken[l] = true
			n := len(runs) - 1
			if !open || i == 0 && (cured || !p.small() || runs[n].end()-runs[n].start() >= smallSize) {
				runs, n = append(runs, run{after: after, lost: p.lost() && !cured, cured: cured}), n+1
			}
			to := &runs[n]
			to.links, to.seg, to.from, to.crc = append(to.links, l), nil, p.seg, p.crc
			to.tainted = to.tainted || r.tainted[l]
			if whole := p.exact() && len(to.links) == len(p.links) && l == p.last(); whole && !cured || to.lost {
				to.seg = p.seg
			}
			open = !l.fork && (l != p.last() || r.join && p.small() && !cured)
		}
	}
	return runs
}

func (r *restater) keep(seg segment) {
	if name := seg.name(); !r.names[name] {
		seg.Joins = seg.marks()
		r.names[name], r.listed = true, append(r.listed, seg)
	}
}

// resum keeps a segment's file, with the CRCs that follow from crc.
func (r *restater) resum(seg segment, crc uint32, content io.ReaderAt) (uint32, error) {
	seg.Joins, seg.Frames = slices.Clone(seg.marks()), slices.Clone(seg.Frames)
	marks := []mark(seg.Joins)
	for i := range seg.Frames {
		at := seg.Start + int64(i)*frameSize
		data := r.buffer()[:min(frameSize, seg.End-at)]
		if _, err := content.ReadAt(data, at); err != nil {
			return 0, err
		}
		crc, marks = sumFrame(crc, data, at, marks)
		seg.Frames[i].CRC = crc
	}
	r.keep(seg)
	return crc, nil
}

// repack stages a run's bytes as a new segment, and returns the CRC up to its end.
func (r *restater) repack(ctx context.Context, g Generation, run run, crc uint32, content live) (uint32, error) {
	first := run.links[0]
	seg := segment{File: g.File, Generation: first.generation, Rewrite: first.rewrite, After: first.after, Start: run.start(), End: run.end(), Modified: g.Modified, health: present}
	if run.from != nil {
		seg.Modified = run.from.Modified
	}
	for _, l := range run.links {
		seg.Joins = append(seg.Joins, l.mark)
	}
	content.size = seg.End
	seg, err := r.pack(ctx, seg, crc, content, nil)
	if err != nil || seg.End < run.end() {
		return 0, errors.Join(err, ctx.Err())
	}
	r.names[seg.name()], r.listed = true, append(r.listed, seg)
	same := r.copies[seg.SHA256]
	r.copies[seg.SHA256] = r.staged(len(r.segments))
	return seg.Joins[len(seg.Joins)-1].CRC, r.stageSegment(seg, r.packed, same)
}
