// Package answer finds, in a text, the sentence that answers a question.
//
// A question has subjects, which are what is left of it without its grammar and
// its framing, and intents, which are the kinds of fact that it asks for. A
// passage that merely holds the question's words is nearly always about
// something else. So one sentence must hold a whole subject, say something more,
// and be a person's statement or be worded as the kind of fact that is wanted.
package answer

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/recall/internal/index"
	"github.com/carryover/carryover/digest/recall/internal/terms"
)

// The bounds on a question, which comes from a repository.
const (
	maxText     = 500 // bytes
	maxSubjects = 6
	maxLookups  = 10 // in the index, for all subjects
	maxWords    = 10 // of a subject
)

// Question is a question, ready to be put to texts.
type Question struct {
	// Rare says that the history has few passages on the subject. Whatever one of
	// them states of it is then worth knowing, however it is worded.
	Rare bool

	intent   intent
	subjects []subject
	terms    []string // a set of them has bit i for terms[i]
	cutter   terms.Cutter
}

// subject is one thing that a question may be about.
type subject struct {
	words []uint64 // each is a set of terms, all of which make up the word
	need  int      // how many of them a sentence must hold
	named bool     // one of them is an identifier or a file's name
	bonus uint64   // terms that make a sentence better, and are not needed
}

// Parse reads a question. The names in about are further subjects, and those in
// setting are its subjects if it has no others.
func Parse(text string, about, setting []string) *Question {
	q := &Question{}
	for _, words := range q.phrases(text[:min(len(text), maxText)]) {
		q.add(words)
	}
	// In "session expiry or rotation", the last word is no subject by itself.
	isVague := func(s subject) bool { return s.need == 1 && !s.named }
	if slices.ContainsFunc(q.subjects, func(s subject) bool { return !isVague(s) }) {
		q.subjects = slices.DeleteFunc(q.subjects, isVague)
	}
	q.addNames(about)
	if len(q.subjects) == 0 {
		q.addNames(setting)
	}
	return q
}

// phrases notes a question's intents, and returns its telling words. They are
// divided where it goes on to another thing: at a comma, an "or" or a new question.
func (q *Question) phrases(text string) (list [][]string) {
	fields := strings.Fields(text)
	bare := make([]string, len(fields)+1)
	for i, field := range fields {
		bare[i] = strings.ToLower(strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	}
	isTelling := func(word string) bool { return asks(word) == 0 && !isIn(word, framing) && !isGrammar(word) }
	var phrase []string
	for i, field := range fields {
		word, next := bare[i], bare[i+1]
		ends := strings.ContainsAny(field[len(field)-1:], ",;?") || word == "or" || word == "and" && isIn(next, " what why which how when where who ")
		switch {
		case isIn(word, qualifying) && asks(next) == failure:
		case isTelling(word), !ends && isIn(word, naming) && isTelling(next):
			phrase = append(phrase, field)
		default:
			q.intent |= asks(word)
		}
		if ends {
			list, phrase = append(list, phrase), nil
		}
	}
	return append(list, phrase)
}

// isGrammar asks beside a telling word, since alone any word counts as one.
func isGrammar(word string) bool { return len(terms.Parse("0x "+word).Words) == 1 }

func (q *Question) addNames(names []string) {
	for _, name := range names {
		if len(q.subjects) < maxSubjects {
			q.add(strings.Fields(name[:min(len(name), maxText)]))
		}
	}
}

func (q *Question) add(spellings []string) {
	var s subject
	var verbs []uint64
	unspaced := false
	for _, spelling := range spellings {
		parsed := terms.Parse("0x " + spelling)
		unspaced = unspaced || strings.ContainsFunc(spelling, isUnspaced)
		for _, w := range parsed.Words[1:] {
			held := w.Pieces
			if w.Whole != 0 && strings.Contains(strings.TrimRight(spelling, ".?"), ".") {
				held = w.Whole // "total" and "go" do not make total.go
			}
			switch set := q.number(parsed.Terms, held); {
			case set == 0 || slices.Contains(s.words, set) || len(s.words) == maxWords:
			case isParticiple(spelling):
				verbs = append(verbs, set)
			default:
				s.words, s.named = append(s.words, set), s.named || w.Whole != 0
			}
		}
	}
	// An answer often has another verb than its question, and the same nouns.
	for _, verb := range verbs {
		if len(s.words) < 2 && !s.named {
			s.words = append(s.words, verb)
		} else {
			s.bonus |= verb
		}
	}
	switch s.need = len(s.words); {
	case unspaced && s.need > 3: // some pairs of characters straddle two words
		s.need = (3*s.need + 4) / 5
	case s.need > 3:
		s.need -= s.need / 4
	}
	if s.need > 0 && len(q.subjects) < maxSubjects && !slices.ContainsFunc(q.subjects, func(t subject) bool { return slices.Equal(s.words, t.words) }) {
		q.subjects = append(q.subjects, s)
	}
}

func isUnspaced(r rune) bool { return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Thai) }

func isParticiple(spelling string) bool {
	word := strings.TrimRight(spelling, "?,.;")
	return len(word) > 5 && strings.HasSuffix(word, "ed")
}

// number turns a set of a list's terms into a set of the question's, which is
// empty if there is no room for them.
func (q *Question) number(list []string, held uint64) (set uint64) {
	for ; held != 0; held &= held - 1 {
		term := list[bits.TrailingZeros64(held)]
		i := slices.Index(q.terms, term)
		if i < 0 && len(q.terms) == terms.MaxQuery {
			return 0
		}
		if i < 0 {
			i, q.terms = len(q.terms), append(q.terms, term)
		}
		set |= 1 << i
	}
	return set
}

// HasSubject reports whether the question is about anything. If not, no text answers it.
func (q *Question) HasSubject() bool { return len(q.subjects) > 0 }

// Condition returns what a passage must hold to have an answer in it.
func (q *Question) Condition() index.Condition {
	var subjects []index.Condition
	lookups := 0
	for _, s := range q.subjects {
		words := make([]index.Condition, len(s.words))
		for i, set := range s.words {
			var held []index.Condition
			for ; set != 0; set &= set - 1 {
				held = append(held, index.Holds(q.terms[bits.TrailingZeros64(set)]))
			}
			words[i] = index.All(held...)
		}
		c := allBut(len(words)-s.need, words)
		if lookups += c.Terms(); lookups > maxLookups && len(subjects) > 0 {
			break
		}
		subjects = append(subjects, c)
	}
	return index.Any(subjects...)
}

// allBut is met by every passage that lacks at most spare of the words. For
// more than four words it is looser than that, since the exact condition is too long.
func allBut(spare int, words []index.Condition) index.Condition {
	switch {
	case spare == 0:
		return index.All(words...)
	case spare == 1 && len(words) == 4:
		return index.Any(index.All(words[0], words[1], index.Any(words[2:]...)), index.All(index.Any(words[:2]...), words[2], words[3]))
	}
	// Of spare+1 groups, one lacks nothing.
	groups := make([]index.Condition, spare+1)
	for i := range groups {
		groups[i] = index.All(words[i*len(words)/len(groups) : (i+1)*len(words)/len(groups)]...)
	}
	return index.Any(groups...)
}
