package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A position is how a command stands in its script.
type position struct {
	decides bool // its failure is the script's
	depth   int
}

// aside is the position of a command whose status the script drops.
func (p position) aside() position { return position{depth: p.depth} }

// A walker collects steps in the order that they are written.
type walker struct {
	src, dir string
	pipefail bool
	steps    []Step
	asides   [][]string
	tooDeep  bool
}

func (w *walker) list(stmts []*syntax.Stmt, p position) {
	for i, s := range stmts {
		// set -e is not trusted: Bash ignores it in a script that is evaluated inside an && list.
		w.stmt(s, position{p.decides && i == len(stmts)-1, p.depth})
	}
}

func (w *walker) stmt(s *syntax.Stmt, p position) {
	if p.depth++; p.depth > maxDepth {
		w.tooDeep = true
		return
	}
	if s.Background || s.Negated {
		p = p.aside()
	}
	switch c := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(c, p)
	case *syntax.BinaryCmd:
		w.stmt(c.X, position{p.decides && (c.Op == syntax.AndStmt || isPipe(c) && w.pipefail), p.depth})
		if !isPipe(c) || !isFilter(c.Y) {
			w.stmt(c.Y, p)
		} else if filter, ok := c.Y.Cmd.(*syntax.CallExpr); ok {
			w.asides = append(w.asides, w.words(filter))
		}
	case *syntax.Block:
		w.list(c.Stmts, p)
	case *syntax.Subshell:
		outer := w.dir
		w.list(c.Stmts, p)
		w.dir = outer
	case *syntax.TimeClause:
		if c.Stmt != nil {
			w.stmt(c.Stmt, p)
		}
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			w.list(c.Cond, p.aside())
			w.list(c.Then, p)
		}
	case *syntax.WhileClause:
		w.list(c.Cond, p.aside())
		w.list(c.Do, p.aside())
	case *syntax.ForClause:
		w.list(c.Do, p.aside())
	case *syntax.CaseClause:
		for _, item := range c.Items {
			w.list(item.Stmts, p.aside())
		}
	case *syntax.TestClause:
		w.steps = append(w.steps, Step{Typed: []string{"[["}, Words: []string{"test"}, Effect: Looks, Decides: p.decides})
	}
}

func (w *walker) words(c *syntax.CallExpr) []string {
	args := make([]string, len(c.Args))
	for i, word := range c.Args {
		args[i] = unquote(w.src, word.Parts, false)
	}
	return args
}

func (w *walker) call(c *syntax.CallExpr, p position) {
	args := w.words(c)
	for _, word := range c.Args {
		w.substitutions(word.Parts, p)
	}
	for _, assign := range c.Assigns {
		if assign.Value != nil {
			w.substitutions(assign.Value.Parts, p)
		}
	}
	switch name := arg(args, 0); {
	case name == "" || name == "exit":
	case name == "cd" || name == "pushd":
		w.dir, w.asides = joinDir(w.dir, arg(skipFlags(args[1:], ""), 0)), append(w.asides, args)
	case name == "set":
		w.pipefail = w.pipefail || has(args, "pipefail")
	case in(name, "bash sh zsh") && len(args) == 3 && in(args[1], "-c -lc") && p.depth < 8 && w.nested(args[2], p):
	default:
		words, dir := unwrap(args)
		w.steps = append(w.steps, Step{Typed: args, Words: words, Dir: joinDir(w.dir, dir), Effect: effectOf(words), Decides: p.decides})
	}
}

// substitutions adds the commands inside $(…), but for a cat that only passes on a here-document.
func (w *walker) substitutions(parts []syntax.WordPart, p position) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			w.substitutions(part.Parts, p)
		case *syntax.CmdSubst:
			if len(part.Stmts) != 1 || program(part.Stmts[0]) != "cat" || !hasHereDocument(part.Stmts[0]) {
				w.list(part.Stmts, p.aside())
			}
		}
	}
}

// nested adds the steps of a script that is another shell's argument, if it parses.
func (w *walker) nested(script string, p position) bool {
	file := parse(script)
	if file != nil {
		inner := walker{src: script, dir: w.dir, steps: w.steps, asides: w.asides}
		inner.list(file.Stmts, p)
		w.steps, w.asides, w.tooDeep = inner.steps, inner.asides, w.tooDeep || inner.tooDeep
	}
	return file != nil
}

func joinDir(dir, to string) string {
	const longest = 4096 // or a long row of cd commands would cost quadratic time
	switch {
	case to == "":
		return dir
	case dir == "" || len(dir) > longest || strings.ContainsAny(to[:1], "/~$`") || len(to) > 1 && to[1] == ':':
		return to
	}
	return path.Join(dir, to)
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// program is the first word of s, if s is a simple command.
func program(s *syntax.Stmt) string {
	if c, ok := s.Cmd.(*syntax.CallExpr); ok && len(c.Args) > 0 {
		return c.Args[0].Lit()
	}
	return ""
}

// isFilter reports whether s, at the end of a pipe, only selects or shapes output.
func isFilter(s *syntax.Stmt) bool {
	return in(program(s), "tail head grep egrep fgrep rg tee sed awk cut sort uniq wc cat less more tr jq column nl tac xcpretty xcbeautify Select-Object Select-String")
}
