package handoff

import (
	"strings"
	"unicode/utf16"
)

// units returns a text's length in UTF-16 units, which is how hosts count characters.
func units(text string) int { return len(utf16.Encode([]rune(text))) }

// start returns at most size units from the start of a text, with "…" if it was cut.
func start(text string, size int) string {
	if units(text) <= size {
		return text
	}
	runes := []rune(text)
	head := string(runes[:fitting(runes, size-1, 0, 1)])
	if i := strings.LastIndexAny(head, " \n"); i > len(head)*3/4 {
		head = head[:i]
	}
	return head + "…"
}

// ends returns at most size units of a text, with "…" for its middle. Summaries
// and replies end with what is to be done next.
func ends(text string, size int) (_ string, cut bool) {
	if units(text) <= size {
		return text, false
	}
	head := start(text, size/2)
	runes := []rune(text)
	tail := string(runes[len(runes)-fitting(runes, size-units(head)-4, len(runes)-1, -1):])
	if i := strings.IndexAny(tail, " \n"); i < len(tail)/4 {
		tail = tail[i+1:]
	}
	return strings.TrimSuffix(head, "…") + " […] " + tail, true
}

// fitting counts the runes that fit in size units, going from one place in steps.
func fitting(runes []rune, size, from, step int) (n int) {
	for ; n < len(runes); n++ {
		if size -= utf16.RuneLen(runes[from+n*step]); size < 0 {
			break
		}
	}
	return n
}
