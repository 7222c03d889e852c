// Package cmdline writes commands for a person or an agent to run.
//
// On Windows the shell may be PowerShell or Git Bash, and nothing says which.
// So words are quoted in the few ways that both read alike.
package cmdline

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// Join returns the command that runs program, a name or a path, with args.
func Join(program string, args ...string) string {
	program = filepath.ToSlash(program)
	line := quote(program)
	// PowerShell takes a command that starts with a quote for a string.
	if windows := strings.Index(program, ":/") == 1 || strings.HasPrefix(program, "//"); windows && line != program {
		line = program[:2] + quotePieces(program[2:])
	}
	for _, arg := range args {
		line += " " + quote(arg)
	}
	return line
}

// In returns a command that changes to dir and then runs command.
func In(dir, command string) string {
	then := " && "
	if runtime.GOOS == "windows" {
		then = "; " // the PowerShell that comes with Windows has no &&
	}
	return Join("cd", filepath.ToSlash(dir)) + then + command
}

// apostrophes are what PowerShell takes for a single quote.
const apostrophes = "'‘’‚‛"

func isBare(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-+:=", r)
}

func quote(word string) string {
	needy := strings.IndexFunc(word, func(r rune) bool { return !isBare(r) })
	switch {
	case needy < 0 && word != "":
		return word
	case !strings.ContainsAny(word, apostrophes):
		return "'" + word + "'"
	case !strings.ContainsAny(word, "\"“”„$`\\!"):
		return `"` + word + `"`
	}
	// PowerShell joins quoted pieces only behind a bare one, as a path's start is.
	return word[:needy] + quotePieces(word[needy:])
}

// quotePieces puts apostrophes in double quotes, and all else in single ones.
func quotePieces(s string) string {
	var b strings.Builder
	open := ""
	for _, r := range s {
		mark := "'"
		if strings.ContainsRune(apostrophes, r) {
			mark = `"`
		}
		if mark != open {
			b.WriteString(open + mark)
			open = mark
		}
		b.WriteRune(r)
	}
	return b.String() + open
}
