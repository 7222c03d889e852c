package transcript

import "strings"

// The clients mark their texts with tags that only look like XML: nothing in
// them is escaped, so no XML parser reads them.

// leadingTag returns the name of the tag that text starts with.
func leadingTag(text string) string {
	if !strings.HasPrefix(text, "<") {
		return ""
	}
	end := strings.IndexFunc(text[1:], func(r rune) bool { return (r < 'a' || r > 'z') && r != '-' && r != '_' })
	if end <= 0 || !hasAnyPrefix(text[1+end:], ">", " ", "\n") {
		return ""
	}
	return text[1 : 1+end]
}

// attribute returns a value from the tag that text starts with.
func attribute(text, name string) string {
	tag, _, _ := strings.Cut(text, ">")
	_, rest, _ := strings.Cut(tag, " "+name+`="`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}

// element returns the content of the first element of that name.
func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(content)
}

// withoutElement removes every whole element of that name.
func withoutElement(text, name string) string {
	return without(text, "<"+name, "</"+name+">")
}

// without removes every span from opening to closing.
func without(text, opening, closing string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opening)
		_, after, closed := strings.Cut(rest, closing)
		if !closed {
			break
		}
		kept.WriteString(before)
		text = after
	}
	if kept.Len() == 0 {
		return text
	}
	return kept.String() + text
}
