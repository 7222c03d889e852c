package ledger

import (
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/redact"
)

func masked(text string) string { return redact.Clean(text) }

// Line masks a text, puts it on one line and then cuts it to limit bytes.
func Line(text string, limit int) string {
	// Of a long text it masks whole lines to well beyond the cut, if that leaves
	// enough. A secret is known by its own line and those above it, unless it is a key's block.
	if n := len(leading(text, 2*limit)); n < len(text) && !strings.Contains(text[:n], "-----BEGIN") {
		if end := strings.IndexByte(text[n:], '\n'); end >= 0 {
			if start := masked(text[:n+end]); len(leading(start, limit+limit/2)) < len(start) {
				return Cut(prose.OneLine(leading(start, limit)), limit)
			}
		}
	}
	return Cut(prose.OneLine(leading(masked(text), limit)), limit)
}

// leading returns a start of text that is over limit bytes however its white
// space is folded, or else all of it.
func leading(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for i := range len(text) {
		if c := text[i]; c > ' ' && c < utf8.RuneSelf {
			if limit--; limit < 0 {
				return text[:i+1]
			}
		}
	}
	return text
}

// Cut shortens a masked text to about limit bytes, and marks the cut.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	text = text[:limit]
	if space := strings.LastIndexByte(text, ' '); space > limit*3/4 {
		text = text[:space]
	}
	if mask := strings.LastIndex(text, "[redacted"); mask >= 0 && !strings.Contains(text[mask:], "]") {
		text = text[:mask]
	}
	return text + "…"
}

// firstLine returns the first line that says something, without Markdown's marks.
func firstLine(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, "#*-` \t\r\n"); line != "" {
			return line
		}
	}
	return ""
}

// firstLink returns the first web address in a text.
func firstLink(text string) string {
	start := strings.Index(text, "https://")
	if start < 0 {
		return ""
	}
	link := text[start:]
	if end := strings.IndexAny(link, " \t\r\n\"'<>)\\,"); end >= 0 {
		link = link[:end]
	}
	return Line(strings.TrimRight(link, "."), 200)
}
