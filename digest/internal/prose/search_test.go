package prose

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Each fast path must give what the plain way does.
func TestFastPathsChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[abé ,\n\x{a0}]{0,60}`).Draw(t, "text")
		if got, want := OneLine(text), strings.Join(strings.Fields(text), " "); got != want {
			t.Errorf("OneLine gives %q, want %q", got, want)
		}
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		for _, part := range []string{text[start:], text[:start], text[start:] + "a"} {
			if NewHaystack(text).Contains(part) != strings.Contains(text, part) {
				t.Errorf("Contains is wrong about %q", part)
			}
		}
		w, phrases := wordsOf(text), rapid.SliceOfN(rapid.StringMatching(`[abé]{1,2}( [ab])?`), 1, 5).Draw(t, "phrases")
		list := strings.Join(phrases, "|")
		if want := slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(w.text, " "+p+" ") }); w.has(list) != want {
			t.Errorf("%q has %q: want %v", w, list, want)
		}
		for _, word := range w.list() {
			if isIn(word, list) != slices.Contains(phrases, word) {
				t.Errorf("isIn is wrong about %q in %q", word, list)
			}
		}
	})
}
