package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A position is how a command stands in its script.
type position struct {
	decides    bool // its failure is the script's
	ran        bool // it was started, if the script exits 0
	passed     bool // it succeeded, if the script exits 0
	filtered   bool
	background bool
	fed        bool // its input is a pipe or a here-document
	input      string
	depth      int
}

// aside is the position of a command whose status the script drops.
func (p position) aside() position {
	p.decides, p.passed = false, false
	return p
}

// maybe is the position of a command that may be skipped.
func (p position) maybe() position {
	p.ran, p.passed = false, false
	return p
}

// shellState is what a subshell does not hand back.
type shellState struct {
	dir, previous string
	pipefail      bool
	mayHaveExited bool
}

// A walker collects steps in the order that they are written.
type walker struct {
	shellState
	src     string
	steps   []Step
	tooDeep bool
}

func (w *walker) list(stmts []*syntax.Stmt, p position) {
	for i, s := range stmts {
		// set -e is not trusted: Bash ignores it in a script that is evaluated inside an && list.
		if i == len(stmts)-1 {
			w.stmt(s, p)
		} else {
			w.stmt(s, p.aside())
		}
	}
}

func (w *walker) stmt(s *syntax.Stmt, p position) {
	if p.depth++; p.depth > maxDepth {
		w.tooDeep = true
		return
	}
	if s.Background || s.Negated {
		p = p.aside()
		p.background = p.background || s.Background
	}
	first := len(w.steps)
	writes := w.redirects(s, &p)
	switch c := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(c, p)
	case *syntax.BinaryCmd:
		w.binary(c, p)
	case *syntax.Block:
		w.list(c.Stmts, p)
	case *syntax.Subshell:
		outer := w.shellState
		w.list(c.Stmts, p)
		w.shellState = outer
	case *syntax.TimeClause:
		if c.Stmt != nil {
			w.stmt(c.Stmt, p)
		}
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			w.list(c.Cond, p.aside())
			p = p.maybe()
			w.list(c.Then, p)
		}
	case *syntax.WhileClause:
		w.list(c.Cond, p.aside())
		w.list(c.Do, p.aside().maybe())
	case *syntax.ForClause:
		w.list(c.Do, p.aside().maybe())
	case *syntax.CaseClause:
		for _, item := range c.Items {
			w.list(item.Stmts, p.aside().maybe())
		}
	case *syntax.FuncDecl:
		outer := w.shellState
		w.stmt(c.Body, p.aside().maybe())
		w.shellState = outer
	case *syntax.TestClause:
		text := source(w.src, c)
		w.add(Step{Text: text, Key: text, Words: []string{"test"}, Kind: Look, Dir: w.dir}, p)
	}
	if len(writes) > 0 && len(w.steps) == first {
		text := source(w.src, s)
		w.add(Step{Text: text, Key: text, Words: []string{":"}, Kind: Edit, Dir: w.dir}, p)
	}
	w.wrote(writes)
}

// wrote adds paths to the latest step.
func (w *walker) wrote(paths []string) {
	if len(paths) == 0 || len(w.steps) == 0 {
		return
	}
	last := &w.steps[len(w.steps)-1]
	last.Writes = append(last.Writes, paths...)
	if last.Kind == Look {
		last.Kind = Edit
	}
}

// redirects applies the redirections of s to p, and gives the files that they write.
func (w *walker) redirects(s *syntax.Stmt, p *position) (writes []string) {
	for _, r := range s.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			if p.fed = true; r.Hdoc != nil {
				p.input = hereDocument(w.src, r.Hdoc)
			}
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			p.filtered = p.filtered || r.N == nil || r.N.Value == "1"
			if name := literal(w.src, r.Word); isFile(name) {
				writes = append(writes, name)
			}
		}
	}
	return writes
}

func (w *walker) binary(c *syntax.BinaryCmd, p position) {
	switch {
	case c.Op == syntax.AndStmt:
		w.stmt(c.X, p)
		p.ran = p.passed
		w.stmt(c.Y, p)
	case c.Op == syntax.OrStmt && exitsNonZero(c.Y):
		w.stmt(c.X, p)
	case c.Op == syntax.OrStmt:
		w.stmt(c.X, p.aside())
		w.stmt(c.Y, p.maybe())
	default:
		w.pipe(c, p)
	}
}

func (w *walker) pipe(c *syntax.BinaryCmd, p position) {
	left, outer := p, w.shellState
	if !w.pipefail {
		left = p.aside()
	}
	left.filtered = true
	w.stmt(c.X, left)
	w.shellState = outer
	p.fed = true
	if !isFilter(c.Y) {
		w.stmt(c.Y, p)
		w.shellState = outer
		return
	}
	w.wrote(w.redirects(c.Y, &p))
	if call, ok := c.Y.Cmd.(*syntax.CallExpr); ok && program(c.Y) == "tee" {
		w.wrote(written(literals(w.src, call.Args)))
	}
}

func (w *walker) call(c *syntax.CallExpr, p position) {
	if len(c.Args) == 0 {
		return
	}
	args := literals(w.src, c.Args)
	if w.builtin(args) {
		return
	}
	if in(args[0], "bash sh zsh") && len(args) == 3 && in(args[1], "-c -lc") && len(c.Assigns) == 0 && p.depth < 8 {
		if file := parse(args[2]); file != nil {
			inner := walker{src: args[2], steps: w.steps, shellState: shellState{dir: w.dir, mayHaveExited: w.mayHaveExited}}
			inner.list(file.Stmts, p)
			w.steps, w.tooDeep = inner.steps, w.tooDeep || inner.tooDeep
			return
		}
	}
	step := Step{Text: source(w.src, c), Dir: w.dir, Input: p.input, Typed: slices.Clone(args)}
	words, contained := unwrap(args)
	step.Key = key(w.src, c, args, len(args)-len(words))
	called := words[0]
	words[0] = baseName(called)
	if words[0] == "git" {
		words, step.Dir = gitWords(words, w.dir)
	}
	step.Words, step.Kind = words, classify(called, words, p.fed)
	if !contained && step.Kind != Look {
		step.Writes = written(words)
	}
	w.add(step, p)
}

func (w *walker) add(s Step, p position) {
	s.Decides, s.Certain, s.Filtered, s.Background = p.decides, p.ran && !w.mayHaveExited, p.filtered, p.background
	w.steps = append(w.steps, s)
}

// builtin applies a command that changes only the shell, and reports whether args is one.
func (w *walker) builtin(args []string) bool {
	switch args[0] {
	case "cd", "pushd":
		to := arg(skipFlags(args[1:], ""), 0)
		switch to {
		case "-":
			w.dir, w.previous = w.previous, w.dir
		case "":
			w.dir, w.previous = "~", w.dir
		default:
			w.dir, w.previous = joinDir(w.dir, to), w.dir
		}
	case "popd":
		w.dir = w.previous
	case "set":
		for i, a := range args {
			if a == "pipefail" {
				w.pipefail = isFlag(args[i-1])
			}
		}
	case "exit", "return":
		w.mayHaveExited = w.mayHaveExited || !nonZero(arg(args, 1))
	default:
		return false
	}
	return true
}

// maxDir keeps a long row of cd commands from costing quadratic time.
const maxDir = 4096

func joinDir(dir, to string) string {
	switch {
	case to == "":
		return dir
	case dir == "" || len(dir) > maxDir || strings.IndexByte("/~$`", to[0]) >= 0 || len(to) > 1 && to[1] == ':':
		return to
	case strings.ContainsAny(dir, "$`~"): // .. must not cancel what was not expanded
		return dir + "/" + to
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
	return in(program(s), "tail head grep egrep fgrep rg tee sed awk cut sort uniq wc cat less more tr jq column nl tac xcpretty xcbeautify")
}

func exitsNonZero(s *syntax.Stmt) bool {
	c, ok := s.Cmd.(*syntax.CallExpr)
	return ok && program(s) == "exit" && len(c.Args) == 2 && nonZero(c.Args[1].Lit())
}

func nonZero(status string) bool { return status != "" && status[0] >= '1' && status[0] <= '9' }
