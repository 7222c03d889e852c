package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/redact"
)

const minuteLayout = "2006-01-02 15:04"

// ask puts a question to the person. With nobody there, the answer is no.
func (a *app) ask(question string) bool {
	if !ui.IsTerminal(a.stdin) {
		return false
	}
	fmt.Fprint(a.stderr, question, " [y/N] ")
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // a terminal gives one line a read
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// tilde shortens each path in text that lies in the home folder, for people to read.
func (a *app) tilde(text string) string {
	const slash = string(filepath.Separator)
	if a.home == "" {
		return text
	}
	return strings.ReplaceAll(" "+text, " "+a.home+slash, " ~"+slash)[1:]
}

// shown makes a name that came from a transcript or a manifest fit to print.
func shown(s string) string { return redact.Clean(s) }

// paced returns a progress bar that is redrawn no faster than an eye can follow.
func paced(p *ui.Printer) func(label string, done, total int64) {
	var drawn time.Time
	var step string
	return func(label string, done, total int64) {
		if done >= total || label != step || time.Since(drawn) > 50*time.Millisecond {
			drawn, step = time.Now(), label
			p.Progress(label, done, total)
		}
	}
}
