// Package cuefile reads, checks and rewrites one MEMHOOKS.md: YAML between two
// lines of ---, then prose. The file comes from a repository, so nothing about
// it is trusted.
package cuefile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

const (
	// Name is what the file is called.
	Name = "MEMHOOKS.md"
	// LockName is the file beside it that writers lock.
	LockName = ".MEMHOOKS.md.lock"

	schema   = "memhooks/v2"
	maxBytes = 256 << 10
	bom      = "\uFEFF"
	fence    = "---"
)

// File is a MEMHOOKS.md without errors.
type File struct {
	Path               string
	Scope, Sensitivity tree.Value // a string, or null if unset
	Inherits           bool
	Queries            []Query
	Entities           []Item
	Resources          []Item
	Tags, Exclude      []string
	Backends           tree.Value
	Guidance           string

	doc         *tree.Document
	open, close string // the text before the YAML, and the text after it
}

// Query is one entry of recall_queries.
type Query struct {
	Text        string
	Priority    tree.Value // a float, or null if unset
	Roles, Tags []string
	Entities    []Item
	Resources   []Item
	Backends    tree.Value
	Value       tree.Value // in the order of plan-v1, without empty fields
	Written     tree.Value // as it is in the file
}

// Item is an entity or a resource.
type Item struct {
	Name  string
	Value tree.Value // in the order of plan-v1
}

// Identity is the same for items that are equal as whole values.
func (i Item) Identity() string { return i.Value.Identity() }

// Parse reads the text of the file at path. It returns every finding, and the
// file only if none of them is an error.
func Parse(path, text string) (*File, []Diagnostic) {
	f := &File{Path: path}
	front, err := f.split(text)
	if err == nil {
		// A line stands in for the opening fence, so that YAML counts lines as
		// the file does.
		f.doc, err = tree.ParseYAML("\n" + front)
	}
	if err == nil {
		err = checkTypes(f.doc.Root)
	}
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		return nil, []Diagnostic{Finding(Unreadable, path, syntax.Problem+invisibleCause(front)).at(syntax.At)}
	}
	c := checker{path: path}
	c.file(f)
	if FirstError(c.found) != nil {
		return nil, c.found
	}
	return f, c.found
}

// invisibleCause points to white space that looks right and is not. YAML tends
// to fail some lines after it, with a message about something else.
func invisibleCause(front string) string {
	const noBreak = "\u00A0"
	for i, line := range strings.Split(front, "\n") {
		switch line = strings.TrimLeft(line, " "); {
		case strings.HasPrefix(line, "\t") && !isBlank(line):
			return fmt.Sprintf("; line %d is indented with a tab, where YAML needs spaces", i+2)
		case strings.HasPrefix(strings.TrimPrefix(line, "-"), noBreak), strings.Contains(line, ":"+noBreak):
			return fmt.Sprintf("; line %d has a no-break space, where YAML needs a plain one", i+2)
		}
	}
	return ""
}

// split returns the frontmatter, and keeps the text around it.
func (f *File) split(text string) (string, error) {
	fail := func(at tree.Position, problem string) (string, error) {
		return "", &tree.SyntaxError{At: at, Problem: problem}
	}
	start := tree.Position{Line: 1, Column: 1}
	switch {
	case isBlank(strings.TrimPrefix(text, bom)):
		return fail(start, "the file is empty; it needs `schema: "+schema+"` between two lines of ---")
	case len(text) > maxBytes:
		return fail(tree.Position{}, fmt.Sprintf("the file is larger than the limit of %d KiB", maxBytes>>10))
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		return fail(start, "the file is UTF-16; save it as UTF-8")
	case !utf8.ValidString(text):
		return fail(tree.PositionOf(text, firstInvalidByte(text)), "the file is not UTF-8; save it as UTF-8")
	}
	first, rest, _ := strings.Cut(text, "\n")
	switch line := strings.TrimSpace(strings.TrimPrefix(first, bom)); {
	case strings.HasPrefix(line, fence+"\r"):
		return fail(start, "lines end in CR alone; save the file with LF or CRLF")
	case line != fence:
		return fail(start, "the first line must be ---, which opens the frontmatter, but is "+quote(line))
	}
	length, lines := 0, 1
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) == fence {
			f.open, f.close = first+"\n", rest[length:]
			f.Guidance = strings.TrimSpace(strings.ReplaceAll(f.close[len(line):], "\r\n", "\n"))
			return rest[:length], nil
		}
		length += len(line)
		lines++
	}
	return fail(tree.Position{Line: lines, Column: 1}, "no line of --- closes the frontmatter")
}

func firstInvalidByte(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// Blank returns the text of a new file with no cues.
func Blank(body string) string {
	if body != "" {
		body = "\n" + body
	}
	return fence + "\nschema: " + schema + "\ninherits: true\n" + fence + "\n" + body
}

// Written returns the queries as they are in the file.
func (f *File) Written() []tree.Value {
	return tree.Each(f.Queries, func(q Query) tree.Value { return q.Written }).Items
}

// Text returns the file's bytes.
func (f *File) Text() string { return f.open + f.doc.Text()[1:] + f.close }

// WithQueries returns the file with other queries, or the first error that it
// would then have. All else keeps its bytes as far as tree's Rewrite can.
func (f *File) WithQueries(queries []tree.Value) (*File, error) {
	root := f.doc.Root
	switch {
	case len(queries) > 0:
		root = root.With("recall_queries", tree.ListOf(queries...), fileKeys()...)
	case len(f.Queries) > 0:
		root = root.Without("recall_queries")
	}
	eol := "\n"
	if strings.HasSuffix(f.open, "\r\n") {
		eol = "\r\n"
	}
	front, err := f.doc.Rewrite(root, eol)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; nothing was changed", f.Path, err)
	}
	changed, found := Parse(f.Path, f.open+strings.TrimPrefix(front, "\n")+f.close)
	if err := FirstError(found); err != nil {
		return nil, fmt.Errorf("the change would break %w; nothing was changed", err)
	}
	return changed, nil
}
