package recall

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/prose"
)

// Known is what a reader has been told already. The zero value is nothing.
type Known struct {
	texts []string
	read  int // how many of texts are in flat and lines, since most are never needed
	flat  []string
	lines []prose.Topics
}

// Add takes in a text, such as a summary.
func (k *Known) Add(text string) { k.texts = append(k.texts, text) }

// Has reports whether an answer is known word for word, or one line of what is
// known has most of its topics.
func (k *Known) Has(answer string) bool {
	for ; k.read < len(k.texts); k.read++ {
		k.flat = append(k.flat, prose.Flat(k.texts[k.read]))
		for line := range strings.Lines(k.texts[k.read]) {
			k.lines = append(k.lines, prose.TopicsOf(line))
		}
	}
	const most = 0.8
	flat, topics := prose.Flat(answer), prose.TopicsOf(answer)
	return slices.ContainsFunc(k.flat, func(text string) bool { return strings.Contains(text, flat) }) ||
		len(topics) > 2 && slices.ContainsFunc(k.lines, func(line prose.Topics) bool { return topics.Share(line) >= most })
}
