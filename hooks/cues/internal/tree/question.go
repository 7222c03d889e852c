package tree

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// standIn is a Unicode noncharacter, which is set aside for uses such as this.
const standIn = '\uFDD0'

// hideQuestionMarks replaces each ? that follows other text with standIn,
// which keeps every position. YAML allows [Why?] and {query: Why?}, and cues
// are questions, but the library ends a plain scalar in flow style at any ?.
// Text that could spell standIn itself is left as it is.
func hideQuestionMarks(text string) string {
	if strings.ContainsRune(text, standIn) || strings.Contains(strings.ToUpper(text), "FDD0") {
		return text
	}
	last := '\n'
	return strings.Map(func(r rune) rune {
		if r == '?' && !strings.ContainsRune("\n-?:,[{", last) {
			r = standIn
		}
		if r != ' ' && r != '\t' {
			last = r
		}
		return r
	}, text)
}

func restoreQuestionMarks(n *yaml.Node) {
	for _, s := range []*string{&n.Value, &n.HeadComment, &n.LineComment, &n.FootComment} {
		*s = strings.ReplaceAll(*s, string(standIn), "?")
	}
	for _, child := range n.Content {
		restoreQuestionMarks(child)
	}
}
