package prose

import (
	"strings"
	"sync/atomic"
)

// phraseSet is a list of phrases, which "|" divides, sorted by their first word.
// Looking up each word of a sentence costs far less than searching the sentence
// for each phrase.
type phraseSet struct {
	list    string
	phrases []string
	first   [256]uint16 // by slot: 1 + the index of a phrase, or 0
	next    []uint16    // the same for the next phrase in the slot
}

// sets holds the lists that have been used. They are constants, and far fewer.
var sets [512]atomic.Pointer[phraseSet]

func setOf(list string) *phraseSet {
	start := uint(len(list))
	if list != "" {
		start = (start*31+uint(list[0]))*31 + uint(list[len(list)/2])*7 + uint(list[len(list)-1])
	}
	for i := range uint(len(sets)) {
		place := &sets[(start+i)%uint(len(sets))]
		if place.Load() == nil {
			place.CompareAndSwap(nil, newSet(list))
		}
		if set := place.Load(); set.list == list {
			return set
		}
	}
	return newSet(list)
}

func newSet(list string) *phraseSet {
	set := &phraseSet{list: list, phrases: strings.Split(list, "|")}
	set.next = make([]uint16, len(set.phrases))
	for i, phrase := range set.phrases {
		word, _, _ := strings.Cut(phrase, " ")
		first := &set.first[slotOf(word)]
		set.next[i], *first = *first, uint16(i+1)
	}
	return set
}

func slotOf(word string) byte {
	if word == "" {
		return 0
	}
	return word[0]*29 + word[len(word)/2]*7 + word[len(word)-1]*3 + byte(len(word))*59
}

// leads reports whether text, whose first word has that slot, starts with one of
// the phrases and then a space.
func (p *phraseSet) leads(text string, slot byte) bool {
	for i := p.first[slot]; i > 0; i = p.next[i-1] {
		if phrase := p.phrases[i-1]; len(text) > len(phrase) && text[len(phrase)] == ' ' && text[:len(phrase)] == phrase {
			return true
		}
	}
	return false
}

// has reports whether a single word is one of the phrases.
func (p *phraseSet) has(word string) bool {
	for i := p.first[slotOf(word)]; i > 0; i = p.next[i-1] {
		if p.phrases[i-1] == word {
			return true
		}
	}
	return false
}

func isIn(word, list string) bool { return setOf(list).has(word) }
