package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// WrappedIn prints text like Wrapped, with each line in a style.
func (p *Printer) WrappedIn(style func(string) string, text string) {
	if p.terminal {
		text = ansi.Wrap(text, p.width, "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.Line(style(line))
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
