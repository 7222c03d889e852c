package redact

import (
	"strings"
	"unicode"
)

// Inert makes a quoted text unable to pose as the structure around it. It ends
// up on one line, so that it starts no heading, and its tags are defused.
func Inert(s string) string {
	if s = Plain(s); !isOneLine(s) {
		s = strings.Join(strings.Fields(s), " ")
	}
	return Defuse(s)
}

// Defuse puts a backslash after the "<" of each closing tag and of each tag
// named like a host's own, and keeps all else, lines included. Call it after
// [Clean], since an escape sequence can hide a tag.
func Defuse(s string) string {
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

// posesAsTag looks at what follows a "<". It spares generics, comparisons and
// redirections. The hosts' tags have a dash, an underscore or a colon in their
// name, as system-reminder and hook_context do, or are one of a few words.
func posesAsTag(rest string) bool {
	const longest = 96
	rest = rest[:min(len(rest), longest)]
	name, closing := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "/")
	name = strings.TrimLeft(name, " \t")
	spaced := !closing && len(name) < len(rest)
	end := strings.IndexFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:", r)
	})
	if end <= 0 || !isLetter(name[0]) {
		return false
	}
	if after := name[end:]; after[0] != '>' && !strings.HasPrefix(after, "/>") && (spaced || after[0] > ' ') {
		return false
	}
	switch name = strings.ToLower(name[:end]); name {
	case "system", "summary", "analysis", "channel", "instructions", "skill":
		return true
	}
	return closing || strings.ContainsAny(name, "-_:") && !strings.Contains(name, "::")
}
