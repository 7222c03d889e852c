package ledger

import (
	"slices"
	"strings"
)

const maxTrailers = 8

// Trailer is a "Key: value" line at the end of commit messages.
type Trailer struct {
	Origin
	Line  string
	Times int // in a row, of the commits that had any
}

// foldTrailers reads the arguments of a commit. It leaves out the credit that
// the client adds by itself.
func (l *Ledger) foldTrailers(words []string) {
	var trailers []Trailer
	for _, word := range words {
		lines := strings.Split(strings.TrimSpace(word), "\n")
		for _, line := range lines[max(0, len(lines)-maxTrailers):] {
			key, value, _ := strings.Cut(line, ": ")
			isKey := strings.Contains(key, "-") && !strings.ContainsAny(key, " (") && key[0] >= 'A' && key[0] <= 'Z'
			if !isKey || value == "" || strings.EqualFold(key, "Co-Authored-By") || strings.HasPrefix(value, "Claude") {
				continue
			}
			t := Trailer{Origin: l.Now, Line: Line(line, maxTitle), Times: 1}
			if i := slices.IndexFunc(l.Trailers, func(old Trailer) bool { return old.Line == t.Line }); i >= 0 {
				t.Times += l.Trailers[i].Times
			}
			add(&trailers, t, maxTrailers)
		}
	}
	if len(trailers) > 0 {
		l.Trailers = trailers
	}
}
