package facts

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellLine is what one call of Bash ran.
type shellLine struct {
	commands []string // those that do work, without redirections and filters
	dir      string   // the argument of the last cd
	// muddied says that the exit status may be a filter's or another command's.
	muddied bool
}

// parseLine finds no commands in a line that does not parse.
func parseLine(text string) (l shellLine) {
	if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
		l.add(text, file.Stmts...)
	}
	return l
}

func (l *shellLine) add(text string, stmts ...*syntax.Stmt) {
	for _, stmt := range stmts {
		switch c := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			l.add(text, c.X)
			l.muddied = l.muddied || c.Op != syntax.AndStmt
			if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
				l.add(text, c.Y)
			}
		case *syntax.Subshell:
			l.add(text, c.Stmts...)
		case *syntax.Block:
			l.add(text, c.Stmts...)
		case *syntax.TimeClause:
			if c.Stmt != nil {
				l.add(text, c.Stmt)
			}
		case *syntax.CallExpr:
			l.call(text, c, slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil }))
		default:
			l.muddied = true
		}
	}
}

// call leaves out a command with a here-document, since its words do not say what it ran.
func (l *shellLine) call(text string, c *syntax.CallExpr, hereDocument bool) {
	source := func(n syntax.Node) string {
		return text[min(int(n.Pos().Offset()), len(text)):min(int(n.End().Offset()), len(text))]
	}
	words := make([]string, max(len(c.Args), 4))
	for i, arg := range c.Args {
		words[i] = source(arg)
	}
	switch {
	case words[0] == "cd":
		l.dir = strings.Trim(words[1], `"'`)
	case words[0] == "" || hereDocument || onlyLooks(words):
		l.muddied = true
	default:
		l.commands = append(l.commands, source(c))
	}
}

// onlyLooks reports whether a command is one that an agent runs at any time
// without having to be told of it. words has at least four entries.
func onlyLooks(words []string) bool {
	switch words[0] {
	case "ls", "cat", "head", "tail", "wc", "pwd", "find", "grep", "rg", "sed", "awk", "echo", "printf", "sleep", "test", "[", "true":
		return true
	case "git":
		if words[1] == "-C" {
			words = words[2:]
		}
		return slices.Contains([]string{"status", "diff", "log", "show", "branch", "add"}, words[1])
	}
	return false
}
