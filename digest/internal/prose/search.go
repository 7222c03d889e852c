package prose

import (
	"iter"
	"strings"
)

// gram is the length of the pieces by which a Haystack turns a text away.
const gram = 6

// Haystack is a long text that is searched many times, mostly in vain.
type Haystack struct {
	Text  string
	grams *[1 << 11]uint64 // a bit for the hash of each piece
}

// NewHaystack prepares text.
func NewHaystack(text string) Haystack {
	h := Haystack{text, new([1 << 11]uint64)}
	for bit := range gramBits(text) {
		h.grams[bit/64] |= 1 << (bit % 64)
	}
	return h
}

// MayContain is true wherever Contains is, and seldom otherwise.
func (h Haystack) MayContain(part string) bool {
	for bit := range gramBits(part) {
		if h.grams[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}

// Contains is strings.Contains.
func (h Haystack) Contains(part string) bool {
	return h.MayContain(part) && strings.Contains(h.Text, part)
}

func gramBits(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var piece uint64
		for i := range len(text) {
			if piece = piece<<8 | uint64(text[i]); i >= gram-1 && !yield(piece<<(64-8*gram)>>(64-8*gram)*0x9e3779b97f4a7c15>>(64-17)) {
				return
			}
		}
	}
}
