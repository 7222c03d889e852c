package digest

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/prose"
)

// Phrases as prose.Mentions reads them, in which "," is the edge of a clause.
const (
	// henceforth wording says in so many words that something is to last.
	henceforth = "from now on|from here on|going forward|for future reference|for future sessions|in future sessions|as a rule|as a general rule|" +
		"new rule|house rule|standing rule|our convention|our policy|ab jetzt|ab sofort|von nun an|a partir de ahora|de ahora en adelante|" +
		"a partir de agora|daqui em diante|désormais|dorénavant|à partir de maintenant|dora in poi|voortaan|vanaf nu|od teraz|отныне|впредь"
	henceforthStems = "今後は|これからは|以后都|以后请|以后不要|以后别|从现在开始|从现在起|请记住|앞으로는|앞으로 항상"

	// habitual wording names every occasion.
	habitual = ", always|, never|please always|please never|and always|and never|but always|but never|also always|lets always|lets never|" +
		"you should always|you should never|you must always|you must never|we should always|we should never|we must always|we must never|" +
		"can you always|could you always|you to always|you to never|sure to always|sure you always|dont ever|do not ever|" +
		", siempre|, nunca|, sempre|, toujours|bitte immer|, immer|, niemals|, всегда|, никогда не"
	// reminding wording does too, but is as often about the product or the task in hand.
	reminding = ", remember|please remember|and remember|we always|we never|i always|i never want|i prefer|we prefer|" +
		"whenever you|every time you|each time you|any time you|anytime you|before each|before every|after each|after every|" +
		"every commit|each commit|next time|in the future ,|in future ,|in the future please|in future please"
	// complaining wording names a habit of the agent's.
	complaining = ", you tend to|, you keep|, you always|, you never|i keep telling you|i told you to|i told you not|i already told you|ive told you"
	// practice is how the work is done, as against what is being built.
	practice = "commit|commits|committing|push|pushing|branch|branches|merge|merging|rebase|squash|pr|prs|test|tests|lint|linter|format|run|running|" +
		"use|using|ask|review|approval|comments|docs|changelog|style|naming|write|deploy|release|install|edit|touch|answer|answers|reply|replies"

	// passing wording ties a sentence to this session or task.
	passing = "for now|right now|for the moment|today|tonight|yet|this time|this once|this session|the session|this conversation|this chat|" +
		"this task|this pr|this branch|this change|this case|this one|until|temporarily"
	// musing wording gives no instruction.
	musing = "never mind|nevermind|" +
		"remember when|remember how|remember what|remember where|maybe|might|perhaps|not sure|i wonder|i guess|we could|we may|i will|ill|i hope"

	objecting = "dont|do not|stop|never|instead of|rather than|, not|, no ,|no need|shouldnt|should not|avoid"
	unaware   = "dont know|dont see|dont think|dont understand|dont worry|dont care|dont have|dont remember|not sure"

	// A message of more sentences is a brief, whose rules are for its own task.
	maxAside = 8
	// A correction is curt. Inside a longer message, "do not" is part of a design.
	maxCorrection = 4
)

// Instruction is a sentence of a person's that may be worth keeping beyond its session.
type Instruction struct {
	Text string
	// Explicit says that its wording makes it last. Any other is a correction,
	// which is worth keeping once it has had to be made twice.
	Explicit bool
}

// Lasting returns the instructions in a message. It goes by a list of words, and
// only chooses when the gate asks a model, so it prefers a miss to a false alarm.
func Lasting(message string) (list []Instruction) {
	// Most messages have no sign at all, and the gate reads every one.
	const signs = henceforth + "|" + habitual + "|" + reminding + "|" + complaining + "|" + objecting
	if !prose.Mentions(message, strings.ReplaceAll(signs, ", ", "")) && !holdsAny(message, henceforthStems) {
		return nil
	}
	sentences := prose.Sentences(message)
	aside := len(sentences) <= maxAside
	for i, s := range sentences {
		has := prose.WordsOf(s.Text).Has
		asks := strings.ContainsAny(s.Text, "?？") && !has(", can you always|, could you always")
		if s.Quoted || asks || has(passing) || has(musing) || describes(s.Text) && !has(henceforth) {
			continue
		}
		text := withNeighbour(sentences, i)
		// "Let's" proposes the next piece of work, whatever occasions it mentions.
		reminds := has(complaining) || has(reminding) && has(practice) && !has("lets")
		switch {
		case len(prose.TopicsOf(text)) == 0:
		case has(henceforth) || holdsAny(s.Text, henceforthStems) || aside && (has(habitual) || reminds):
			list = append(list, Instruction{text, true})
		case len(sentences) <= maxCorrection && has(objecting) && !has(unaware) && !has(", if"):
			list = append(list, Instruction{s.Text, false})
		}
	}
	return list
}

// withNeighbour returns a sentence with the neighbour that it leans on, as "From now
// on:" and "Always do that" do. One that only introduces a paste gives nothing.
func withNeighbour(sentences []prose.Sentence, i int) string {
	s := sentences[i]
	switch {
	case strings.HasSuffix(s.Text, ":") && i+1 < len(sentences) && !sentences[i+1].Quoted:
		return s.Text + " " + sentences[i+1].Text
	case strings.HasSuffix(s.Text, ":"):
		return ""
	case i > 0 && !sentences[i-1].Quoted && len(prose.TopicsOf(s.Text)) < 3 && prose.Mentions(s.Text, "this|that|it"):
		return sentences[i-1].Text + " " + s.Text
	}
	return s.Text
}

// describes tells "it starts but never finishes" from "but never push": an
// order has a bare verb.
func describes(sentence string) bool {
	words := strings.Fields(strings.ToLower(sentence))
	for i, word := range words[:len(words)-1] {
		if word == "always" || word == "never" {
			next := prose.Flat(words[i+1])
			inflected := slices.ContainsFunc([]string{"s", "ed", "ing", "wn", "een"}, func(end string) bool { return strings.HasSuffix(next, end) })
			return inflected && !strings.HasSuffix(next, "ss") && !prose.Mentions(next, "focus|embed|proceed|exceed|bring|ping") ||
				prose.Mentions(next, "saw|heard|got|had|did|said|ran|made|thought|knew|the|a|an|true|false|null")
		}
	}
	return false
}

// SaidIn reports whether a text makes the same point, by the words that they share.
func (i Instruction) SaidIn(text string) bool {
	if prose.Flat(i.Text) == prose.Flat(text) {
		return true
	}
	a, b := subjects(i.Text), subjects(text)
	shared := a.Shared(b)
	return shared >= 2 && 3*shared >= 2*min(len(a), len(b)) && 3*shared >= max(len(a), len(b))
}

// subjects returns the topics of a text, less the words that any instruction has.
func subjects(text string) prose.Topics {
	common := prose.TopicsOf("don't doesn't shouldn't stop avoid instead rather going forward remember said told keep")
	return slices.DeleteFunc(prose.TopicsOf(text), func(topic string) bool { return slices.Contains(common, topic) })
}

func holdsAny(text, parts string) bool {
	return slices.ContainsFunc(strings.Split(parts, "|"), func(part string) bool { return strings.Contains(text, part) })
}
