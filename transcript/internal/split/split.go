// Package split finds the members of a JSON value without decoding them.
//
// It is the prefilter ahead of gjson. Most of a transcript is long strings that
// nobody needs, and jumping from quote to quote passes them several times
// faster than reading each byte. It also notices half a line, which gjson
// would return fields from.
package split

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Members calls visit with each key and raw value of the object s, and reports
// whether s was one whole object. Nesting costs no stack, so it has no limit.
func Members(s string, visit func(key, raw string)) bool { return each(Object(s, 0), visit) }

// Elements calls visit with each raw element of the array s, and reports
// whether s was one whole array.
func Elements(s string, visit func(raw string)) bool {
	return each(Array(s, 0), func(_, raw string) { visit(raw) })
}

// Member returns the raw value of the object's first member of that name, or "".
func Member(s, key string) string {
	for w := Object(s, 0); w.Next(); {
		if raw := w.Value(); w.Key == key {
			return raw
		}
	}
	return ""
}

func each(w Walk, visit func(key, raw string)) bool {
	for w.Next() {
		if raw := w.Value(); raw != "" {
			visit(w.Key, raw)
		}
	}
	return w.Whole()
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
	if i++; i+16 <= len(s) {
		n := quoteIn(s[i : i+8])
		if n == 8 {
			n += quoteIn(s[i+8 : i+16])
		}
		if i += n; n < 16 && s[i-1] != '\\' {
			return i + 1
		}
	}
	for ; ; i++ {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return -1
		}
		if i += n; s[i-1] != '\\' || s[i-2] == '\\' && !escaped(s, i) {
			return i + 1
		}
	}
}

// quoteIn returns the index of the first quote in 8 bytes, or 8.
func quoteIn(b string) int {
	const ones = 0x0101010101010101
	x := ones*'"' ^ binary.LittleEndian.Uint64([]byte(b)) // which copies nothing
	return bits.TrailingZeros64((x-ones)&^x&(ones<<7)) / 8
}

// escaped reports whether an odd number of backslashes stands before s[i].
func escaped(s string, i int) bool {
	n := 0
	for n < i && s[i-n-1] == '\\' {
		n++
	}
	return n%2 == 1
}
