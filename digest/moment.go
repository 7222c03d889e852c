package digest

import (
	"github.com/carryover/carryover/digest/internal/lesson"
	"github.com/carryover/carryover/digest/internal/shell"
)

// SimpleCommands returns the words of each simple command in a shell's line,
// after any assignments. A command inside a wrapper such as sudo or timeout is
// listed both with and without it.
func SimpleCommands(line string) [][]string { return shell.Parse(line).Commands() }

// CommandWords reads the words of a run moment as a call's are read, so that
// quoting and assignments make no difference. It returns nil unless they are one command.
func CommandWords(text string) []string { return shell.OneCommand(text) }

// Bare returns a text in the form in which quotes are compared: in lower case,
// and without white space, quotation marks and Markdown's emphasis.
func Bare(text string) string { return lesson.Bare(text) }

// ShowsText reports whether a shell's line prints what a file or a server holds,
// as cat, grep and curl do. Such output may mention an error that did not happen.
func ShowsText(line string) bool { return shell.Parse(line).Has(shell.Shows) }
