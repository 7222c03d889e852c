package ui

import (
	"io"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Plain returns a Printer that writes as it would into a pipe.
func Plain(w io.Writer) *Printer {
	p := &Printer{w: w, renderer: lipgloss.NewRenderer(w), width: defaultWidth}
	p.renderer.SetColorProfile(termenv.Ascii)
	return p
}
