package terms

import (
	"unicode"
	"unicode/utf8"
)

// script is a kind of writing, as far as cutting it differs.
type script uint8

const (
	none script = iota
	ascii
	alphabet // any other that puts spaces between words
	han
	hiragana
	katakana
	hangul
	thai // with Lao, Khmer and Burmese
	mark // it belongs to the character before it
)

// word is a run of one script in a text. In an alphabet it goes on through
// underscores, and through a dot or a hyphen between two letters or digits.
type word struct {
	start, end int
	script     script
}

// length counts two characters of an unspaced script as a word.
func (w word) length() int {
	if w.script <= alphabet {
		return 1
	}
	return max(1, (w.end-w.start)/6)
}

// nextWord returns the first word at or after i, or the zero word.
func nextWord(text string, i int) word {
	var w word
	for size := 0; w.script == none || w.script == mark; i += size {
		if i == len(text) {
			return word{}
		}
		w.start = i
		w.script, size = scriptAt(text, i)
	}
	for w.script == ascii && i < len(text) && isLower(text[i]) { // most of any text
		i++
	}
	for w.end = i; i < len(text); {
		s, size := scriptAt(text, i)
		switch {
		case s == w.script, s == mark && w.script != ascii:
		case w.script > alphabet:
			return w
		case s == ascii:
		case s == alphabet, s == mark:
			w.script = alphabet
		case text[i] == '_', i == w.end && (text[i] == '.' || text[i] == '-'):
			i++
			continue
		default:
			return w
		}
		i += size
		w.end = i
	}
	return w
}

func scriptAt(text string, i int) (s script, size int) {
	if c := text[i]; c < utf8.RuneSelf {
		if isLower(c|0x20) || isDigit(c) {
			return ascii, 1
		}
		return none, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return scriptOf(r), size
}

func scriptOf(r rune) script {
	switch {
	case unicode.Is(unicode.Variation_Selector, r):
		return none
	case unicode.IsMark(r), r == 'ﾞ', r == 'ﾟ':
		return mark
	case !unicode.IsLetter(r) && !unicode.IsDigit(r):
		return none
	case r < 0xe00:
		return alphabet
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r), r == 'ー', r == 'ｰ':
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return thai
	}
	return alphabet
}

func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }
