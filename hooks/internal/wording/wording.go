// Package wording counts things for the texts that hooks deliver.
package wording

import (
	"strconv"
	"unicode/utf16"
)

// Count spells a number with its noun, whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Units returns a text's length in UTF-16 units, which is how the client counts.
func Units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
