package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Width returns the cells that a line takes on a terminal.
func Width(line string) int { return ansi.StringWidth(line) }

// Pad fills a line with spaces up to width cells.
func Pad(line string, width int) string {
	return line + strings.Repeat(" ", max(width-Width(line), 0))
}

// Cut shortens a line to width cells, with a mark at the cut.
func Cut(line string, width int) string { return ansi.Truncate(line, width, "…") }

// Abridge shortens a name to width cells by cutting its middle, since names
// that begin alike tend to differ at the end.
func Abridge(name string, width int) string {
	if Width(name) <= width {
		return name
	}
	tail := []rune(name)
	for Width(string(tail)) > width/3 {
		tail = tail[1:]
	}
	return Cut(name, width-Width(string(tail))) + string(tail)
}
