package prose

import "strings"

// gram is the length of the pieces by which a Haystack turns a text away.
const gram = 8

// Haystack is a long text that is searched many times, mostly in vain.
type Haystack struct {
	text  string
	grams *[1 << 11]uint64 // a bit for the hash of each piece
}

// NewHaystack prepares text.
func NewHaystack(text string) Haystack {
	h := Haystack{text, new([1 << 11]uint64)}
	for i := range len(text) - gram + 1 {
		bit := gramBit(text[i:])
		h.grams[bit/64] |= 1 << (bit % 64)
	}
	return h
}

// Contains is strings.Contains.
func (h Haystack) Contains(part string) bool {
	for i := 0; i+gram <= len(part); i += gram / 2 {
		if bit := gramBit(part[i:]); h.grams[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return strings.Contains(h.text, part)
}

func gramBit(s string) uint64 {
	var x uint64
	for i := range gram {
		x = x<<8 | uint64(s[i])
	}
	return x * 0x9e3779b97f4a7c15 >> (64 - 17)
}
