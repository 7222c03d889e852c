package archive

import (
	"cmp"
	"slices"
)

// link is a range of a file as one capture took it. Generations are chains of
// links, so they stay the same however the bytes are packed into segments.
type link struct {
	mark
	file, generation string
	rewrite          bool
	after            string
	start            int64
	holders          []holder // none in a gap
	fork             bool     // more than one link follows
}

// holder is a segment that has a link's bytes, as the first of marks.
type holder struct {
	seg   *segment
	marks []mark
}

// tree is the links of one file.
type tree struct {
	file  string
	links []*link
	byKey map[string]*link
}

func newTree(file string) *tree { return &tree{file: file, byKey: map[string]*link{}} }

func (t *tree) add(seg *segment) {
	marks, after, start := seg.marks(), seg.After, seg.Start
	for i, m := range marks {
		l := t.byKey[m.Key]
		if l == nil {
			l = t.insert(link{mark: m, generation: seg.Generation, rewrite: seg.Rewrite, after: after, start: start})
		}
		if l.start == start && l.End == m.End {
			l.Order, l.holders = min(l.Order, m.Order), append(l.holders, holder{seg, marks[i:]})
		}
		after, start = m.Key, m.End
	}
}

func (t *tree) insert(l link) *link {
	l.file = t.file
	t.byKey[l.Key], t.links = &l, append(t.links, &l)
	return &l
}

// generations follows the links. Where two machines continued one generation,
// the earlier capture keeps its id and the other becomes a generation of its own.
func (t *tree) generations(dir string) (all []Generation) {
	slices.SortStableFunc(t.links, func(a, b *link) int {
		if a.Order != b.Order {
			return cmp.Compare(a.Order, b.Order)
		}
		return cmp.Compare(a.Key, b.Key)
	})
	next := make(map[string][]*link, len(t.links))
	for _, l := range t.links {
		if before := t.byKey[l.after]; before != nil && before.End == l.start || l.after == "" && l.start == 0 {
			next[l.after] = append(next[l.after], l)
		}
	}
	var follow func(id string, chain []*link)
	follow = func(id string, chain []*link) {
		last := chain[len(chain)-1]
		after := next[last.Key]
		if len(after) == 0 {
			all = append(all, newGeneration(dir, id, chain))
			return
		}
		last.fork = len(after) > 1
		follow(id, append(chain, after[0]))
		for _, other := range after[1:] {
			follow(other.Key, append(slices.Clone(chain), other))
		}
	}
	for _, first := range next[""] {
		follow(first.generation, []*link{first})
	}
	return all
}

// cover chooses the segments from which a chain is read. There is a choice only
// while superseded files, or another machine's checkpoint, lie beside our own.
func cover(chain []*link) (pieces []piece) {
	for len(chain) > 0 {
		best := piece{links: chain[:1]}
		for _, h := range chain[0].holders {
			n := 1
			for n < min(len(chain), len(h.marks)) && chain[n].Key == h.marks[n].Key && chain[n].End == h.marks[n].End {
				n++
			}
			if p := (piece{h.seg, chain[:n], h.marks[n-1].CRC}); best.seg == nil || p.compare(best) > 0 {
				best = p
			}
		}
		if best.seg == nil && !best.lost() && len(pieces) > 0 {
			best.crc = pieces[len(pieces)-1].crc
		}
		pieces, chain = append(pieces, best), chain[len(best.links):]
	}
	return pieces
}

// compare is positive if p is the better way to read on.
func (p piece) compare(other piece) int {
	prefer := func(a, b bool) int {
		switch {
		case a == b:
			return 0
		case a:
			return 1
		}
		return -1
	}
	return cmp.Or(
		cmp.Compare(p.seg.health, other.seg.health), prefer(!p.seg.superseded, !other.seg.superseded),
		prefer(p.exact(), other.exact()), cmp.Compare(p.seg.order, other.seg.order),
		// One part lists a link twice only where the longer segment is damaged.
		cmp.Compare(len(other.links), len(p.links)), cmp.Compare(p.seg.SHA256, other.seg.SHA256),
	)
}
