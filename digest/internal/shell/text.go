package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func source(src string, n syntax.Node) string {
	end := min(int(n.End().Offset()), len(src))
	return src[min(int(n.Pos().Offset()), end):end]
}

func literals(src string, words []*syntax.Word) []string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = literal(src, w)
	}
	return out
}

// literal is a word without its quotes. Expansions stay as written.
func literal(src string, w *syntax.Word) string { return unquote(src, w.Parts, false) }

func unquote(src string, parts []syntax.WordPart, quoted bool) string {
	if len(parts) != 1 {
		var b strings.Builder
		for i := range parts {
			b.WriteString(unquote(src, parts[i:i+1], quoted))
		}
		return b.String()
	}
	switch p := parts[0].(type) {
	case *syntax.Lit:
		return unescape(p.Value, quoted)
	case *syntax.SglQuoted:
		return p.Value
	case *syntax.DblQuoted:
		return unquote(src, p.Parts, true)
	case *syntax.CmdSubst:
		if len(p.Stmts) == 1 && program(p.Stmts[0]) == "cat" && len(p.Stmts[0].Redirs) == 1 && p.Stmts[0].Redirs[0].Hdoc != nil {
			return hereDocument(src, p.Stmts[0].Redirs[0].Hdoc)
		}
	}
	return source(src, parts[0])
}

func hereDocument(src string, body *syntax.Word) string {
	if len(body.Parts) == 1 {
		return strings.TrimRight(body.Lit(), "\n\t")
	}
	var b strings.Builder
	for _, part := range body.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			b.WriteString(lit.Value)
		} else {
			b.WriteString(source(src, part))
		}
	}
	return strings.TrimRight(b.String(), "\n\t")
}

func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("\"\\$`", s[i+1]) >= 0) {
			i++
		}
		out = append(out, s[i])
	}
	return string(out)
}

// key joins a command's assignments and arguments, less timing wrappers and
// cosmetic flags. The program inside any wrappers is args[inner].
func key(src string, c *syntax.CallExpr, args []string, inner int) string {
	var b strings.Builder
	b.Grow(len(source(src, c)))
	add := func(word string) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		if word == "" || strings.Contains(word, " ") {
			word = "'" + word + "'"
		}
		b.WriteString(word)
	}
	for _, a := range c.Assigns {
		if a.Name == nil || !in(a.Name.Value, "NO_COLOR FORCE_COLOR CLICOLOR CARGO_TERM_COLOR TERM RUST_BACKTRACE PYTHONUNBUFFERED") {
			add(source(src, a))
		}
	}
	name, start := baseName(args[inner]), 0
	for start < inner && in(baseName(args[start]), "timeout gtimeout time nice stdbuf") {
		start = len(args) - len(wrapped(args[start:]))
	}
	for i := start; i < len(args); i++ {
		if i <= inner || !cosmetic(name, args[i]) && (args[i] != "--" || !allCosmetic(name, args[i+1:])) {
			add(args[i])
		}
	}
	return b.String()
}

// cosmetic reports whether a flag changes only how much a program prints, or in what colour.
func cosmetic(program, flag string) bool {
	if !isFlag(flag) {
		return false
	}
	switch name, _, _ := strings.Cut(flag, "="); name {
	case "--verbose", "--quiet", "--silent", "--color", "--colour", "--no-color", "--no-colors", "--no-ansi", "--no-progress",
		"--nocapture", "--no-capture", "--show-output", "--tb", "--no-header", "--console", "--nologo", "--disable-warnings", "--reporter":
		return true
	case "-v", "-vv", "-vvv", "-q", "-qq": // -v means something else to grep, docker and many more
		return in(program, "go pytest unittest cargo mvn mvnw gradle gradlew ruff mypy pip golangci-lint swift curl tox")
	case "-s", "-sv", "-vs":
		return program == "pytest"
	}
	return false
}

func allCosmetic(program string, flags []string) bool {
	for _, f := range flags {
		if !cosmetic(program, f) {
			return false
		}
	}
	return true
}

// core cuts from src what does not belong to the command proper.
func core(src string, stmts []*syntax.Stmt) string {
	if strings.Contains(src, "<<") && hasHereDocument(stmts) {
		// The body of a here-document lies after the filters, so only the front can go.
		return src[coreStart(stmts):]
	}
	last := stmts[len(stmts)-1]
	end := min(int(last.End().Offset()), len(src))
	for !last.Background {
		b, ok := last.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		if last = b.Y; isPipe(b) && isFilter(b.Y) && (len(b.Y.Redirs) == 0 || onlyNoise(b.Y.Redirs)) {
			last, end = b.X, min(int(b.X.End().Offset()), end)
		}
	}
	var out strings.Builder
	from := min(coreStart(stmts), end)
	var visit func(s *syntax.Stmt)
	visit = func(s *syntax.Stmt) {
		if b, ok := s.Cmd.(*syntax.BinaryCmd); ok {
			visit(b.X)
			visit(b.Y)
		}
		for i, r := range s.Redirs {
			if start, stop := int(r.Pos().Offset()), int(r.End().Offset()); from < start && start < stop && stop <= end && onlyNoise(s.Redirs[i:i+1]) {
				out.WriteString(strings.TrimRight(src[from:start], " \t"))
				from = stop
			}
		}
	}
	for _, s := range stmts {
		visit(s)
	}
	return strings.TrimSpace(out.String() + src[from:end])
}

// hasHereDocument reports whether a command of the script itself, not one inside an argument, has one.
func hasHereDocument(stmts []*syntax.Stmt) (found bool) {
	syntax.Walk(&syntax.File{Stmts: stmts}, func(n syntax.Node) bool {
		if r, ok := n.(*syntax.Redirect); ok && (r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc) {
			found = true
		}
		switch n.(type) {
		case nil, *syntax.File, *syntax.Stmt, *syntax.BinaryCmd:
			return true
		}
		return false
	})
	return found
}

// onlyNoise reports whether every redirection is 2>&1 or 2>/dev/null.
func onlyNoise(redirs []*syntax.Redirect) bool {
	for _, r := range redirs {
		if r.N == nil || r.N.Value != "2" || r.Word == nil || !in(r.Word.Lit(), "1 /dev/null") {
			return false
		}
	}
	return true
}

// coreStart is the offset of the first command that is not a leading cd.
func coreStart(stmts []*syntax.Stmt) int {
	for len(stmts) > 1 && program(stmts[0]) == "cd" {
		stmts = stmts[1:]
	}
	start := stmts[0].Pos()
	for s := stmts[0]; ; {
		b, ok := s.Cmd.(*syntax.BinaryCmd)
		if !ok {
			return int(start.Offset())
		}
		if s = b.X; b.Op == syntax.AndStmt && program(s) == "cd" {
			start = b.Y.Pos()
		}
	}
}
