package ui

import "github.com/charmbracelet/x/ansi"

// Width returns the cells that a line takes on a terminal.
func Width(line string) int { return ansi.StringWidth(line) }

// Cut shortens a line to width cells, with a mark at the cut.
func Cut(line string, width int) string { return ansi.Truncate(line, width, "…") }
