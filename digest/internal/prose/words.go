package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// words is a sentence made ready for matching: lower case, without
// apostrophes, each word between spaces, and " , " between clauses.
type words string

func wordsOf(text string) words {
	var b strings.Builder
	b.Grow(len(text) + 8)
	b.WriteString(" , ")
	for field := range strings.FieldsSeq(text) {
		if isPlainWord(field) {
			b.WriteString(field)
			b.WriteByte(' ')
			continue
		}
		word := strings.TrimFunc(field, isPunctuation)
		for _, r := range word {
			if r != '\'' && r != '’' {
				b.WriteRune(unicode.ToLower(r))
			}
		}
		if word != "" {
			b.WriteByte(' ')
		}
		if (word == "" || strings.ContainsAny(field[len(field)-1:], ",;:.!)")) && !strings.HasSuffix(b.String(), " , ") {
			b.WriteString(", ")
		}
	}
	return words(b.String())
}

func isPunctuation(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r))
}

// isPlainWord is the fast path for what most words are.
func isPlainWord(field string) bool {
	for i := range len(field) {
		if field[i] < 'a' || field[i] > 'z' {
			return false
		}
	}
	return true
}

// has reports whether one of the phrases, which "|" divides, occurs as whole words.
func (w words) has(phrases string) bool {
	return w.find(phrases, func(string) bool { return true })
}

// opens reports whether a clause starts with one of the phrases, as an
// imperative does, perhaps after a softener or a conjunction.
func (w words) opens(phrases string) bool {
	return w.find(phrases, func(before string) bool {
		before, whole := strings.CutSuffix(before, " ")
		return whole && isIn(before[strings.LastIndexByte(before, ' ')+1:], ",|and|but|so|please|pls|lets|also|just|then")
	})
}

// starts reports whether the sentence starts with one of the phrases.
func (w words) starts(phrases string) bool {
	rest, ok := strings.CutPrefix(string(w), " , ")
	return ok && rest != "" && setOf(phrases).leads(rest)
}

func (w words) find(phrases string, fits func(before string) bool) bool {
	s, set := string(w), setOf(phrases)
	for at := 1; at < len(s); at++ {
		if s[at-1] == ' ' && set.leads(s[at:]) && fits(s[:at]) {
			return true
		}
	}
	return false
}

// holds matches inside words, for scripts without spaces and for word stems.
func (w words) holds(parts string) bool {
	for _, part := range setOf(parts).phrases {
		if strings.Contains(string(w), part) {
			return true
		}
	}
	return false
}

func (w words) list() []string {
	list, start := make([]string, 0, strings.Count(string(w), " ")), 0
	for i := range len(w) + 1 {
		if i == len(w) || w[i] == ' ' || w[i] == ',' {
			if i > start {
				list = append(list, string(w[start:i]))
			}
			start = i + 1
		}
	}
	return list
}

// count is the length of list.
func (w words) count() (n int) {
	for i := range len(w) {
		if w[i] != ' ' && w[i] != ',' && (i == 0 || w[i-1] == ' ' || w[i-1] == ',') {
			n++
		}
	}
	return n
}

// without drops leading words that are in the list.
func (w words) without(leading string) words {
	rest := strings.TrimLeft(string(w), " ,")
	for {
		first, after, _ := strings.Cut(rest, " ")
		if first == "" || !isIn(first, leading) && (len(first) > 1 || first == "i") {
			return words(" , " + rest)
		}
		rest = strings.TrimLeft(after, " ,")
	}
}

// isForeign reports whether a text has too few of English's commonest words.
func isForeign(w words) bool {
	list, english, ascii := w.list(), 0, true
	slices.Sort(list)
	list = slices.DeleteFunc(slices.Compact(list), func(word string) bool {
		return strings.ContainsAny(word, "0123456789./=_") && len(word) == utf8.RuneCountInString(word)
	})
	for _, word := range list {
		if isIn(word, functionWords) && !isIn(word, "a|in|an|no|so|me|do|as|on|was|also|will|i|to|is|we") || isIn(word, workVerbs) {
			english++
		}
		ascii = ascii && utf8.RuneCountInString(word) == len(word)
	}
	return english*8 < len(list) && (len(list) >= 4 || !ascii) && !w.starts(programs)
}

// isWide reports whether r belongs to a script that puts no spaces between words.
func isWide(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
