package ledger

import (
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/redact"
)

// Line masks a text, puts it on one line and then cuts it to about limit bytes.
func Line(text string, limit int) string {
	if text = prose.OneLine(redact.Clean(text)); len(text) > limit {
		return start(text, limit) + "…"
	}
	return strings.Clone(text)
}

// Ends puts a masked text on one line, and keeps of a long one its two ends, in
// about limit bytes.
func Ends(text string, limit int) string {
	if len(text) > 8*limit { // the middle need not be looked at
		text = start(text, 4*limit) + " … " + end(text, 4*limit)
	}
	if text = prose.OneLine(text); len(text) > limit {
		return start(text, limit/2) + " … " + end(text, limit/2)
	}
	return strings.Clone(text)
}

// start returns up to n bytes of a longer text, and no part of a word or a mask
// if that can be helped.
func start(text string, n int) string {
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	text = text[:n]
	if space := strings.LastIndexByte(text, ' '); space > n*3/4 {
		text = text[:space]
	}
	if mask := strings.LastIndex(text, "[redacted"); mask >= 0 && !strings.Contains(text[mask:], "]") {
		text = text[:mask]
	}
	return text
}

// end is start for the other end.
func end(text string, n int) string {
	at := len(text) - n
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	if space := strings.IndexByte(text[at:], ' '); space >= 0 && space < n/4 {
		at += space + 1
	}
	if mask := strings.LastIndex(text[:at], "[redacted"); mask >= 0 && !strings.Contains(text[mask:at], "]") {
		at = mask
	}
	return text[at:]
}
