package recall

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cut takes at most size bytes from the start of a text, ending with a
// paragraph, a line, a sentence, a word or at least a character.
func cut(text string, size int) (head, rest string) {
	if len(text) <= size {
		return text, ""
	}
	for _, gap := range [...]string{"\n\n", "\n", ". ", "。", " ", ","} {
		if i := strings.LastIndex(text[size/2:size], gap); i >= 0 {
			end := size/2 + i + len(gap)
			return text[:end], text[end:]
		}
	}
	for size > 1 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size], text[size:]
}

// clip is the start of a text, with "…" if there is more.
func clip(text string, size int) string {
	head, rest := cut(text, size)
	if rest == "" {
		return head
	}
	return strings.TrimRightFunc(head, unicode.IsSpace) + "…"
}

// ending is the last words of a text, within overlapSize.
func ending(text string) string {
	if len(text) <= overlapSize {
		return text
	}
	text = text[len(text)-overlapSize:]
	return strings.ToValidUTF8(text[strings.IndexAny(text[:overlapSize/4], " \n")+1:], "")
}
