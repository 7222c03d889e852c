// Package table is a hash table in a file, written once. A lookup reads a few
// bytes, however large the file is.
//
// The file has a header (the number of slots, and the file's size), the values,
// each key's list of places, the slots, and a checksum. Numbers are little-endian.
package table

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"io"
	"math/bits"
)

const (
	headerSize = 8
	placeSize  = 8  // offset and length
	slotSize   = 16 // a key's hash, and the offset and length of its list
	sumSize    = 4
)

// Place is where a value lies. Places order as their values were added.
type Place uint64

// Builder makes a table. The zero value is empty.
type Builder struct {
	values []byte
	lists  map[uint64][]Place
}

// Add files a value under each of its keys.
func (b *Builder) Add(value []byte, keys ...string) {
	if b.lists == nil {
		b.lists = map[uint64][]Place{}
	}
	place := Place(headerSize+len(b.values))<<32 | Place(len(value))
	b.values = append(b.values, value...)
	for _, key := range keys {
		h := hash(key)
		if list := b.lists[h]; len(list) == 0 || list[len(list)-1] != place {
			b.lists[h] = append(list, place)
		}
	}
}

// Count returns how many values a key has.
func (b *Builder) Count(key string) int { return len(b.lists[hash(key)]) }

// Bytes returns the file.
func (b *Builder) Bytes() []byte {
	le, count := binary.LittleEndian, uint64(2)<<bits.Len(uint(len(b.lists)))
	data, slots := append(make([]byte, headerSize), b.values...), make([]byte, count*slotSize)
	for h, list := range b.lists {
		i := h % count
		for le.Uint64(slots[i*slotSize:]) != 0 {
			i = (i + 1) % count
		}
		le.PutUint64(slots[i*slotSize:], h)
		le.PutUint64(slots[i*slotSize+8:], uint64(len(data))<<32|uint64(len(list)))
		for _, place := range list {
			data = le.AppendUint64(data, uint64(place))
		}
	}
	data = append(data, slots...)
	le.PutUint64(data, count<<32|uint64(len(data)+sumSize))
	return le.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Table reads a file. What cannot be read is not there, and the zero value is empty.
type Table struct {
	file        io.ReaderAt
	slots, size uint64
}

// Open reads the header of a file of that size. A file that was cut short is empty.
func Open(file io.ReaderAt, size int64) Table {
	t := Table{file: file, size: uint64(size)}
	if header := t.read(0, headerSize); header != nil {
		slots, written := halves(binary.LittleEndian.Uint64(header))
		if written == t.size && slots*slotSize+sumSize <= t.size {
			t.slots = slots
		}
	}
	return t
}

// Load is Open for a file in memory, which is empty unless every byte is intact.
func Load(data []byte) Table {
	end := len(data) - sumSize
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return Table{}
	}
	return Open(bytes.NewReader(data), int64(len(data)))
}

// Find returns the first places of a key, up to a limit, and how many it has.
func (t Table) Find(key string, limit int) (places []Place, total int) {
	h := hash(key)
	for probe := range t.slots {
		slot := t.read(t.size-sumSize-(t.slots-(h+probe)%t.slots)*slotSize, slotSize)
		if slot == nil || binary.LittleEndian.Uint64(slot) == 0 {
			break
		}
		if binary.LittleEndian.Uint64(slot) == h {
			offset, count := halves(binary.LittleEndian.Uint64(slot[8:]))
			for list := t.read(offset, min(count, uint64(limit))*placeSize); len(list) > 0; list = list[placeSize:] {
				places = append(places, Place(binary.LittleEndian.Uint64(list)))
			}
			return places, int(count)
		}
	}
	return nil, 0
}

// Value returns the value at a place.
func (t Table) Value(p Place) []byte { return t.read(halves(uint64(p))) }

// First returns a key's first value, or nil.
func (t Table) First(key string) []byte {
	if places, _ := t.Find(key, 1); len(places) > 0 {
		return t.Value(places[0])
	}
	return nil
}

func (t Table) read(offset, length uint64) []byte {
	if length == 0 || offset+length > t.size {
		return nil
	}
	data := make([]byte, length)
	if n, _ := t.file.ReadAt(data, int64(offset)); n < len(data) {
		return nil
	}
	return data
}

func halves(n uint64) (high, low uint64) { return n >> 32, n & (1<<32 - 1) }

// hash is never zero, which marks an empty slot.
func hash(key string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(key)) // it cannot fail
	return h.Sum64() | 1<<63
}
