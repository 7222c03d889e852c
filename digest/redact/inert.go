package redact

import (
	"strings"
	"unicode"
)

// Inert makes a quoted text unable to pose as the structure around it. It ends
// up on one line, so that it starts no heading, and a backslash follows the "<"
// of each closing tag and of each tag named like the client's own.
func Inert(s string) string {
	if s = Plain(s); !isOneLine(s) {
		s = strings.Join(strings.Fields(s), " ")
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(s, "<")
		if !found {
			return b.String() + s
		}
		b.WriteString(before + "<")
		if posesAsTag(rest) {
			b.WriteByte('\\')
		}
		s = rest
	}
}

// isOneLine reports whether single spaces between words are all the white space in s.
func isOneLine(s string) bool {
	last := ' '
	for _, r := range s {
		if r == ' ' && last == ' ' || (r < ' ' || r > '~') && unicode.IsSpace(r) {
			return false
		}
		last = r
	}
	return last != ' '
}

// posesAsTag looks at what follows a "<". It spares generics and redirections.
func posesAsTag(rest string) bool {
	const longest = 48
	name, closing := strings.CutPrefix(strings.TrimPrefix(rest[:min(len(rest), longest)], " "), "/")
	end := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-_:", r) })
	if end <= 0 || name[end] != '>' && name[end] != ' ' {
		return false
	}
	name = strings.ToLower(name[:end])
	return closing || rest[0] != ' ' && (strings.ContainsAny(name, "-_") || name == "system" || name == "summary")
}
