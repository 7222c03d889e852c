package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrapping returns a Printer that wraps even when piped, for text that is only
// ever read by people.
func (p *Printer) Wrapping() *Printer {
	wrapping := *p
	wrapping.wraps = true
	return &wrapping
}

// Wrapped prints text after a prefix. On a terminal it is wrapped, with later
// lines indented to match; piped, it stays one line for grep.
func (p *Printer) Wrapped(prefix, text string) {
	if p.wraps {
		indent := Width(prefix)
		text = strings.ReplaceAll(wrap(text, max(p.width-indent, 20)), "\n", "\n"+strings.Repeat(" ", indent))
	}
	p.Line(prefix, text)
}

// WrappedIn prints text like Wrapped, with each line in a style.
func (p *Printer) WrappedIn(style func(string) string, text string) {
	if p.wraps {
		text = wrap(text, p.width)
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.Line(style(line))
	}
}

// Term is a thing to type, and what it means.
type Term struct{ Name, Meaning string }

// Terms prints an indented list, with each meaning wrapped beside its name, or
// below a name that is wider than limit.
func (p *Printer) Terms(terms []Term, limit int) {
	width := 0
	for _, t := range terms {
		if Width(t.Name) <= limit {
			width = max(width, Width(t.Name))
		}
	}
	for _, t := range terms {
		if Width(t.Name) > limit {
			p.Line("  ", p.Accent(t.Name))
			t.Name = ""
		}
		p.Wrapped("  "+Pad(p.Accent(t.Name), width+2), t.Meaning)
	}
}

// Code accents the parts of a line that stand in backticks.
func (p *Printer) Code(line string) string {
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = p.Accent(parts[i])
	}
	return strings.Join(parts, "`")
}

// wrap breaks lines at spaces, and inside a word only if no line could hold it.
// ansi.Wrap also breaks at hyphens, which splits the flags, ids and paths that
// people copy.
func wrap(text string, width int) string {
	var lines []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		var line string
		for i, word := range strings.Split(paragraph, " ") {
			switch {
			case i == 0:
				line = word
			case Width(line)+1+Width(word) <= width || Width(word) > width:
				line += " " + word
			case word != "":
				lines, line = append(lines, strings.TrimRight(line, " ")), word
			}
			if Width(line) > width {
				pieces := strings.Split(ansi.Hardwrap(line, width, false), "\n")
				lines, line = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
