// Package split finds the members of a JSON value without decoding them.
//
// It is the prefilter ahead of gjson. Most of a transcript is long strings that
// nobody needs, and jumping from quote to quote passes them several times
// faster than reading each byte. It also notices half a line, which gjson
// would return fields from.
package split

import "strings"

// Members calls visit with each key and raw value of the object s, and reports
// whether s was one whole object. Nesting costs no stack, so it has no limit.
func Members(s string, visit func(key, raw string)) bool {
	return items(s, '{', '}', func(i int) int {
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
		start := skipSpace(s, colon+1)
		end := valueEnd(s, start)
		if end >= 0 {
			visit(s[i+1:keyEnd-1], s[start:end])
		}
		return end
	})
}

// Elements calls visit with each raw element of the array s, and reports
// whether s was one whole array.
func Elements(s string, visit func(raw string)) bool {
	return items(s, '[', ']', func(i int) int {
		end := valueEnd(s, i)
		if end >= 0 {
			visit(s[i:end])
		}
		return end
	})
}

// items walks a bracketed list. item returns where the item at i ends, or -1.
func items(s string, opening, closing byte, item func(i int) int) bool {
	i := skipSpace(s, 0)
	if i == len(s) || s[i] != opening {
		return false
	}
	i = skipSpace(s, i+1)
	for more := i < len(s) && s[i] != closing; more; {
		if i = item(i); i < 0 {
			return false
		}
		i = skipSpace(s, i)
		if more = i < len(s) && s[i] == ','; more {
			if i = skipSpace(s, i+1); i == len(s) {
				return false
			}
		}
	}
	return i < len(s) && s[i] == closing && skipSpace(s, i+1) == len(s)
}

func skipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' {
		i++
	}
	return i
}

func valueEnd(s string, i int) int {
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
	for i++; ; i++ {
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
