package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

// Wrapped prints text after a prefix. On a terminal it is wrapped, with later
// lines indented to match; piped, it stays one line for grep.
func (p *Printer) Wrapped(prefix, text string) {
	if !p.terminal {
		p.Line(prefix, text)
		return
	}
	indent := lipgloss.Width(prefix)
	text = ansi.Wrap(text, max(p.width-indent, 20), "")
	p.Line(prefix, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent)))
}

// Table prints rows in aligned columns. On a terminal, what does not fit is
// cut from the end of a row.
func (p *Printer) Table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], lipgloss.Width(cell))
		}
	}
	for _, row := range rows {
		var b strings.Builder
		for i, cell := range row {
			b.WriteString(cell + strings.Repeat(" ", widths[i]-lipgloss.Width(cell)+2))
		}
		line := strings.TrimRight(b.String(), " ")
		if p.terminal {
			line = ansi.Truncate(line, p.width, "…")
		}
		p.Line(line)
	}
}

// Bar draws a share between 0 and 1 in width cells.
func (p *Printer) Bar(share float64, width int) string {
	full := int(min(max(share, 0), 1)*float64(width) + 0.5)
	return p.Accent(strings.Repeat("█", full)) + p.Faint(strings.Repeat("░", width-full))
}

// Progress redraws a progress bar on a terminal, and erases it once done
// reaches total. Elsewhere it prints nothing.
func (p *Printer) Progress(label string, done, total int64) {
	if !p.terminal {
		return
	}
	line := ""
	if done < total {
		share := float64(done) / float64(total)
		line = fmt.Sprintf("%s %s %3.0f%%", label, p.Bar(share, 30), 100*share)
	}
	_, _ = fmt.Fprint(p.w, "\r", ansi.EraseEntireLine, line)
}

// Size spells a number of bytes.
func Size(n int64) string {
	value, units := float64(n), []string{"B", "kB", "MB", "GB", "TB"}
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	if value < 9.95 && units[0] != "B" {
		return fmt.Sprintf("%.1f %s", value, units[0])
	}
	return fmt.Sprintf("%.0f %s", value, units[0])
}

// Count spells a number with its noun, whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
