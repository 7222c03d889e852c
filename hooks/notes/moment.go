package notes

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/carryover/carryover/digest"
)

// Moment says when a note is told: "always", "run WORDS", "edit GLOB" or
// "error". A note without one is told always.
type Moment string

// The moments that take no argument.
const (
	Always  Moment = "always" // in the briefing and the digest
	OnError Moment = "error"  // when an output holds the note's Quote
)

const (
	verbRun   = "run"
	verbEdit  = "edit"
	maxMoment = 200 // bytes
)

// ParseMoment checks a moment, and returns the one spelling that notes have.
func ParseMoment(text string) (Moment, error) {
	verb, arg, _ := strings.Cut(clean(text), " ")
	switch verb = strings.ToLower(verb); {
	case len(arg) > maxMoment:
		return "", fmt.Errorf("the moment is longer than %d bytes", maxMoment)
	case arg == "" && (verb == string(Always) || verb == string(OnError)):
		return Moment(verb), nil
	case verb == verbRun:
		if digest.CommandWords(arg) == nil {
			return "", fmt.Errorf("%q is not the start of one command", arg)
		}
		return Moment(verbRun + " " + arg), nil
	case verb == verbEdit:
		if glob := path.Clean(arg); arg != "" && doublestar.ValidatePattern(glob) {
			return Moment(verbEdit + " " + glob), nil
		}
		return "", fmt.Errorf("%q is not a pattern of file names", arg)
	}
	return "", fmt.Errorf("%q is not a moment: always, run WORDS, edit GLOB or error", text)
}

// split returns the moment's first word, and the words or the glob after it.
func (m Moment) split() (verb, arg string) {
	verb, arg, _ = strings.Cut(string(m), " ")
	return verb, arg
}

// within spells a glob in the project from its top, so that it holds in worktrees too.
func (m Moment) within(project string) Moment {
	if verb, glob := m.split(); verb == verbEdit && project != "" {
		return Moment(verbEdit + " " + strings.TrimPrefix(glob, filepath.ToSlash(project)+"/"))
	}
	return m
}

func (m Moment) isAlways() bool { return m == "" || m == Always }
