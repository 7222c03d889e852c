package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unquote gives a word without its quotes. Expansions stay as written.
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
	}
	end := min(int(parts[0].End().Offset()), len(src))
	return src[min(int(parts[0].Pos().Offset()), end):end]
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

// core cuts from src what does not belong to the command proper.
func core(src string, stmts []*syntax.Stmt) string {
	from := coreStart(stmts)
	if slices.ContainsFunc(stmts, hasHereDocument) {
		return src[from:] // its body lies after the filters, so only the front can go
	}
	last := stmts[len(stmts)-1]
	end := min(int(last.End().Offset()), len(src))
	for !last.Background {
		b, ok := last.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		if last = b.Y; isPipe(b) && isFilter(b.Y) {
			last, end = b.X, min(int(b.X.End().Offset()), end)
		}
	}
	var out strings.Builder
	from = min(from, end)
	for _, s := range stmts {
		eachRedirect(s, func(r *syntax.Redirect) {
			if start, stop := int(r.Pos().Offset()), int(r.End().Offset()); from < start && start < stop && stop <= end && isOutput(r) && !feeds(r, src, src[stop:end]) {
				out.WriteString(strings.TrimRight(src[from:start], " \t"))
				from = stop
			}
		})
	}
	return strings.TrimSpace(out.String() + src[from:end])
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

// eachRedirect visits those of a chain of commands, and none inside an argument.
func eachRedirect(s *syntax.Stmt, visit func(*syntax.Redirect)) {
	if b, ok := s.Cmd.(*syntax.BinaryCmd); ok {
		eachRedirect(b.X, visit)
		eachRedirect(b.Y, visit)
	}
	for _, r := range s.Redirs {
		visit(r)
	}
}

func isOutput(r *syntax.Redirect) bool {
	return slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.DplOut, syntax.RdrAll, syntax.AppAll}, r.Op)
}

// feeds reports whether the rest of a script names the file that a redirection
// writes, and so would do something else without it.
func feeds(r *syntax.Redirect, src, rest string) bool {
	file := strings.Trim(src[min(r.Word.Pos().Offset(), r.End().Offset()):r.End().Offset()], `"'`)
	return r.Op != syntax.DplOut && file != "/dev/null" && strings.Contains(rest, file)
}

func hasHereDocument(s *syntax.Stmt) (found bool) {
	eachRedirect(s, func(r *syntax.Redirect) { found = found || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc })
	return found
}
