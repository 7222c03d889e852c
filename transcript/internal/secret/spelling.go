package secret

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// depth is how often escapes are decoded: a record, a tool's JSON in it, and
	// JSON in a string of that.
	depth = 3
	// widest is how many bytes can spell one: \u0041, with each of those six
	// escaped in the same way.
	widest = 36
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// Reach returns how far a spelling of h can extend.
func (h Hash) Reach() (n int) {
	for _, f := range h.Forms {
		n = max(n, f.Length)
	}
	return (n + 2) * widest
}

// Find returns the spellings of h in data, in order and without overlaps. None
// begins or ends inside an escape, so that overwriting it leaves valid JSON.
func (h Hash) Find(data []byte) []Span {
	found := h.find(data)
	var layers []escapes
	for text := data; len(layers) < depth; {
		var layer escapes
		if text, layer = decode(text); len(layer) == 0 {
			break
		}
		layers = append(layers, layer)
		for _, window := range layer.near(h.Reach()/widest, len(text)) {
			for _, span := range h.find(text[window.Start:window.End]) {
				span = Span{window.Start + span.Start, window.Start + span.End}
				for _, layer := range slices.Backward(layers) {
					span = layer.source(span)
				}
				found = append(found, span)
			}
		}
	}
	slices.SortFunc(found, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var joined []Span
	for _, span := range found {
		if len(layers) > 0 {
			span = layers[0].widen(span)
		}
		joined = join(joined, span)
	}
	return joined
}

// join adds a span that starts no earlier than the others.
func join(spans []Span, span Span) []Span {
	if n := len(spans) - 1; n >= 0 && span.Start < spans[n].End {
		spans[n].End = max(spans[n].End, span.End)
		return spans
	}
	return append(spans, span)
}

// Overwrite fills a spelling with asterisks. What could be a JSON number gets
// ones instead, and line breaks and what could be JSON's punctuation stay.
func Overwrite(spelling []byte) {
	if len(bytes.Trim(spelling, "0123456789.-")) == 0 {
		for i, b := range spelling {
			if b >= '0' {
				spelling[i] = '1'
			}
		}
		return
	}
	keep := "\r\n"
	if leavesString(spelling) {
		keep += `"{}[]:,`
	}
	for i := 0; i < len(spelling); i++ {
		b := spelling[i]
		if strings.IndexByte(keep, b) < 0 {
			spelling[i] = '*'
		}
		if b == '\\' && i+1 < len(spelling) && spelling[i+1] >= ' ' {
			i++
			spelling[i] = '*'
		}
	}
}

func leavesString(spelling []byte) bool {
	for i := 0; i < len(spelling); i++ {
		switch spelling[i] {
		case '\\':
			i++
		case '"':
			return true
		}
	}
	return false
}

// escape is one escape: where it was, and where its character is once decoded.
type escape struct{ from, to Span }

type escapes []escape

// decode replaces JSON's escapes. Any other backslash stays, as text need not be JSON.
func decode(text []byte) (decoded []byte, found escapes) {
	for at, copied := 0, 0; ; {
		i := bytes.IndexByte(text[at:], '\\')
		if i < 0 {
			if len(found) == 0 {
				return text, nil
			}
			return append(decoded, text[copied:]...), found
		}
		at += i
		r, size := unescape(text[at:])
		if size == 0 {
			at++
			continue
		}
		if decoded == nil {
			decoded = make([]byte, 0, len(text))
		}
		decoded = append(decoded, text[copied:at]...)
		start := len(decoded)
		decoded = utf8.AppendRune(decoded, r)
		found = append(found, escape{Span{at, at + size}, Span{start, len(decoded)}})
		at += size
		copied = at
	}
}

// unescape returns the character of the escape that text starts with, and its
// length, which is zero if there is none.
func unescape(text []byte) (r rune, size int) {
	const short, meant = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(short, text[1]); i >= 0 {
		return rune(meant[i]), 2
	}
	r, ok := codeUnit(text)
	if !ok {
		return 0, 0
	}
	if low, ok := codeUnit(text[6:]); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), 12
	}
	return r, 6
}

func codeUnit(text []byte) (rune, bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], text[2:6])
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}

// near returns the stretches of the decoded text within reach of an escape. The
// rest was searched before it was decoded.
func (all escapes) near(reach, size int) (windows []Span) {
	for _, e := range all {
		windows = join(windows, Span{max(e.to.Start-reach, 0), min(e.to.End+reach, size)})
	}
	return windows
}

// source maps a span of the decoded text to the text that it was decoded from.
func (all escapes) source(span Span) Span {
	byteAt := func(at int) Span {
		i := sort.Search(len(all), func(i int) bool { return all[i].to.Start > at }) - 1
		if i >= 0 && at < all[i].to.End {
			return all[i].from
		}
		if i >= 0 {
			at += all[i].from.End - all[i].to.End
		}
		return Span{at, at + 1}
	}
	return Span{byteAt(span.Start).Start, byteAt(span.End - 1).End}
}

// widen extends a span of the undecoded text over the escapes that it cuts.
func (all escapes) widen(span Span) Span {
	for _, edge := range [...]int{span.Start, span.End} {
		i := sort.Search(len(all), func(i int) bool { return all[i].from.End > edge })
		if i < len(all) && all[i].from.Start < edge {
			span = Span{min(span.Start, all[i].from.Start), max(span.End, all[i].from.End)}
		}
	}
	return span
}
