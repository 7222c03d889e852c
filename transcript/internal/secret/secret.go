// Package secret finds a string of which it knows only a keyed hash, however
// JSON has spelled it, and overwrites it at the same length.
//
// A rolling hash of every window of the right length picks about one in 65,536,
// and an HMAC decides on those. Escapes are decoded first, and again for JSON
// that is quoted in JSON.
package secret

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// MaxLength is that of the longest secret.
const MaxLength = 16 << 10

// Hash recognises the forms of one secret.
type Hash struct {
	Key   []byte `json:"key"`
	Forms []Form `json:"forms"`
}

// Form is one string.
type Form struct {
	Length int    `json:"length"`
	Hint   uint16 `json:"hint"` // the top of the rolling hash
	MAC    []byte `json:"mac"`
}

// New hashes the forms of a secret under a new key.
func New(forms ...[]byte) Hash {
	h := Hash{Key: make([]byte, sha256.Size)}
	_, _ = rand.Read(h.Key) // it never fails
	base := h.base()
	for _, form := range forms {
		var rolling uint64
		for _, b := range form {
			rolling = (rolling + uint64(b)) * base
		}
		h.Forms = append(h.Forms, Form{len(form), hint(rolling), h.mac(form)})
	}
	return h
}

// Valid reports whether h could have come from New.
func (h Hash) Valid() bool {
	return len(h.Key) == sha256.Size && len(h.Forms) > 0 && !slices.ContainsFunc(h.Forms, func(f Form) bool {
		return f.Length < 1 || f.Length > MaxLength || len(f.MAC) != sha256.Size
	})
}

// Is reports whether text is one of the forms.
func (h Hash) Is(text []byte) bool {
	mac := h.mac(text)
	return slices.ContainsFunc(h.Forms, func(f Form) bool { return hmac.Equal(f.MAC, mac) })
}

func (h Hash) mac(text []byte) []byte {
	m := hmac.New(sha256.New, h.Key)
	m.Write(text)
	return m.Sum(nil)
}

func (h Hash) base() uint64 { return binary.LittleEndian.Uint64(h.Key) | 1 }

func hint(rolling uint64) uint16 { return uint16(rolling >> 48) }

// find returns where the forms stand in text, byte for byte. Forms of one
// length, such as the lines of a key, share a pass.
func (h Hash) find(text []byte) (found []Span) {
	for i, form := range h.Forms {
		if form.Length > len(text) || slices.ContainsFunc(h.Forms[:i], func(f Form) bool { return f.Length == form.Length }) {
			continue
		}
		var hints [1 << 16 / 64]uint64
		for _, f := range h.Forms[i:] {
			if f.Length == form.Length {
				hints[f.Hint/64] |= 1 << (f.Hint % 64)
			}
		}
		found = h.roll(text, form.Length, &hints, found)
	}
	return found
}

func (h Hash) roll(text []byte, length int, hints *[1 << 16 / 64]uint64, found []Span) []Span {
	base := h.base()
	rolling, leaving := uint64(0), base
	for _, b := range text[:length-1] {
		rolling, leaving = (rolling+uint64(b))*base, leaving*base
	}
	for start, b := range text[length-1:] {
		rolling = (rolling + uint64(b)) * base
		if top := hint(rolling); hints[top/64]&(1<<(top%64)) != 0 && h.Is(text[start:start+length]) {
			found = append(found, Span{start, start + length})
		}
		rolling -= uint64(text[start]) * leaving
	}
	return found
}
