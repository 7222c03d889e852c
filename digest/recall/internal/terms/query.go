package terms

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxQuery is the most terms that a query has, so that a set of them is a uint64.
const MaxQuery = 64

// Query is some plain words as terms. A set of terms has bit i for Terms[i].
type Query struct {
	Terms []string
	Words []Word
}

// Word is one informative word of a query.
type Word struct {
	Pieces uint64
	Whole  uint64 // the pieces joined, which stands for all of them; may be empty
	Need   int    // with fewer pieces than this, a text holds some other word
}

// Parse reads a query. Words that only carry grammar are left out, unless there
// are no others. No character has a special meaning.
func Parse(text string) Query {
	if q := parse(text, true); len(q.Words) > 0 {
		return q
	}
	return parse(text, false)
}

func parse(text string, informative bool) Query {
	var (
		q Query
		c Cutter
	)
	for w := nextWord(text, 0); w.script != none; w = nextWord(text, w.end) {
		spelling := norm.NFKC.String(text[w.start:w.end])
		if w.script == hangul {
			spelling = withoutParticle(spelling)
		}
		if informative && (w.script == hiragana && isKanaGrammar(text, w) || isGrammar(spelling)) {
			continue
		}
		var pieces []string
		var joined string
		c.cut(spelling, w.script, func(term []byte, r role) {
			switch r {
			case piece:
				pieces = append(pieces, string(term))
			case whole:
				joined = string(term)
			}
		})
		switch w.script {
		case han, thai: // a run is many words, and nothing says where they end
			for _, pair := range pieces {
				if !informative || !isGrammar(pair) {
					q.add([]string{pair}, "", 1)
				}
			}
		case hangul: // the end of a word is often an inflection
			q.add(pieces, "", (len(pieces)+1)/2)
		default:
			q.add(pieces, joined, len(pieces)/2+1)
		}
	}
	return q
}

func (q *Query) add(pieces []string, joined string, need int) {
	if len(pieces) == 0 || len(q.Terms) == MaxQuery {
		return
	}
	var w Word
	if joined != "" {
		w.Whole = q.set(joined)
	}
	distinct := 0
	for _, piece := range pieces {
		if bit := q.set(piece); w.Pieces&bit != bit {
			w.Pieces |= bit
			distinct++
		}
	}
	if w.Need = min(need, distinct); distinct > 0 && !slices.Contains(q.Words, w) {
		q.Words = append(q.Words, w)
	}
}

// set returns the set of one term, which is empty if there is no room for it.
func (q *Query) set(term string) uint64 {
	i := slices.Index(q.Terms, term)
	if i < 0 && len(q.Terms) == MaxQuery {
		return 0
	}
	if i < 0 {
		i, q.Terms = len(q.Terms), append(q.Terms, term)
	}
	return 1 << i
}

const grammarWords = " a about after again all also am an and any anything are as at be because been before being but by" +
	" can could d did didn do does doesn doing don each for from had has have he her here his how i if in into is isn it its" +
	" just ll m me might must my no not of on or our ours please re s she should so some something such t than that the" +
	" their them then there these they this those to too us ve very was wasn we were what when where whether which while" +
	" who whom whose why will with would you your" +
	" ask asked said say tell told" +
	" 何 的 了 是 吗 什么 怎么 为什 我们 如何" +
	" 왜 뭐 무엇 어떻게 어떤 언제 어디 우리 이 그 저 것 수 좀 및 대해 대한 "

func isGrammar(word string) bool {
	return strings.Contains(grammarWords, " "+strings.ToLower(word)+" ")
}

// isKanaGrammar takes hiragana for particles and inflections when it touches
// other Japanese. Set apart by spaces, it is a word that somebody chose.
func isKanaGrammar(text string, w word) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:w.start])
	after, _ := utf8.DecodeRuneInString(text[w.end:])
	return scriptOf(before) != none || scriptOf(after) != none || utf8.RuneCountInString(text[w.start:w.end]) == 1
}

// withoutParticle leaves the noun of a Korean word: "테스트를" and "테스트했어요"
// both ask for "테스트". Most particles also end ordinary two-syllable nouns, so
// only a few are taken from a single syllable.
func withoutParticle(word string) string {
	const syllable = len("가")
	for i, r := range word {
		if i >= 2*syllable && strings.ContainsRune("하했합해한할함되됐됩된될돼", r) {
			return word[:i]
		}
	}
	for particle := range strings.FieldsSeq("에서는 으로는 입니다 에서 으로 에게 부터 까지 에는 을 를 은 는 이 가 에 의 로 와 과 도 만") {
		noun, ok := strings.CutSuffix(word, particle)
		unmistakable := len(particle) > syllable || strings.ContainsAny(particle, "을를은는에")
		if ok && (len(noun) > syllable || len(noun) == syllable && unmistakable) {
			return noun
		}
	}
	return word
}
