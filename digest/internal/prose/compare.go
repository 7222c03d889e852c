package prose

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
)

// Flat returns a text's letters and digits in lower case, so that quoting,
// spacing and punctuation make no difference to a comparison.
func Flat(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Topics is the set of a text's telling words: the hashes of their stems, sorted.
type Topics []uint32

// TopicsOf finds the topics of a text. A script without spaces gives each pair
// of characters.
func TopicsOf(text string) Topics {
	const stem = 6
	t := make(Topics, 0, len(text)/8)
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch {
		case strings.ContainsFunc(word, isWide):
			runes := []rune(word)
			for i := range len(runes) - 1 {
				if !unicode.Is(unicode.Hiragana, runes[i]) { // mostly grammar
					t = append(t, Hash(string(runes[i:i+2])))
				}
			}
		case len(word) > 2 && (len(word) > stem+1 || !isIn(word, functionWords)):
			t = append(t, Hash(stemOf(word, stem)))
		}
	}
	if len(t) == 0 {
		return nil // as it is after saving and loading
	}
	slices.Sort(t)
	return slices.Compact(t)
}

// Hash returns a short stand-in for a text.
func Hash(text string) uint32 {
	h := fnv.New32a()
	_, _ = h.Write([]byte(text)) // it cannot fail
	return h.Sum32()
}

func stemOf(word string, length int) string {
	for _, suffix := range [...]string{"ing", "ed", "es", "s", "e"} {
		if short, ok := strings.CutSuffix(word, suffix); ok && len(short) > 2 {
			word = short
			break
		}
	}
	for i := range word {
		if length--; length < 0 {
			return word[:i]
		}
	}
	return word
}

// Shared counts the topics that t and other both have.
func (t Topics) Shared(other Topics) (n int) {
	for len(t) > 0 && len(other) > 0 {
		switch {
		case t[0] < other[0]:
			t = t[1:]
		case t[0] > other[0]:
			other = other[1:]
		default:
			t, other, n = t[1:], other[1:], n+1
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
