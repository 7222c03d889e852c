package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// functionWords are too common in English to tell one text from another.
const functionWords = " the and but for with from are was were been its this that these those ill ive our you your youre they them their there here " +
	"does did dont not have has had can could should would will must then than also too just now all any each every some what why how when where " +
	"which who lets let please about into out only before after always never again more one like want need think use yes well way exactly user "

// Topics is the set of a text's telling words, as sorted stems.
type Topics []string

// TopicsOf finds the topics of a text. A script without spaces gives each pair
// of characters.
func TopicsOf(text string) (t Topics) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isPunctuation) {
		if strings.ContainsFunc(word, isWide) {
			runes := []rune(word)
			for i := range len(runes) - 1 {
				if !unicode.Is(unicode.Hiragana, runes[i]) { // mostly grammar
					t = append(t, string(runes[i:i+2]))
				}
			}
		} else if len(word) > 2 && !strings.Contains(functionWords, " "+word+" ") {
			stem := snowballstem.NewEnv(word)
			english.Stem(stem)
			t = append(t, stem.Current())
		}
	}
	slices.Sort(t)
	return slices.Compact(t)
}

// isWide reports whether r belongs to a script that puts no spaces between words.
func isWide(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Shared counts the topics that t and other both have.
func (t Topics) Shared(other Topics) (n int) {
	for _, topic := range t {
		if _, found := slices.BinarySearch(other, topic); found {
			n++
		}
	}
	return n
}

// Share returns the part of t that other has too, and 1 if t is empty.
func (t Topics) Share(other Topics) float64 {
	if len(t) == 0 {
		return 1
	}
	return float64(t.Shared(other)) / float64(len(t))
}
