package redact

import "strings"

// Small steps through a text. Offsets may lie beyond its ends.

// at is s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isWord(c byte) bool   { return wordBytes[c] == 'w' }

// wordBytes marks letters, digits, the dash and the underscore.
const wordBytes = "" +
	".............................................w..wwwwwwwwww......" +
	".wwwwwwwwwwwwwwwwwwwwwwwwww....w.wwwwwwwwwwwwwwwwwwwwwwwwww....." +
	"................................................................" +
	"................................................................"

func wordEnd(s string, i int) int {
	for i < len(s) && isWord(s[i]) {
		i++
	}
	return i
}

// runEnd is wordEnd with more bytes allowed.
func runEnd(s string, i int, more string) int {
	for i < len(s) && (isWord(s[i]) || strings.IndexByte(more, s[i]) >= 0) {
		i++
	}
	return i
}

func skipBlanks(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\t') {
		i++
	}
	return i
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// skipAny skips the bytes of set, but no more than a few lines' worth.
func skipAny(s string, i int, set string) int {
	for stop := min(len(s), i+256); i < stop && strings.IndexByte(set, s[i]) >= 0; {
		i++
	}
	return i
}

// ahead is s, cut off n bytes after i, so that a search from i stays short.
func ahead(s string, i, n int) string { return s[:min(len(s), i+n)] }

// breakLen is the length of the line break at i, real or quoted, or 0.
func breakLen(s string, i int) int {
	for _, mark := range [...]string{"\n", "\r\n", `\n`, `\r\n`} {
		if at(s, i) == mark[0] && strings.HasPrefix(s[i:], mark) {
			return len(mark)
		}
	}
	return 0
}

// endsLine reports whether only blanks lie between i and the end of its line.
func endsLine(s string, i int) bool {
	i = skipBlanks(s, i)
	return i >= len(s) || breakLen(s, i) > 0
}

// nextLine gives the start of the next line's text, if a line ends at i, or 0.
// It skips the margin of a diff or a numbered listing.
func nextLine(s string, i int) int {
	i = skipBlanks(s, i)
	if at(s, i) == '\\' && breakLen(s, i+1) > 0 {
		i++
	}
	n := breakLen(s, i)
	if n == 0 {
		return 0
	}
	i += n
	number := skipBlanks(s, i)
	switch end := skipAny(s, number, digits); {
	case end > number && strings.HasPrefix(s[end:], "→"):
		i = end + len("→")
	case end > number && at(s, end) == '\t':
		i = end
	case at(s, i) == '+' && at(s, i+1) == ' ':
		i++
	}
	return skipBlanks(s, i)
}

// wordBefore gives the word that ends before i, behind any of the bytes in gap.
func wordBefore(s string, i int, gap string) string {
	before := strings.TrimRight(s[max(0, i-64):i], gap)
	start := len(before)
	for start > 0 && isWord(before[start-1]) {
		start--
	}
	return before[start:]
}

const digits = "0123456789"
