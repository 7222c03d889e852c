package transcript

import "encoding/binary"

const (
	// horizon is how many records are remembered by id: between half of this and all.
	horizon = 16 << 10
	idSize  = 8
)

// seen remembers the newest records, to notice replays and find parents.
type seen struct {
	IDs       []byte // a hash for each record after Forgotten, in order
	Forgotten int64
	Floor     int64 // the time in milliseconds before which records are forgotten
	NextFloor int64 // the time at the middle of IDs
	Latest    int64

	index map[uint64]int64
}

// add numbers a record, and returns false for one that it has met before.
func (s *seen) add(r *Record) bool {
	id := r.UUID
	if id == "" && r.queue == "enqueue" && !r.Time.IsZero() {
		id = r.Time.String() + r.queued
	}
	if _, met := s.seq(id); met || s.predates(r) {
		return false
	}
	if !r.Time.IsZero() {
		s.Latest = r.Time.UnixMilli()
		s.Floor = min(s.Floor, s.Latest) // a clock that ran ahead has been set right
	}
	if len(s.IDs) == horizon*idSize {
		s.IDs, s.index = s.IDs[horizon/2*idSize:], nil
		s.Forgotten, s.Floor = s.Forgotten+horizon/2, min(s.NextFloor, s.Latest)
	}
	if len(s.IDs) == horizon/2*idSize {
		s.NextFloor = s.Latest
	}
	key := hash(id)
	s.IDs = binary.LittleEndian.AppendUint64(s.IDs, key)
	r.Seq = s.Forgotten + int64(len(s.IDs)/idSize)
	if s.index != nil && id != "" {
		s.index[key] = r.Seq
	}
	return true
}

// predates catches the replay of a record from beyond the horizon: it is older
// than all that is remembered, and does not follow from any of it.
func (s *seen) predates(r *Record) bool {
	if r.Time.IsZero() || r.Time.UnixMilli() >= s.Floor {
		return false
	}
	_, follows := s.seq(r.parent)
	return !follows
}

func (s *seen) seq(id string) (int64, bool) {
	if id == "" {
		return 0, false
	}
	if s.index == nil {
		s.index = make(map[uint64]int64, min(2*len(s.IDs)/idSize, horizon))
		for i := range len(s.IDs) / idSize {
			s.index[binary.LittleEndian.Uint64(s.IDs[i*idSize:])] = s.Forgotten + int64(i) + 1
		}
	}
	seq, ok := s.index[hash(id)]
	return seq, ok
}

// hash is FNV-1a, without hash/fnv's allocation.
func hash(id string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(id) {
		h = (h ^ uint64(id[i])) * 1099511628211
	}
	return h
}
