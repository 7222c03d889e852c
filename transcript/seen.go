package transcript

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
)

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

	// index finds a hash in IDs by linear probing. Each slot has a place in IDs,
	// counted from 1, or 0.
	index *[2 * horizon]uint16
}

// id stands for a record's uuid. It is 0 for none.
type id uint64

// String is the UUID of a record to which its host gave none.
func (i id) String() string { return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(i))) }

// idOf hashes a uuid, eight bytes at a time.
func idOf(uuid string) id {
	var h uint64
	mix := func(x uint64) {
		high, low := bits.Mul64(h^x^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
		h = high ^ low
	}
	for ; len(uuid) >= 8; uuid = uuid[8:] {
		mix(binary.LittleEndian.Uint64([]byte(uuid[:8])))
	}
	if uuid != "" {
		last := uint64(len(uuid))
		for i := range len(uuid) {
			last = last<<8 | uint64(uuid[i])
		}
		mix(last)
	}
	return id(h)
}

// add numbers a record, and returns false for one that it has met before.
func (s *seen) add(r *Record) bool {
	key := r.id
	if key == 0 && r.queue == "enqueue" && !r.Time.IsZero() {
		key = idOf(r.Time.String() + r.queued)
	}
	if _, met := s.seq(key); met || s.predates(r) {
		return false
	}
	if !r.Time.IsZero() {
		s.Latest = r.Time.UnixMilli()
		s.Floor = min(s.Floor, s.Latest) // a clock that ran ahead has been set right
	}
	if s.len() >= horizon {
		s.IDs, s.index = slices.Delete(s.IDs, 0, horizon/2*idSize), nil
		s.Forgotten, s.Floor = s.Forgotten+horizon/2, min(s.NextFloor, s.Latest)
	}
	if s.len() == horizon/2 {
		s.NextFloor = s.Latest
	}
	s.IDs = binary.LittleEndian.AppendUint64(s.IDs, uint64(key))
	r.Seq = s.Forgotten + int64(s.len())
	if s.index != nil && key != 0 {
		*s.slot(key) = uint16(s.len())
	}
	return true
}

// next returns the Seq of the record to come.
func (s *seen) next() int64 { return s.Forgotten + int64(s.len()) + 1 }

func (s *seen) len() int { return len(s.IDs) / idSize }

// at returns the id at a place, counted from 1.
func (s *seen) at(place uint16) id {
	return id(binary.LittleEndian.Uint64(s.IDs[int(place-1)*idSize:]))
}

// slot returns the slot that has key, or else the one for it.
func (s *seen) slot(key id) *uint16 {
	for i := key >> 24; ; i++ {
		if slot := &s.index[i%(2*horizon)]; *slot == 0 || s.at(*slot) == key {
			return slot
		}
	}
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

func (s *seen) seq(key id) (int64, bool) {
	if key == 0 {
		return 0, false
	}
	if s.index == nil {
		s.index = new([2 * horizon]uint16)
		for place := uint16(min(s.len(), horizon)); place > 0; place-- {
			if key := s.at(place); key != 0 {
				*s.slot(key) = place
			}
		}
	}
	if place := *s.slot(key); place != 0 {
		return s.Forgotten + int64(place), true
	}
	return 0, false
}
