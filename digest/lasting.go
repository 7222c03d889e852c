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
		"you to always|you to never|sure to always|sure you always|dont ever|do not ever|" +
		", siempre|, nunca|, sempre|, toujours|bitte immer|, immer|, niemals|, всегда|, никогда не"
	// reminding wording does too, but is as often about the product or the task in hand.
	reminding = ", remember|please remember|and remember|we always|we never|i always|i never want|i prefer|we prefer|" +
		"whenever you|every time you|each time you|any time you|anytime you|before each|before every|after each|after every|" +
		"next time|in the future ,|in future ,|in the future please|i told you|i already told you|how many times|, you keep"
	// practice is how the work is done, as against what is being built.
	practice = "commit|commits|committing|push|pushing|branch|branches|merge|merging|rebase|squash|pr|prs|test|tests|lint|linter|format|run|running|" +
		"use|using|ask|review|approval|comments|docs|changelog|style|naming|write|deploy|release|install|edit|touch|answer|answers|reply|replies"

	// passing wording ties a sentence to this session or task.
	passing = "for now|right now|for the moment|today|tonight|yet|this time|this once|this session|the session|this conversation|this chat|" +
		"this task|this pr|this branch|this change|this case|this one|until|temporarily"
	// musing wording gives no instruction.
	musing = "never mind|nevermind|never been|always been|never seen|never saw|never heard|never got|always fails|always returns|always gets|" +
		"remember when|remember how|remember what|remember where|maybe|might|perhaps|not sure|i wonder|i guess|we could|we may|i will|ill|i hope"

	objecting = "dont|do not|stop|never|instead of|rather than|, not|, no ,|no need|shouldnt|should not|avoid"
	unaware   = "dont know|dont see|dont think|dont understand|dont worry|dont care|dont have|dont remember|not sure"

	// A message of more sentences is a brief, whose rules are for its own task.
	maxAside = 8
)

// Instruction is a sentence of a person's that may be worth keeping beyond its session.
type Instruction struct {
	Text string
	// Explicit says that its wording makes it last. Any other is a correction,
	// which is worth keeping once it has had to be made twice.
	Explicit bool
}

// Lasting returns the instructions in a message. Unlike a digest, which keeps
// what may still bind, it prefers a miss to a false alarm.
func Lasting(message string) (list []Instruction) {
	sentences := prose.Read(message).Sentences
	aside := len(sentences) <= maxAside
	for i, s := range sentences {
		has := func(phrases string) bool { return prose.Mentions(s.Text, phrases) }
		if s.Form == prose.Question || s.Form == prose.Nudge || has(passing) || has(musing) {
			continue
		}
		text := s.Text
		// "Do that from now on" and "From now on:" lean on a neighbour.
		if thin := len(prose.TopicsOf(text)) < 3; thin && strings.HasSuffix(text, ":") && i+1 < len(sentences) {
			text += " " + sentences[i+1].Text
		} else if thin && i > 0 && !s.Gap && has("this|that|it") {
			text = sentences[i-1].Text + " " + text
		}
		switch {
		case len(prose.TopicsOf(text)) == 0:
		case has(henceforth) || holdsAny(s.Text, henceforthStems) || aside && (has(habitual) || has(reminding) && has(practice)):
			list = append(list, Instruction{text, true})
		case aside && has(objecting) && !has(unaware):
			list = append(list, Instruction{s.Text, false})
		}
	}
	return list
}

// SaidIn reports whether a text makes the same point, by the words that they share.
func (i Instruction) SaidIn(text string) bool {
	if prose.Flat(i.Text) == prose.Flat(text) {
		return true
	}
	a, b := prose.TopicsOf(i.Text), prose.TopicsOf(text)
	shared := a.Shared(b)
	return shared >= 2 && 3*shared >= 2*min(len(a), len(b)) && 3*shared >= max(len(a), len(b))
}

func holdsAny(text, parts string) bool {
	return slices.ContainsFunc(strings.Split(parts, "|"), func(part string) bool { return strings.Contains(text, part) })
}
