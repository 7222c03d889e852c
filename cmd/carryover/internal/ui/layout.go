package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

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
			b.WriteString(Pad(cell, widths[i]+2))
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
