package redact

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// Plain returns s as valid UTF-8 without terminal escape sequences, control
// characters other than newline and tab, or characters that reorder or hide
// text. A lone carriage return becomes a newline, so that the states of a
// progress line stay apart. Plain returns s itself when s is clean.
func Plain(s string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if i+8 <= len(s) && isPrintable(s[i:i+8]) {
			i += 8
			continue
		}
		c := s[i]
		if c-' ' < 0x7f-' ' || c == '\n' || c == '\t' {
			i++
			continue
		}
		r, n := utf8.DecodeRuneInString(s[i:])
		with := ""
		switch {
		case r == 0x1b:
			n = escapeLen(s[i:])
		case r == 0x9b:
			n = csiEnd(s, i+n) - i
		case r == '\r' && i+1 < len(s) && s[i+1] != '\n' && s[i+1] != '\r', r == 0x2028, r == 0x2029:
			with = "\n"
		case r == utf8.RuneError && n == 1:
			with = "\uFFFD"
		case !unseen(r):
			i += n
			continue
		}
		if copied == 0 {
			out.Grow(len(s))
		}
		out.WriteString(s[copied:i])
		out.WriteString(with)
		i += n
		copied = i
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// isPrintable reports whether 8 bytes are all printable ASCII.
func isPrintable(s string) bool {
	const ones = 0x0101010101010101
	x := binary.LittleEndian.Uint64([]byte(s)) // which copies nothing
	return (x|(x+ones)|(x-ones*' '))&(ones<<7) == 0
}

// unseen reports whether r is a control, a bidi override or an invisible
// character. The joiners stay, as Persian and emoji need them.
func unseen(r rune) bool {
	return r < 0xa0 || r == 0x200b || r == 0xfeff || 0x202a <= r && r <= 0x202e ||
		0x2066 <= r && r <= 0x2069 || 0xe0000 <= r && r <= 0xe007f
}

// escapeLen is the length of the escape sequence that s starts with.
func escapeLen(s string) int {
	switch at(s, 1) {
	case '[':
		return csiEnd(s, 2)
	case ']', 'P', 'X', '^', '_':
		// An unterminated string takes no more than its line. A terminator
		// that starts with ESC is removed as a sequence of its own.
		if n := strings.IndexAny(s[2:], "\a\x1b\n"); n >= 0 {
			return 2 + n
		}
		return len(s)
	}
	i := 1
	for at(s, i) >= 0x20 && at(s, i) <= 0x2f {
		i++
	}
	if at(s, i) >= 0x30 && at(s, i) <= 0x7e {
		i++
	}
	return i
}

// csiEnd is the end of the control sequence whose parameters start at i.
func csiEnd(s string, i int) int {
	for at(s, i) >= 0x20 && at(s, i) <= 0x3f {
		i++
	}
	if at(s, i) >= 0x40 && at(s, i) <= 0x7e {
		i++
	}
	return i
}
