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
	weight := wording(text, w)
	core := w.without(assent)
	polite := core.starts("can you|could you|would you|will you|can we|could we")
	switch {
	case isQuestion(text, core) && (!polite || weight < General):
		return Question, 0
	case weight >= Restricting:
		return Statement, weight
	case polite:
		return Errand, 0
	case !core.without("lets").starts(workVerbs) && !core.starts("lets"):
		return Statement, weight
	case precedesGerund(w, "before|after|when") || w.has("every|each") && !w.has("this|these|those|now"):
		return Order, Restricting
	case w.has(pointing) || strings.ContainsFunc(text, unicode.IsDigit) || core.count() < 4:
		return Errand, weight
	}
	return Order, weight
}

func wording(text string, w words) (weight int) {
	wide := utf8.RuneCountInString(text) != len(text)
	switch {
	case w.has(general) || w.opens(generalOpeners) || w.has(generalModals) || w.has(foreignGeneral) || wide && w.holds(foreignGeneralStems):
		weight = General
	case w.opens(restrictingOpeners) && !w.has("dont know|dont worry|keep going") || w.has(restricting) || forbids(w):
		weight = Restricting
	case w.has(foreignRestricting) || wide && w.holds(foreignRestrictingStems):
		weight = Restricting
	case precedesGerund(w, "stop") || w.opens("not") && w.count() <= 8 && !w.has(narrating) && !w.has("not sure|not yet|not quite|not really"): // "stop guessing"; "tabs, not spaces"
		weight = Restricting
	case w.has("i want you to|id like you to|id like to see|i want to see") && !w.has("then stop|and stop") && !w.has("you to review|you to look|you to check|you to add|you to fix"):
		weight = Restricting
	case w.has("every|each") && w.has("before|after|when") && !w.has(narrating):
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

// isAddressed reports whether a sentence speaks to the agent, or of the writer.
func isAddressed(w words) bool {
	return w.without(assent).starts("dont|do not|do-not|avoid|stop|keep|leave|use|stick|ensure|make sure|be careful|follow|always|never|remember|prefer") ||
		w.has("you|your|i|im|id|me|my|we|our|please|must|from now on|going forward|at a time") ||
		w.has(foreignGeneral) || w.has(foreignRestricting) || w.holds(foreignGeneralStems) || w.holds(foreignRestrictingStems)
}

// isPassing reports whether a sentence is tied to its moment: by pointing, by a
// number, by telling what happened or by thinking aloud.
func isPassing(text string, w words) bool {
	// In a terse rule with its reason, "it" has the first clause to point at.
	core := w.without(assent)
	first, _, _ := strings.Cut(string(core)[len(" , "):], " , ")
	if list := core.list(); len(list) > 10 {
		first = string(core)
	} else if len(list) > 2 && isIn(list[0], workVerbs) && (!isIn(list[0], mannerVerbs) || isIn(list[1], "a|an|the|up") || isIn(list[2], "a|an")) {
		return true // "write a draft"; a rule would say "write drafts"
	}
	return words(" , "+first+" ").has(pointing) || w.has("now|next|again|today|option|lets|and then") || w.has(narrating) || strings.ContainsFunc(text, unicode.IsDigit) || strings.ContainsAny(text, "{}") ||
		w.starts(programs)
}

// forbids knows "no force pushes" from "no, the other one".
func forbids(w words) bool {
	return (w.without(assent).starts("no") || w.has(", no|please no")) && !w.has("no ,|no i|no it|no its|no the|no that|no thats|no this|no we|no you|no idea|no problem|no worries") &&
		!w.without("no").starts(workVerbs)
}

// precedesGerund finds the likes of "before committing", which name an occasion
// that comes again.
func precedesGerund(w words, leading string) bool {
	if !strings.Contains(string(w), "ing") {
		return false
	}
	list := w.list()
	for i, word := range list[:max(len(list)-1, 0)] {
		if isIn(word, leading) && strings.HasSuffix(list[i+1], "ing") {
			return true
		}
	}
	return false
}

func isQuestion(text string, core words) bool {
	end := strings.TrimRight(text, ` )"'*!`)
	if strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") || core.holds(foreignAskingStems) || strings.HasSuffix(end, " thoughts") {
		return true
	}
	return core.starts(asking) && !core.starts("should be|can be|was a|did not")
}

func isNudge(w words) bool {
	list := w.list()
	if len(list) == 1 && strings.ContainsFunc(list[0], isWide) {
		return utf8.RuneCountInString(list[0]) <= 10 && w.holds(wideNudges)
	}
	return !slices.ContainsFunc(list, func(word string) bool {
		return !isIn(word, nudging) && strings.ContainsFunc(word, unicode.IsLetter)
	})
}

// Acknowledges reports whether a reply opens by accepting a correction or a
// rule. The agent understood the message in whatever language it was written,
// so this is evidence that needs none of the user's keywords.
func Acknowledges(reply string) bool {
	w := wordsOf(reply[:min(len(reply), 300)])
	return w.starts("understood|noted|will do|sorry|apologies|my apologies|i apologize|my mistake|verstanden|entendido|compris") ||
		w.has("from now on|going forward|from here on|ill remember|wont do that|in mind") || w.holds("今後は|以后|앞으로는")
}

// Remarks reports whether a text opens as a description does.
func Remarks(text string) bool { return wordsOf(text).without(assent).starts("the|there|theres") }

// Asked returns the question with which a reply ends, if it does.
func Asked(reply string) string {
	reply = strings.TrimRight(reply, " \n*_")
	if !strings.HasSuffix(reply, "?") && !strings.HasSuffix(reply, "？") {
		return ""
	}
	sentences := Sentences(reply[strings.LastIndexByte(reply, '\n')+1:])
	// "Or should it be shared?" is half a question.
	if n := len(sentences); n > 1 && wordsOf(sentences[n-1]).starts("or") {
		return sentences[n-2] + " " + sentences[n-1]
	}
	return sentences[len(sentences)-1]
}

// Mentions reports whether text has one of the words, which "|" divides.
func Mentions(text, list string) bool { return wordsOf(text).has(list) }

// Intent returns the last sentence of a reply in which the agent says what it
// will do, and whether that looks beyond its very next call.
func Intent(reply string) (sentence string, later bool) {
	const tail = 600 // the plan for what follows stands at the end
	lines := strings.Split(reply[max(0, len(reply)-tail):], "\n")
	if len(reply) > tail {
		lines = lines[1:]
	}
	for _, line := range slices.Backward(lines) {
		for _, s := range slices.Backward(Sentences(line)) {
			w := wordsOf(s)
			if strings.HasSuffix(s, "?") || w.has("let me know|if you") || w.count() < 4 {
				continue
			}
			later := w.has("next step|after that|afterwards|still need to|what remains|then ill|then i will") || w.starts("next|remaining")
			if !later && w.has("check|see|look|read|verify|find|examine|search|understand") {
				return "", false // the call that follows is the whole of it
			}
			if later || w.has("ill|i will|let me|i need to|im going to|i am going to") || w.starts("now") && !w.has("have|is|are|can") {
				return s, later
			}
		}
	}
	return "", false
}
