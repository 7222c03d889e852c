package digest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/carryover/carryover/digest/internal/shell"
)

// SimpleCommands returns the words of each simple command in a shell's line,
// after any assignments. A command inside a wrapper such as sudo or timeout is
// listed both with and without it.
func SimpleCommands(line string) (list [][]string) {
	for _, step := range shell.Parse(line).Steps {
		if list = append(list, step.Words); len(step.Typed) > 0 && !slices.Equal(step.Typed, step.Words) {
			list = append(list, step.Typed)
		}
	}
	return list
}

// Bare returns a text in the form in which quotes are compared: in lower case,
// and without white space, quotation marks and Markdown's emphasis.
func Bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r) || r == '`' || r == '*' || r == '\\' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
