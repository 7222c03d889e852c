package notes

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/carryover/carryover/digest"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/links"
)

// maxOutput is how much of each end of an output is searched, in bytes.
const maxOutput = 32 << 10

// Occasion is what a call is about to do, or what it gave. One field is set.
type Occasion struct {
	Command string // a shell's line
	File    string // the absolute path of a file to be edited
	Output  string
}

// matcher is an Occasion in the forms that moments are compared with.
type matcher struct {
	commands [][]string
	paths    []string // with slashes: the absolute one, and those from the top of the project or worktree
	output   string   // bare
}

func newMatcher(project string, o Occasion) (m matcher) {
	switch {
	case o.Command != "":
		m.commands = digest.SimpleCommands(o.Command)
	case o.File != "":
		m.paths = spellings(project, o.File)
	case len(o.Output) > 2*maxOutput:
		m.output = bareOutput(o.Output[:maxOutput] + "…" + o.Output[len(o.Output)-maxOutput:])
	default:
		m.output = bareOutput(o.Output)
	}
	return m
}

func bareOutput(text string) string { return digest.Bare(redact.Plain(text)) }

func spellings(project, file string) []string {
	paths := []string{filepath.ToSlash(file)}
	file = resolved(file)
	root := top(filepath.Dir(file))
	if root != project && transcript.Project(root) != project && links.Top(transcript.Project(root)) != links.Top(project) { // not a worktree
		root = project
	}
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		paths = append(paths, filepath.ToSlash(rel))
	}
	return paths
}

func (m matcher) matches(n Note) bool {
	verb, arg := n.Moment.split()
	switch {
	case m.output != "":
		return n.awaitsOutput() && holds(m.output, n.Quote)
	case verb == verbRun && len(m.commands) > 0:
		words := digest.CommandWords(arg)
		return slices.ContainsFunc(m.commands, func(command []string) bool { return startsWith(command, words) })
	case verb == verbEdit:
		return slices.ContainsFunc(m.paths, func(file string) bool { return covers(arg, file) })
	}
	return false
}

func (n Note) awaitsOutput() bool { return n.Moment == OnError || n.Kind == Trap }

// startsWith compares whole words. Arguments may stand between those from the
// first option on, so `git push --force` is also `git push origin --force`. A
// program that is named without a folder is that program in any folder.
func startsWith(command, words []string) bool {
	lead := leading(words)
	if len(lead) == 0 || len(command) < len(lead) || !slices.Equal(command[1:len(lead)], lead[1:]) {
		return false
	}
	for _, word := range words[len(lead):] {
		if !slices.Contains(command[len(lead):], word) {
			return false
		}
	}
	return path.Clean(command[0]) == path.Clean(words[0]) || path.Base(command[0]) == words[0]
}

// leading returns a command's words before its first option.
func leading(words []string) []string {
	for i := 1; i < len(words); i++ {
		if strings.HasPrefix(words[i], "-") {
			return words[:i]
		}
	}
	return words
}

// oncePerQuote leaves out a lesson whose quote an earlier one has, under another moment.
func oncePerQuote(list []Note) []Note {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(n Note) bool {
		key := n.quoteKey()
		again := seen[key]
		seen[key] = key != ""
		return again
	})
}

// covers reads a glob as .gitignore does: one without a slash applies at any
// depth, and a folder stands for all that is below it.
func covers(glob, file string) bool {
	if isAbsolute(glob) != isAbsolute(file) {
		return false
	}
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	// Brackets are common in the names of routes, where they mean themselves.
	return glob == file || strings.HasPrefix(file, strings.TrimRight(glob, "/*")+"/") && strings.HasSuffix(glob, "/**") ||
		doublestar.MatchUnvalidated(glob, file) || !strings.HasSuffix(glob, "*") && doublestar.MatchUnvalidated(glob+"/**", file)
}

func isAbsolute(slashed string) bool { return filepath.IsAbs(filepath.FromSlash(slashed)) }

// holds reports whether a bare output has a quote, whatever stands where a
// secret was masked in it.
func holds(output, quote string) bool {
	parts := unmasked(quote)
	for _, part := range parts {
		_, rest, found := strings.Cut(output, part)
		if output = rest; !found {
			return false
		}
	}
	return len(parts) > 0
}

// unmasked returns the parts of a quote around its masks, bare.
func unmasked(quote string) (parts []string) {
	for quote != "" {
		before, after, _ := strings.Cut(quote, "[redacted ")
		if part := digest.Bare(before); part != "" {
			parts = append(parts, part)
		}
		_, quote, _ = strings.Cut(after, "]")
	}
	return parts
}
