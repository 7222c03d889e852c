package findings

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

const (
	// maxMessage is the most characters that somebody types again. More is a
	// template or a paste.
	maxMessage = 400
	// minWords is the fewest that say more than "go on". In a script without
	// spaces, two characters count as a word.
	minWords = 5
	// maxCompared bounds the work for a pair of words as common as "in the".
	maxCompared = 50
	// maxQuestion is the end of a reply, in bytes, where it asks for whatever it does.
	maxQuestion = 400
)

// message is something short that the user typed.
type message struct {
	origin
	text string
}

func (t *reading) hear(r *transcript.Record) {
	for _, w := range r.Words {
		// An answer is mostly one of the agent's own options.
		if w.Personal() && !w.Pasted && !r.Headless && w.Place != transcript.Answer && utf8.RuneCountInString(w.Text) <= maxMessage {
			t.messages = append(t.messages, message{t.originOf(r), redact.MaskAnswer(t.asked, oneLine(w.Text))})
		}
	}
	switch {
	case r.Prompt:
		t.open, t.asked = 0, ""
	case r.Kind == transcript.Agent && r.Text != "":
		t.asked = r.Text[max(len(r.Text)-maxQuestion, 0):]
	}
}

// sentence is one that the user typed, and where it stood.
type sentence struct {
	text   string
	words  []string
	places []origin
}

// retyped finds the sentences that stand in several sessions of a project, in
// nearly the same words.
func retyped(messages []message) (list []Finding) {
	// Only sentences that share two words in a row are compared.
	type pair struct{ project, first, second string }
	var all []*sentence
	having := map[pair][]*sentence{}
	for _, m := range slices.SortedStableFunc(slices.Values(messages), func(a, b message) int { return a.Time.Compare(b.Time) }) {
		for _, text := range sentencesOf(m.text) {
			words := wordsOf(text)
			if len(words) < minWords {
				continue
			}
			var same *sentence
			for i := 1; i < len(words) && same == nil; i++ {
				known := having[pair{m.project, words[i-1], words[i]}]
				if at := slices.IndexFunc(known, func(s *sentence) bool { return alike(s.words, words) }); at >= 0 {
					same = known[at]
				}
			}
			if same == nil {
				same = &sentence{text: text, words: words}
				all = append(all, same)
				for i := 1; i < len(words); i++ {
					p := pair{m.project, words[i-1], words[i]}
					having[p] = append(having[p][max(len(having[p])-maxCompared, 0):], same)
				}
			}
			same.places = append(same.places, m.origin)
		}
	}
	for _, s := range all {
		if found := across(s.text, s.places); found.Again != nil {
			if !isMasked(s.text) {
				found.Note = []string{"note", strings.TrimLeft(s.text, "- ")}
			}
			list = append(list, found)
		}
	}
	return list
}

// alike reports whether each sentence has two thirds of its words in the other.
func alike(a, b []string) bool {
	within := func(a, b []string) bool {
		shared := 0
		for _, word := range a {
			if slices.Contains(b, word) {
				shared++
			}
		}
		return 3*shared >= 2*len(a)
	}
	return within(a, b) && within(b, a)
}

var sentenceEnds = strings.NewReplacer(". ", ".\n", "! ", "!\n", "? ", "?\n", "。", "。\n")

func sentencesOf(text string) []string { return strings.Split(sentenceEnds.Replace(text), "\n") }

// wordsOf takes a path or an address for one word.
func wordsOf(text string) (words []string) {
	for _, field := range strings.Fields(strings.ToLower(text)) {
		word := []rune(strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }))
		size := max(len(word), 1)
		if slices.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }) {
			size = 2
		}
		for part := range slices.Chunk(word, size) {
			words = append(words, string(part))
		}
	}
	return words
}
