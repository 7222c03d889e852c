package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// words is a sentence made ready for matching.
type words struct {
	// text is in lower case, without apostrophes, with each word between spaces
	// and "," as a word before the first clause and after each.
	text  string
	marks []mark
}

// mark is the start of a word in the text.
type mark struct {
	at   int32
	slot byte
}

func wordsOf(text string) words {
	var room [2 * maxSentence]byte
	b := append(room[:0], " , "...)
	marks := append(make([]mark, 0, len(text)/4+2), mark{1, slotOf(",")})
	for text != "" {
		start, clauseEnds := len(b), false
		n := 0
		for n < len(text) && text[n]-'a' < 26 { // what most words are
			n++
		}
		if n == len(text) || text[n] == ' ' {
			b = append(b, text[:n]...)
		} else {
			n = fieldEnd(text)
			b, clauseEnds = appendWord(b, text[:n])
		}
		if len(b) > start {
			marks = append(marks, mark{int32(start), slotOf(string(b[start:min(len(b), start+maxSlotted)]))})
			b = append(b, ' ')
		}
		if clauseEnds && string(b[len(b)-len(" , "):]) != " , " {
			marks = append(marks, mark{int32(len(b)), slotOf(",")})
			b = append(b, ", "...)
		}
		_, space := utf8.DecodeRuneInString(text[n:])
		text = text[n+space:]
	}
	return words{string(b), marks}
}

// maxSlotted is more than any word of a list has, and spares a longer one a copy.
const maxSlotted = 32

func fieldEnd(text string) int {
	for i, r := range text {
		if (r <= ' ' || r >= utf8.RuneSelf) && unicode.IsSpace(r) {
			return i
		}
	}
	return len(text)
}

// appendWord adds a field without its punctuation, and reports whether that ends a clause.
func appendWord(b []byte, field string) ([]byte, bool) {
	word := strings.TrimFunc(field, isPunctuation)
	for _, r := range word {
		if r != '\'' && r != '’' {
			b = utf8.AppendRune(b, unicode.ToLower(r))
		}
	}
	return b, field != "" && (word == "" || strings.IndexByte(",;:.!)", field[len(field)-1]) >= 0)
}

func isPunctuation(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r))
}

// word returns the i-th word, which may be a comma.
func (w words) word(i int) string {
	end := len(w.text)
	if i+1 < len(w.marks) {
		end = int(w.marks[i+1].at)
	}
	return w.text[w.marks[i].at : end-1]
}

// find returns the first word from the i-th on with which a phrase starts, or -1.
func (w words) find(set *phraseSet, i int) int {
	for ; i < len(w.marks); i++ {
		if m := w.marks[i]; set.first[m.slot] != 0 && set.leads(w.text[m.at:], m.slot) {
			return i
		}
	}
	return -1
}

// has reports whether one of the phrases, which "|" divides, occurs as whole words.
func (w words) has(phrases string) bool { return w.find(setOf(phrases), 0) >= 0 }

// opens reports whether a clause starts with one of the phrases, as an
// imperative does, perhaps after a softener or a conjunction.
func (w words) opens(phrases string) bool {
	set := setOf(phrases)
	for i := w.find(set, 0); i >= 0; i = w.find(set, i+1) {
		if i == 0 || isIn(w.word(i-1), ",|and|but|so|please|pls|lets|also|just|then") {
			return true
		}
	}
	return false
}

// starts reports whether the sentence starts with one of the phrases.
func (w words) starts(phrases string) bool {
	for i, m := range w.marks {
		if w.word(i) != "," {
			return setOf(phrases).leads(w.text[m.at:], m.slot)
		}
	}
	return false
}

// is reports whether the words are just one of the phrases.
func (w words) is(phrases string) bool {
	return slices.Contains(setOf(phrases).phrases, strings.Trim(w.text, " ,"))
}

// holds matches inside words, for scripts without spaces and their stems.
func (w words) holds(parts string) bool {
	if len(w.marks) == 0 {
		return false
	}
	text := w.text[w.marks[0].at:]
	return !isASCII(text) && slices.ContainsFunc(setOf(parts).phrases, func(part string) bool { return strings.Contains(text, part) })
}

// all yields the words without the commas.
func (w words) all(yield func(string) bool) {
	for i := range w.marks {
		if word := w.word(i); word != "," && !yield(word) {
			return
		}
	}
}

func (w words) list() []string { return slices.AppendSeq(make([]string, 0, len(w.marks)), w.all) }

// count is the length of list.
func (w words) count() (n int) {
	for _, m := range w.marks {
		if w.text[m.at] != ',' {
			n++
		}
	}
	return n
}

// without drops leading words that are in the list, and single letters.
func (w words) without(leading string) words {
	set := setOf(leading)
	for len(w.marks) > 0 && (set.has(w.word(0)) || len(w.word(0)) == 1 && w.word(0) != "i") {
		w.marks = w.marks[1:]
	}
	return w
}

// firstClause returns the words up to the first comma that follows one.
func (w words) firstClause() words {
	for i := 1; i < len(w.marks); i++ {
		if at := w.marks[i].at; w.text[at] == ',' {
			return words{w.text[:at], w.marks[:i]}
		}
	}
	return w
}

// isForeign reports whether the first sentences have too few of English's commonest words.
func isForeign(sentences []words) bool {
	const enough = 48
	var room [enough]uint32
	seen, english, ascii := room[:0], 0, true
	common, shared, verbs := setOf(functionWords), setOf("a|in|an|no|so|me|do|as|on|was|also|will|i|to|is|we"), setOf(workVerbs)
	for _, w := range sentences {
		for word := range w.all {
			plain := isASCII(word)
			if plain && strings.ContainsFunc(word, isOfName) || slices.Contains(seen, Hash(word)) {
				continue
			}
			if common.has(word) && !shared.has(word) || verbs.has(word) {
				english++
			}
			if seen, ascii = append(seen, Hash(word)), ascii && plain; len(seen) == enough || english*8 >= enough {
				return english*8 < enough
			}
		}
	}
	return english*8 < len(seen) && (len(seen) >= 4 || !ascii) && !sentences[0].starts(programs)
}

// isOfName reports whether a character belongs to a number, a path or a name in code.
func isOfName(r rune) bool { return r >= '.' && r <= '9' || r == '=' || r == '_' }

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// isWide reports whether r belongs to a script that puts no spaces between words.
func isWide(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
