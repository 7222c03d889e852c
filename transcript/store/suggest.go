package store

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// unknown suggests the key or section that is spelt most like name. A key's
// last part counts in any section, since a lost indent moves it.
func (r *configReader) unknown(name *yaml.Node, section string) {
	typed := strings.ToLower(name.Value[:min(len(name.Value), 100)])
	best, bestScore := "", 2*(len(typed)/3+2)
	for _, s := range r.settings {
		head, last, _ := strings.Cut(s.key, ".")
		for _, c := range [][2]string{{last, s.key}, {head, head}, {s.key, s.key}} {
			score := 2 * distance(typed, c[0])
			if len(typed) != len(c[0]) { // in a tie, swapped letters are likelier
				score++
			}
			if score < bestScore && c[0] != "" {
				best, bestScore = c[1], score
			}
		}
	}
	message, meant := fmt.Sprintf("unknown key %q", section+name.Value), section
	if best != "" {
		message += fmt.Sprintf(" (did you mean %q?)", best)
	}
	if !strings.HasPrefix(section, "archive") {
		meant = best
	}
	r.fail(name, meant, message, "the keys are "+r.keysOf(section))
}

// distance counts the insertions, deletions and changes that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
