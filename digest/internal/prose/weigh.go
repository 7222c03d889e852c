package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Form is what a sentence does.
type Form uint8

// The forms of sentence.
const (
	Statement Form = iota
	Nudge          // "yes, go ahead"
	Question
	Order  // asks for work in words that might also fit later occasions
	Errand // asks for one particular piece of work
)

// The weights of wording.
const (
	Leaning     = 1
	Restricting = 3
	General     = 5
)

func weigh(text string, w words) (Form, int) {
	if isNudge(w) && !w.has("from now on") || w.without(assent).starts("hang on|hold on|one sec|one moment|just a sec|just a moment|give me a") {
		return Nudge, 0
	}
	weight := wording(w)
	core := w.without(assent)
	polite := core.starts("can you|could you|would you|will you|can we|could we")
	switch {
	case (polite && weight > 0 || isQuestion(text, core, weight)) && (!polite || weight < General && !precedesGerund(w, "stop")):
		return Question, 0
	case weight >= Restricting:
		return Statement, weight
	case polite:
		return Errand, 0
	case !core.without("lets").starts(workVerbs) && !core.starts("lets"):
		return Statement, weight
	case precedesGerund(w, "before|after|when") || w.has("every|each") && !w.has("this|these|those|now"):
		return Order, Restricting
	case w.has(pointing) || strings.ContainsFunc(text, unicode.IsDigit) || core.count() < 4 && !saysHow(core.list()):
		return Errand, weight
	}
	return Order, weight
}

func wording(w words) (weight int) {
	switch {
	case w.has(general) || w.opens(generalOpeners) || w.has(generalModals) || w.has(foreignGeneral) || w.holds(foreignGeneralStems):
		weight = General
	case restricts(w) || forbids(w) || setsHabit(w) || w.has(foreignRestricting) || w.holds(foreignRestrictingStems):
		weight = Restricting
	case w.starts("my") && w.has("is|are") && !w.has("mistake|question|guess"):
		weight = Restricting // a fact about the person, which no file will tell again
	case w.has(leaning):
		weight = Leaning
	}
	if w.starts(correcting) {
		weight++
	}
	if weight > Leaning && weight < General && w.has("for now|this time|for the moment|yet") {
		weight--
	}
	return weight
}

// restricts knows "leave it alone", "stop guessing", "tabs, not spaces" and "I want you to".
func restricts(w words) bool {
	switch {
	case w.opens(restrictingOpeners) && !w.has("dont know|dont worry|keep going"), w.has(restricting), precedesGerund(w, "stop"):
		return true
	case w.opens("not") && w.count() <= 8 && !w.has(narrating) && !w.has("not sure|not yet|not quite|not really"):
		return true
	}
	return w.has("i want you to|id like you to|id like to see|i want to see") &&
		!w.has("then stop|and stop|you to review|you to look|you to check|you to add|you to fix")
}

// setsHabit knows "I read every diff before it lands" and "when a test fails, show me".
func setsHabit(w words) bool {
	if w.has("every|each") && w.has("before|after|when") && !w.has(narrating) {
		return true
	}
	return w.starts("when|if|where possible|before|after") && len(w.firstClause().marks) < len(w.marks) &&
		w.opens(mannerVerbs+"|ask") && !w.has(pointing) && !w.has("done")
}

// isAddressed reports whether a sentence speaks to the agent, or of the writer.
func isAddressed(w words) bool {
	return w.without(assent).starts("dont|do not|do-not|avoid|stop|keep|leave|use|stick|ensure|make sure|be careful|follow|always|never|remember|prefer") ||
		w.opens("always|never") || w.has("you|your|i|im|id|me|my|we|our|please|must|off limits|forbidden|from now on|going forward|at a time") ||
		w.has(foreignGeneral) || w.has(foreignRestricting) || w.holds(foreignGeneralStems) || w.holds(foreignRestrictingStems)
}

// isPassing reports whether a sentence is tied to its moment: by pointing, by a
// number, by telling what happened or by thinking aloud.
func isPassing(text string, w words) bool {
	// In a terse rule with its reason, "it" has the first clause to point at.
	first := w.without(assent)
	if first.count() <= 10 {
		if list := first.list(); len(list) > 2 && isIn(list[0], workVerbs) && (!isIn(list[0], mannerVerbs) || isIn(list[1], "a|an|the|up") || isIn(list[2], "a|an")) {
			return true // "write a draft"; a rule would say "write drafts"
		}
		first = first.firstClause()
	}
	return first.has(pointing) || w.has("now|next|again|today|option|lets|and then") || w.has(narrating) ||
		strings.ContainsFunc(text, unicode.IsDigit) && hasPointingNumber(w) || strings.ContainsAny(text, "{}#") || w.starts(programs)
}

// hasPointingNumber tells "skip 5 and 7" from "max 80 columns".
func hasPointingNumber(w words) bool {
	list, numbers := w.list(), 0
	for i, word := range list {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			if numbers++; numbers > 1 || i == 0 || len(list) > 10 || !isIn(list[i-1], "max|min|maximum|most|least|under|over|python|node|java|go|ruby|php|version|than") {
				return true
			}
		}
	}
	return false
}

// forbids knows "no force pushes" from "no, the other one".
func forbids(w words) bool {
	return (w.without(assent).starts("no") || w.has(", no|please no")) && !w.without("no").starts(workVerbs) &&
		!w.has("no ,|no i|no it|no its|no the|no that|no thats|no this|no we|no you|no idea|no problem|no worries")
}

// precedesGerund finds the likes of "before committing", which name an occasion
// that comes again.
func precedesGerund(w words, leading string) bool {
	set := setOf(leading)
	for i := w.find(set, 0); i >= 0 && i+1 < len(w.marks); i = w.find(set, i+1) {
		if strings.HasSuffix(w.word(i+1), "ing") {
			return true
		}
	}
	return false
}

// saysHow tells "reply in Spanish" from "run the tests".
func saysHow(order []string) bool {
	return len(order) == 3 && isIn(order[0], mannerVerbs) && (order[1] == "in" || !isIn(order[1], functionWords) && strings.HasSuffix(order[2], "s"))
}

func isQuestion(text string, core words, weight int) bool {
	end := strings.TrimRight(text, ` )"'*!`)
	if strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") {
		tagged := weight >= Restricting && !core.starts(asking) && strings.Contains(end, ",") && wordsOf(end[strings.LastIndex(end, ",")+1:]).is("ok|okay|understood|got it|yes|please")
		return !tagged
	}
	if core.holds(foreignAskingStems) || strings.HasSuffix(end, " thoughts") {
		return true
	}
	// People leave the mark off, but a rule can open with the same words.
	return weight < Restricting && core.starts(asking) && !core.starts("should be|can be|was a|did not|what i|what we|where possible|should you")
}

func isNudge(w words) bool {
	if w.count() == 1 && strings.ContainsFunc(w.text, isWide) {
		return utf8.RuneCountInString(w.list()[0]) <= 10 && w.holds(wideNudges)
	}
	for word := range w.all {
		if !isIn(word, nudging) && strings.ContainsFunc(word, unicode.IsLetter) {
			return false
		}
	}
	return true
}

// Remarks reports whether a text opens as a description does.
func Remarks(text string) bool { return wordsOf(text).without(assent).starts("the|there|theres") }

// Mentions reports whether text has one of the words, which "|" divides.
func Mentions(text, list string) bool { return wordsOf(text).has(list) }

// HasOnly reports whether text has no words but those of the list.
func HasOnly(text, list string) bool {
	return !slices.ContainsFunc(wordsOf(text).list(), func(word string) bool { return !isIn(word, list) })
}
