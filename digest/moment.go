package digest

import (
	"slices"

	"github.com/carryover/carryover/digest/internal/lesson"
	"github.com/carryover/carryover/digest/internal/shell"
)

// SimpleCommands returns the words of each simple command in a shell's line,
// after any assignments. A command inside a wrapper such as sudo or timeout is
// listed both with and without it.
func SimpleCommands(line string) (list [][]string) {
	script := shell.Parse(line)
	for _, step := range script.Steps {
		if list = append(list, step.Words); !slices.Equal(step.Typed, step.Words) {
			list = append(list, step.Typed)
		}
	}
	return append(list, script.Asides...)
}

// Bare returns a text in the form in which quotes are compared: in lower case,
// and without white space, quotation marks and Markdown's emphasis.
func Bare(text string) string { return lesson.Bare(text) }

// ShowsText reports whether a shell's line prints what a file or a server holds,
// as cat, grep and curl do. Such output may mention an error that did not happen.
func ShowsText(line string) bool { return shell.Parse(line).Has(shell.Shows) }
