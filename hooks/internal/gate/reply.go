package gate

import (
	"slices"
	"strings"
	"unicode"
)

// ownLines returns the lines of a reply that are neither blank, code nor quoted.
func ownLines(reply string) (list []string) {
	fenced := false
	for line := range strings.Lines(reply) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		} else if !fenced && line != "" && line[0] != '>' {
			list = append(list, line)
		}
	}
	return list
}

// unlisted returns a line without its bullet or number, and whether it had one.
func unlisted(line string) (string, bool) {
	marker, rest, _ := strings.Cut(line, " ")
	if marker == "-" || marker == "*" || marker == "•" || len(marker) <= 3 && strings.ContainsAny(marker[len(marker)-1:], ".)") {
		return strings.TrimSpace(rest), true
	}
	return line, false
}

// Asks reports whether a reply ends by waiting for the user: a nudge would then
// bury the question. The options below a question, and one closing line, are
// part of it.
func Asks(reply string) bool {
	const reach = 2
	passed := 0
	for _, line := range slices.Backward(ownLines(reply)) {
		if hasQuestion(line) || passed == 0 && invites(line) {
			return true
		}
		if _, listed := unlisted(line); !listed && line[0] != '|' {
			if passed++; passed == reach {
				break
			}
		}
	}
	return false
}

// hasQuestion looks for a mark that ends a sentence, and so is in no address or code.
func hasQuestion(line string) bool {
	for i, part := range strings.Split(line, "`") {
		if i%2 == 0 && (strings.ContainsAny(part, "？؟") || slices.ContainsFunc(strings.Fields(part), func(word string) bool {
			return strings.HasSuffix(strings.TrimRight(word, `*_)"'!`), "?")
		})) {
			return true
		}
	}
	return false
}

// invites knows requests for an answer, but not the courtesy "let me know if".
func invites(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{
		"let me know which", "let me know what", "let me know how", "let me know whether", "tell me which", "please confirm", "please choose",
		"please provide", "please approve", "waiting for your", "awaiting your", "say the word",
	}, func(phrase string) bool { return strings.Contains(line, phrase) })
}

// promises reports whether a reply opens by taking a correction for a rule. The
// agent will not be able to keep that promise without a note.
func promises(reply string) bool {
	const opening = 300
	reply = strings.ReplaceAll(strings.ToLower(reply[:min(len(reply), opening)]), "’", "'")
	return slices.ContainsFunc([]string{"from now on", "going forward", "i'll remember", "i will remember"},
		func(phrase string) bool { return strings.Contains(reply, phrase) })
}

// Facts returns what the reply to a nudge says to remember: at most limit lines.
func Facts(reply string, limit int) (list []string) {
	const keyword = "remember:"
	for _, line := range ownLines(reply) {
		line, _ = unlisted(line)
		for _, wrap := range []string{"`", "**"} {
			if inner, ok := strings.CutPrefix(line, wrap); ok && strings.HasSuffix(inner, wrap) && !strings.HasPrefix(strings.ToLower(inner), keyword+wrap) {
				line = strings.TrimSuffix(inner, wrap)
			}
		}
		label, fact, _ := strings.Cut(line, ":")
		if !strings.EqualFold(strings.Trim(label, "*`")+":", keyword) {
			continue
		}
		if label[0] == '*' || label[0] == '`' {
			fact = strings.TrimLeft(fact, label[:1])
		}
		if fact = strings.TrimSpace(fact); !isBlank(fact) && len(list) < limit && !slices.Contains(list, fact) {
			list = append(list, fact)
		}
	}
	return list
}

// isBlank knows the ways of filling in the form with no fact.
func isBlank(fact string) bool {
	head, _, _ := strings.Cut(strings.NewReplacer(" — ", ",", " - ", ",", ";", ",", " (", ",").Replace(fact), ",")
	bare := strings.ToLower(strings.TrimFunc(head, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	return slices.Contains([]string{"", "fact", "none", "nothing", "n/a", "nothing to keep", "nothing worth keeping", "nothing to remember"}, bare)
}
