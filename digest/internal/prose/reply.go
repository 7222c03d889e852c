package prose

import (
	"slices"
	"strings"
)

// Acknowledges reports whether a reply opens by accepting a correction or a
// rule. The agent understood the message in whatever language it was written,
// so this is evidence that needs none of the user's keywords.
func Acknowledges(reply string) bool {
	w := wordsOf(reply[:min(len(reply), 300)])
	return w.starts("understood|noted|will do|sorry|apologies|my apologies|i apologize|my mistake|verstanden|entendido|compris") ||
		w.has("from now on|going forward|from here on|ill remember|wont do that|in mind") || w.holds("今後は|以后|앞으로는")
}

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

// Opening returns the start of a reply, where it says what it is about.
func Opening(reply string) string {
	const head = 300
	line, _, _ := strings.Cut(strings.TrimSpace(reply), "\n")
	if len(line) > head {
		return ""
	}
	return line
}

// Subject returns the first sentence of an Opening that names something.
func Subject(opening string) string {
	for _, s := range Sentences(opening) {
		if len(TopicsOf(s)) >= 4 {
			return s
		}
	}
	return ""
}

// Picks reports whether a message starts by choosing among a reply's options.
func Picks(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	letter := strings.Trim(first, "().,:")
	return len(letter) == 1 && letter != first && letter[0] >= 'A' && letter[0] <= 'E'
}

// Ending returns a reply's last lines, where its question and its plan stand.
func Ending(reply string) string {
	const tail = 600
	if len(reply) <= tail {
		return reply
	}
	_, lines, _ := strings.Cut(reply[len(reply)-tail:], "\n")
	return lines
}

// MayLookAhead is a quick test that every reply passes whose Intent is for later.
func MayLookAhead(reply string) bool {
	return slices.ContainsFunc([]string{"ext step", "Next", "fter that", "fterwards", "till need", "emain", "hen I"}, func(part string) bool {
		return strings.Contains(reply, part)
	})
}

// Intent returns the last sentence of a reply in which the agent says what it
// will do, and whether that looks beyond its very next call.
func Intent(reply string) (sentence string, later bool) {
	for _, line := range slices.Backward(strings.Split(reply, "\n")) {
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
