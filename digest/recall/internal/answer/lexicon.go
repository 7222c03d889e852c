package answer

import (
	"strings"

	"github.com/carryover/carryover/digest/internal/prose"
)

// intent is a set of the kinds of fact that a question asks for.
type intent uint8

const (
	reason intent = 1 << iota
	failure
	decision
	rule
)

// wording has, for one intent, the words with which a question asks for it and
// the phrases by which a sentence shows that it gives it.
type wording struct {
	intent         intent
	asking, giving string
}

func wordings() [4]wording {
	return [...]wording{
		{
			reason, " why reason reasons rationale motivation purpose ",
			"because|so that|to avoid|to prevent|the reason|due to|otherwise|rationale|thats why|which is why|on purpose|intentional|intentionally",
		},
		{
			failure, " bug bugs failure failures fail fails failed failing error errors problem problems issue issues incident incidents" +
				" regression regressions regressed fix fixes fixed broke broken break breaks wrong pitfall pitfalls gotcha gotchas mistake mistakes ",
			"root cause|caused by|the cause|the bug|a bug|the fix was|the fix is|fixed by|the problem was|the problem is|the issue was|the issue is|" +
				"regression|broke|breaks|crashed|failed because|fails because|failed when|fails when|workaround",
		},
		{
			decision, " decision decisions decide decided choose chose chosen choice choices reject rejected approach approaches alternative alternatives" +
				" agree agreed abandoned tried tradeoff tradeoffs trade-off trade-offs design designed architecture architectural ",
			"decided|we chose|i chose|was chosen|we agreed|rejected|abandoned|settled on|went with|instead of|rather than|in favor of|in favour of",
		},
		{
			rule, " should must rule rules convention conventions constraint constraints policy policies requirement requirements invariant invariants" +
				" guideline guidelines standard standards boundaries non-negotiable preference preferences prefer preferred allowed forbidden ",
			"must|never|always|the rule|convention|is required|not allowed",
		},
	}
}

const (
	// framing words could stand in a question about anything.
	framing = " previous previously prior earlier past current currently recent recently known existing major important" +
		" unresolved remain remains far here last ever still already often usually exactly now" +
		" use used uses using keep kept keeps make made makes done go goes going went come comes came back get gets got take takes" +
		" involve involves involved apply applies affect affects affected relate related regarding concerning exist exists happen happened happens" +
		" work works working handle handled written write need needs needed know remember recall learn learned learnt lesson lessons" +
		" say said told want wanted follow followed change changed changes changing touching editing seen found way ways thing things" +
		" code files file directory folder project codebase repo repository user" +
		" warum wieso weshalb wie welche welcher wird werden wurde wir der das pourquoi quel quels quelle quelles les des sont nous" +
		" por qué cómo cuál cuáles los las почему зачем как какие мы "

	// qualifying words say where a failure was met, and not what it was about.
	qualifying = " production real serious common "

	// naming words ask for a kind of fact at the end of a noun phrase, as in "a
	// parse error", but name the subject at its start, as in "error handling".
	naming = " error issue bug design rule policy decision constraint failure file directory folder project user code standard repo "

	// narrating openers announce a step, which says nothing of how things are.
	narrating = "let me|lets|ill|i will|i need|im going|now|next|want me|would you|should i|if you"
)

func isIn(word, list string) bool { return strings.Contains(list, " "+word+" ") }

// asks returns the kind of fact that a word of a question asks for, if any.
func asks(word string) intent {
	for _, w := range wordings() {
		if isIn(word, w.asking) {
			return w.intent
		}
	}
	return 0
}

// gives reports whether a text is worded as one of the wanted kinds of fact.
func gives(text string, wanted intent) bool {
	for _, w := range wordings() {
		if w.intent&wanted != 0 && prose.Mentions(text, w.giving) {
			return true
		}
	}
	return false
}
