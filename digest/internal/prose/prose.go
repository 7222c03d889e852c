// Package prose divides a message into sentences, and compares texts by the
// words that they share. It does not say what a sentence means.
package prose

import (
	"strings"
	"unicode"
)

// OneLine puts single spaces between a text's words, and none around them.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Flat returns a text's letters and digits in lower case, so that quoting,
// spacing and punctuation make no difference to a comparison.
func Flat(text string) string {
	return strings.Map(func(r rune) rune {
		if isPunctuation(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func isPunctuation(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

// Words is a text made ready for Has: in lower case, without apostrophes, with
// each word between spaces, and with "," as a word at each edge of a clause.
type Words string

// WordsOf reads a text.
func WordsOf(text string) Words {
	words := []string{"", ","}
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		word := strings.TrimFunc(field, isPunctuation)
		if word != "" {
			words = append(words, strings.ReplaceAll(strings.ReplaceAll(word, "'", ""), "’", ""))
		}
		if (word == "" || strings.ContainsAny(field[len(field)-1:], ",;:.!)")) && words[len(words)-1] != "," {
			words = append(words, ",")
		}
	}
	return Words(strings.Join(words, " ") + " ")
}

// Has reports whether one of the phrases, which "|" divides, occurs as whole words.
func (w Words) Has(phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(string(w), phrase) && strings.Contains(string(w), " "+phrase+" ") {
			return true
		}
	}
	return false
}

// Mentions is Has for a text that is asked once.
func Mentions(text, phrases string) bool { return WordsOf(text).Has(phrases) }
