package rank

import (
	"iter"

	"github.com/carryover/carryover/digest/recall/internal/index"
)

// List is the keys of the passages that hold one term, from the highest down.
type List struct {
	Keys []index.Key
	Cut  bool // there are more
}

type candidate struct {
	key   index.Key
	score float64
}

func (c candidate) before(d candidate) bool {
	return c.score > d.score || c.score == d.score && c.key.Order() > d.key.Order()
}

// Candidates yields the passages in the lists, one for each term, the most
// promising first and among equals the latest. It uses up the lists.
func (r *Ranker) Candidates(lists []List) iter.Seq[index.Key] {
	heap := r.merge(lists)
	for i := len(heap)/2 - 1; i >= 0; i-- {
		sink(heap, i)
	}
	return func(yield func(index.Key) bool) {
		for len(heap) > 0 && yield(heap[0].key) {
			heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
			sink(heap, 0)
		}
	}
}

func (r *Ranker) merge(lists []List) (all []candidate) {
	var unknown uint64
	for i, list := range lists {
		if list.Cut {
			unknown |= 1 << i
		}
	}
	sums := map[uint64]float64{}
	for {
		key, set := index.Key(-1), uint64(0)
		for i, list := range lists {
			switch {
			case len(list.Keys) == 0:
			case list.Keys[0] > key:
				key, set = list.Keys[0], 1<<i
			case list.Keys[0] == key:
				set |= 1 << i
			}
		}
		if set == 0 {
			return all
		}
		for i := range lists {
			if set>>i&1 == 1 {
				lists[i].Keys = lists[i].Keys[1:]
			}
		}
		sum, ok := sums[set]
		if !ok {
			sum, _ = r.sum(set, unknown, func(int) float64 { return 1 })
			sums[set] = sum
		}
		if sum > 0 {
			all = append(all, candidate{key, sum * frequency(1, key.Length()) * weightOf(key.Tier())})
		}
	}
}

// sink restores the heap below i. Most candidates are never asked for, so a
// heap costs much less than a sort.
func sink(heap []candidate, i int) {
	for {
		best := i
		for child := 2*i + 1; child < min(2*i+3, len(heap)); child++ {
			if heap[child].before(heap[best]) {
				best = child
			}
		}
		if best == i {
			return
		}
		heap[i], heap[best], i = heap[best], heap[i], best
	}
}
