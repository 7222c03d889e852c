package prose

import (
	"strings"
	"sync/atomic"
)

// phraseSet is a list of phrases, which "|" divides, sorted by how they start.
// Looking up each word of a sentence costs far less than searching the sentence
// for each phrase.
type phraseSet struct {
	list    string
	phrases []string
	first   [256]uint16 // by slot: 1 + the index of a phrase, or 0
	next    []uint16    // the same for the next phrase in the slot
}

// sets holds the lists that were used lately, each in one of two places.
var sets [512]atomic.Pointer[phraseSet]

func setOf(list string) *phraseSet {
	at := len(list)
	if list != "" {
		at = (at*31+int(list[0]))*31 + int(list[len(list)/2])*7 + int(list[len(list)-1])
	}
	at %= len(sets)
	newer := sets[at].Load()
	if newer != nil && newer.list == list {
		return newer
	}
	if older := sets[at^1].Load(); older != nil && older.list == list {
		return older
	}
	set := &phraseSet{list: list, phrases: strings.Split(list, "|")}
	set.next = make([]uint16, len(set.phrases))
	for i, phrase := range set.phrases {
		if phrase != "" {
			set.next[i], set.first[slot(phrase)] = set.first[slot(phrase)], uint16(i+1)
		}
	}
	if sets[at].Store(set); newer != nil {
		sets[at^1].Store(newer)
	}
	return set
}

// slot goes by a text's first two bytes. A word of one is followed by a space.
func slot(text string) byte {
	if len(text) == 1 {
		return text[0]*29 + ' '
	}
	return text[0]*29 + text[1]
}

// leads reports whether text starts with one of the phrases and then a space.
func (p *phraseSet) leads(text string) bool {
	for i := p.first[slot(text)]; i > 0; i = p.next[i-1] {
		if phrase := p.phrases[i-1]; len(text) > len(phrase) && text[len(phrase)] == ' ' && text[:len(phrase)] == phrase {
			return true
		}
	}
	return false
}

func isIn(word, list string) bool {
	if word == "" {
		return false
	}
	p := setOf(list)
	for i := p.first[slot(word)]; i > 0; i = p.next[i-1] {
		if p.phrases[i-1] == word {
			return true
		}
	}
	return false
}
