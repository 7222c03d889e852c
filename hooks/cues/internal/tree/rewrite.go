package tree

import (
	"errors"
	"slices"
	"strings"
)

// lineBreaks end a line for YAML, but not for us.
const lineBreaks = "\r\u0085\u2028\u2029"

// Rewrite returns the document's text changed to hold root. Lines whose values
// did not change keep their bytes, new lines end in eol, and every comment
// stays. A list item counts as the same item if it has the same position.
//
// Where lines cannot be changed one by one (an alias shares what changed, or
// the whole is in flow style), the text is laid out anew below its comments.
func (d *Document) Rewrite(root Value, eol string) (string, error) {
	if root.Identity() == d.Root.Identity() {
		return d.text, nil
	}
	if d.Root.block && !strings.ContainsAny(strings.ReplaceAll(d.text, "\r\n", "\n"), lineBreaks) {
		p := d.patcher(eol)
		first, end := p.starts(d.Root)[0], p.contentEnd(0, len(p.lines))
		text := strings.Join(slices.Concat(p.lines[:first], p.collection(d.Root, root, end), p.lines[end:]), "")
		if p.err == nil && holds(text, root) {
			return text, nil
		}
	}
	p := d.patcher(eol)
	text := strings.Join(append(p.indent(p.comments(d.Root, 0, len(p.lines)), 0), p.encode(root, 0)...), "")
	if p.err == nil && !holds(text, root) {
		p.err = errors.New("the result would not read back as it was written")
	}
	return text, p.err
}

func holds(text string, want Value) bool {
	doc, err := ParseYAML(text)
	return err == nil && doc.Root.Identity() == want.Identity()
}

// patcher edits the lines of block-style YAML, counting them from 0. It goes
// by the usual layout, and leaves it to Rewrite to check the result.
type patcher struct {
	lines []string // each with its ending
	known map[string]bool
	eol   string
	err   error
}

func (d *Document) patcher(eol string) *patcher {
	return &patcher{lines: slices.Collect(strings.Lines(d.text)), known: d.comments, eol: eol}
}

// collection returns what replaces the lines from old's first child to end.
func (p *patcher) collection(old, now Value, end int) []string {
	starts := append(p.starts(old), end)
	first := p.lines[starts[0]]
	// A map in a list shares its first line with the item's dash. Set the dash
	// aside, and give it to whichever line comes first afterwards.
	column := len(first) - len(strings.TrimLeft(first, " "))
	if old.Kind == Map {
		column = old.Fields[0].Key.At.Column - 1
	}
	if !slices.IsSorted(starts) || column >= len(first) {
		p.err = errors.New("unusual layout")
		return nil
	}
	p.lines[starts[0]] = strings.Repeat(" ", column) + first[column:]

	var out []string
	next := 0 // the first old child that has not been dealt with
	gapBefore := func(i int, keepBlank bool) {
		if i == 0 {
			return
		}
		gap := p.lines[p.contentEnd(starts[i-1], starts[i]):starts[i]]
		if keepBlank || strings.TrimSpace(strings.Join(gap, "")) != "" {
			out = append(out, gap...)
		}
	}
	dropUpTo := func(i int) {
		for ; next < i; next++ {
			gapBefore(next, false)
			comments := p.comments(old.only(next), starts[next], p.contentEnd(starts[next], starts[next+1]))
			out = append(out, p.indent(comments, column)...)
		}
	}
	for n := range now.Len() {
		i := old.origin(now, n, next)
		if i < 0 {
			out = append(out, p.encode(now.only(n), column)...)
			continue
		}
		dropUpTo(i)
		gapBefore(i, len(out) > 0)
		out = append(out, p.child(old.only(i), now.only(n), starts[i], p.contentEnd(starts[i], starts[i+1]), column)...)
		next++
	}
	dropUpTo(old.Len())
	if i := slices.IndexFunc(out, isContent); i >= 0 && len(out[i]) > column {
		out[i] = first[:column] + out[i][column:]
	}
	return out
}

// child returns what replaces the lines of one item or field. Both old and
// now are collections of that one child.
func (p *patcher) child(old, now Value, start, end, column int) []string {
	if old.Identity() == now.Identity() {
		return p.lines[start:end]
	}
	if a, b := old.inner(), now.inner(); a.block && a.Kind == b.Kind && b.Len() > 0 {
		if first := p.starts(a)[0]; first >= start {
			return slices.Concat(p.lines[start:first], p.collection(a, b, end))
		}
	}
	comments, lines := p.comments(old, start, end), p.encode(now, column)
	if end == start+1 && len(comments) == 1 && len(lines) > 0 {
		lines[0] = strings.TrimSuffix(lines[0], p.eol) + " " + comments[0] + p.eol
		return lines
	}
	return append(p.indent(comments, column), lines...)
}

// starts returns the line of each key or dash of a block collection.
func (p *patcher) starts(v Value) []int {
	var starts []int
	for _, f := range v.Fields {
		starts = append(starts, min(f.Key.At.Line, len(p.lines))-1)
	}
	for _, item := range v.Items {
		line := min(item.At.Line, len(p.lines)) - 1
		for line > 0 && !strings.HasPrefix(strings.TrimLeft(p.lines[line], " "), "-") {
			line--
		}
		starts = append(starts, line)
	}
	return starts
}

// contentEnd moves end back over blank lines and comments.
func (p *patcher) contentEnd(start, end int) int {
	for end > start && !isContent(p.lines[end-1]) {
		end--
	}
	return end
}

func isContent(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}

// comments returns the comments on the lines that spell v.
func (p *patcher) comments(v Value, start, end int) []string {
	var comments []string
	// The library reports most comments but not all, so a # also starts one if
	// none of v's strings goes on in the same way.
	texts := v.Identity()
	inString := func(rest string) bool {
		if end := strings.IndexAny(rest, "\"'\\\t"); end >= 0 {
			rest = rest[:end]
		}
		return strings.Contains(texts, rest)
	}
	for _, line := range p.lines[start:end] {
		for i := range len(line) {
			if line[i] != '#' || i > 0 && line[i-1] != ' ' && line[i-1] != '\t' {
				continue
			}
			if comment := strings.TrimSpace(line[i:]); p.known[comment] || !inString(comment) {
				comments = append(comments, comment)
				break
			}
		}
	}
	return comments
}

func (p *patcher) encode(v Value, column int) []string {
	text, err := v.YAML()
	if err != nil {
		p.err = err
		return nil
	}
	return p.indent(strings.Split(strings.TrimSuffix(text, "\n"), "\n"), column)
}

func (p *patcher) indent(lines []string, column int) []string {
	for i, line := range lines {
		lines[i] = strings.Repeat(" ", column) + line + p.eol
	}
	return lines
}

// origin finds which of v's children, from the given one on, became now's nth.
func (v Value) origin(now Value, n, from int) int {
	at := now.childPosition(n)
	for i := from; i < v.Len() && at != (Position{}); i++ {
		if v.childPosition(i) == at {
			return i
		}
	}
	return -1
}

func (v Value) childPosition(i int) Position {
	if v.Kind == Map {
		return v.Fields[i].Key.At
	}
	return v.Items[i].At
}

// only returns a collection of v's kind with nothing but its ith child.
func (v Value) only(i int) Value {
	if v.Kind == Map {
		return MapOf(v.Fields[i])
	}
	return ListOf(v.Items[i])
}

// inner returns the value of a collection's first child.
func (v Value) inner() Value {
	if v.Kind == Map {
		return v.Fields[0].Value
	}
	return v.Items[0]
}
