package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flat returns a text's letters and digits in lower case, so that quoting,
// spacing and punctuation make no difference to a comparison.
func Flat(text string) string {
	var room [maxSentence]byte
	flat := room[:0]
	for _, r := range text {
		switch {
		case uint32(r|0x20-'a') < 26:
			flat = append(flat, byte(r|0x20))
		case r != ' ' && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			flat = utf8.AppendRune(flat, unicode.ToLower(r))
		}
	}
	return string(flat)
}

// Topics is the set of a text's telling words: the hashes of their stems, sorted.
type Topics []uint32

// TopicsOf finds the topics of a text. A script without spaces gives each pair
// of characters.
func TopicsOf(text string) Topics {
	const stem = 6
	var room [128]uint32
	t, common := Topics(room[:0]), setOf(functionWords)
	for text = strings.ToLower(text); text != ""; {
		var word string
		switch word, text = nextWord(text); {
		case !isASCII(word) && strings.ContainsFunc(word, isWide):
			runes := []rune(word)
			for i := range len(runes) - 1 {
				if !unicode.Is(unicode.Hiragana, runes[i]) { // mostly grammar
					t = append(t, Hash(string(runes[i:i+2])))
				}
			}
		case len(word) > 2 && (len(word) > stem+1 || !common.has(word)):
			t = append(t, Hash(stemOf(word, stem)))
		}
	}
	slices.Sort(t)
	return append(Topics(nil), slices.Compact(t)...)
}

// nextWord cuts the leading letters and digits, and one character more, from a
// text in lower case.
func nextWord(text string) (word, rest string) {
	for i := 0; i < len(text); {
		if c := text[i]; c-'a' < 26 || c-'0' < 10 {
			i++
			continue
		} else if c < utf8.RuneSelf {
			return text[:i], text[i+1:]
		}
		r, width := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return text[:i], text[i+width:]
		}
		i += width
	}
	return text, ""
}

// Hash returns a short stand-in for a text: its FNV-1a.
func Hash(text string) uint32 {
	h := uint32(2166136261)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	return h
}

func stemOf(word string, length int) string {
	suffix := 0
	switch n := len(word); {
	case n > 5 && strings.HasSuffix(word, "ing"):
		suffix = 3
	case n > 4 && word[n-2] == 'e' && (word[n-1] == 'd' || word[n-1] == 's'):
		suffix = 2
	case n > 3 && (word[n-1] == 's' || word[n-1] == 'e'):
		suffix = 1
	}
	if word = word[:len(word)-suffix]; len(word) <= length {
		return word
	}
	for i := range word {
		if length--; length < 0 {
			return word[:i]
		}
	}
	return word
}

// Shared counts the topics that t and other both have.
func (t Topics) Shared(other Topics) int { return t.count(other, 0) }

// Shares reports whether Shared is at least n, and is sooner done if it is not.
func (t Topics) Shares(other Topics, n int) bool { return t.count(other, n) >= n }

// count counts the shared topics, and gives up once they cannot come to needed.
func (t Topics) count(other Topics, needed int) (n int) {
	for min(len(t), len(other)) >= max(needed-n, 1) {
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
