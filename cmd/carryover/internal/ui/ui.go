// Package ui draws carryover's output for people.
//
// The rules: reports go to stdout; errors, hints, questions and progress to
// stderr. Output is plain when piped or under NO_COLOR, and says the same
// either way. Only the terminal's own sixteen colours are used, so that light
// and dark themes both work and the terminal is never queried. Layouts hold at
// 80 columns.
package ui

import (
	"fmt"
	"io"
	"os"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
	"golang.org/x/term"
)

const (
	defaultWidth = 80
	maxWidth     = 110
)

// Printer writes to one stream. Write errors are dropped: a closed pipe ends
// the process anyway.
type Printer struct {
	w        io.Writer
	renderer *lipgloss.Renderer
	terminal bool
	wraps    bool
	width    int
}

// New returns a Printer that styles its output if f is a terminal that wants it.
func New(f *os.File, getenv func(string) string) *Printer {
	p := &Printer{w: f, renderer: lipgloss.NewRenderer(f), terminal: IsTerminal(f), width: defaultWidth}
	p.wraps = p.terminal
	p.renderer.SetColorProfile(termenv.Ascii)
	if p.terminal && getenv("NO_COLOR") == "" && getenv("TERM") != "dumb" {
		p.renderer.SetColorProfile(termenv.ANSI)
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		p.width = min(width, maxWidth)
	}
	return p
}

// IsTerminal reports whether a person is at the other end of f.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Line prints its parts and a newline.
func (p *Printer) Line(parts ...string) {
	for _, part := range parts {
		_, _ = io.WriteString(p.w, part)
	}
	_, _ = io.WriteString(p.w, "\n")
}

// Linef prints a formatted line.
func (p *Printer) Linef(format string, args ...any) { p.Line(fmt.Sprintf(format, args...)) }

// Error prints an error, and its hint if there is one.
func (p *Printer) Error(message, hint string) {
	p.Wrapped(p.Bad("carryover:")+" ", message)
	if hint != "" {
		p.Wrapped(p.Faint("hint:")+" ", p.Code(hint))
	}
}

// Bold styles one line as a heading.
func (p *Printer) Bold(s string) string { return p.style().Bold(true).Render(s) }

// Faint styles one line as an aside.
func (p *Printer) Faint(s string) string { return p.style().Faint(true).Render(s) }

// Good styles one line as a success.
func (p *Printer) Good(s string) string { return p.colour("2", s) }

// Warn styles one line as a warning.
func (p *Printer) Warn(s string) string { return p.colour("3", s) }

// Bad styles one line as a failure.
func (p *Printer) Bad(s string) string { return p.colour("1", s) }

// Accent styles one line as a command, an address or another thing to type.
func (p *Printer) Accent(s string) string { return p.colour("6", s) }

func (p *Printer) colour(c lipgloss.Color, s string) string { return p.style().Foreground(c).Render(s) }

func (p *Printer) style() lipgloss.Style {
	return p.renderer.NewStyle().TabWidth(lipgloss.NoTabConversion)
}
