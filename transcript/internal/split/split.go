// Package split finds the members of a JSON value without decoding them.
//
// It is the prefilter ahead of gjson. Most of a transcript is long strings that
// nobody needs, and jumping from quote to quote passes them several times
// faster than reading each byte. It also notices half a line, which gjson
// would return fields from.
package split

import (
	"math/bits"
	"strings"
)

// Members calls visit with each key and raw value of the object s, and reports
// whether s was one whole object. Nesting costs no stack, so it has no limit.
func Members(s string, visit func(key, raw string)) bool {
	return Whole(s, Object(s, 0, func(key string, start int) int {
		end := End(s, start)
		if end >= 0 {
			visit(key, s[start:end])
		}
		return end
	}))
}

// Elements calls visit with each raw element of the array s, and reports
// whether s was one whole array.
func Elements(s string, visit func(raw string)) bool {
	return Whole(s, Array(s, 0, func(start int) int {
		end := End(s, start)
		if end >= 0 {
			visit(s[start:end])
		}
		return end
	}))
}

// Whole reports whether a value that ended at end was all of s.
func Whole(s string, end int) bool { return end >= 0 && skipSpace(s, end) == len(s) }

// Object walks the object at s[i], and returns its end or -1. value is given
// each key and where its value starts, and returns where that ends: by End, or
// by walking it in turn, so that nested bytes are passed only once.
func Object(s string, i int, value func(key string, start int) int) int {
	return items(s, i, '{', '}', func(i int) int {
		if s[i] != '"' {
			return -1
		}
		keyEnd := stringEnd(s, i)
		if keyEnd < 0 {
			return -1
		}
		colon := skipSpace(s, keyEnd)
		if colon == len(s) || s[colon] != ':' {
			return -1
		}
		return value(s[i+1:keyEnd-1], skipSpace(s, colon+1))
	})
}

// Array is Object for an array.
func Array(s string, i int, value func(start int) int) int { return items(s, i, '[', ']', value) }

// items walks a bracketed list. item returns where the item at i ends, or -1.
func items(s string, i int, opening, closing byte, item func(i int) int) int {
	i = skipSpace(s, i)
	if i == len(s) || s[i] != opening {
		return -1
	}
	i = skipSpace(s, i+1)
	for more := i < len(s) && s[i] != closing; more; {
		if i = item(i); i < 0 {
			return -1
		}
		i = skipSpace(s, i)
		if more = i < len(s) && s[i] == ','; more {
			if i = skipSpace(s, i+1); i == len(s) {
				return -1
			}
		}
	}
	if i == len(s) || s[i] != closing {
		return -1
	}
	return i + 1
}

func skipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' {
		i++
	}
	return i
}

// End returns the end of the value at s[i], or -1 if it has none.
func End(s string, i int) int {
	if i == len(s) {
		return -1
	}
	switch s[i] {
	case '"':
		return stringEnd(s, i)
	case '{', '[':
		return nestedEnd(s, i)
	}
	start := i
	for i < len(s) && s[i] > ' ' && s[i] != ',' && s[i] != '}' && s[i] != ']' && s[i] != '"' {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

func nestedEnd(s string, i int) int {
	for depth := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			if i = stringEnd(s, i) - 1; i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func stringEnd(s string, i int) int {
	// Most strings are keys, which end before IndexByte would have got going.
	const ones = 0x0101010101010101
	short := i + 8
	for i++; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		x := ones*'"' ^ (uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56)
		if quotes := (x - ones) &^ x & (ones << 7); quotes != 0 {
			if i += bits.TrailingZeros64(quotes) / 8; s[i-1] != '\\' {
				return i + 1
			}
			break
		}
		if i >= short {
			break
		}
	}
	for ; ; i++ {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return -1
		}
		if i += n; !escaped(s, i) {
			return i + 1
		}
	}
}

// escaped reports whether an odd number of backslashes stands before s[i].
func escaped(s string, i int) bool {
	n := 0
	for n < i && s[i-n-1] == '\\' {
		n++
	}
	return n%2 == 1
}
