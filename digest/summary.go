package digest

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/prose"
	"github.com/carryover/carryover/digest/redact"
)

// summary answers whether the new summary holds something already.
type summary struct{ text, flat string }

func newSummary(text string) summary {
	text = redact.Clean(text) // as the ledger's texts are
	return summary{prose.OneLine(text), prose.Flat(text)}
}

// quotes reports whether the summary has each piece of a text word for word.
// Retelling is not enough: one word less can turn a rule around.
func (s summary) quotes(text string) bool {
	for piece := range strings.SplitSeq(text, "…") {
		if !strings.Contains(s.flat, prose.Flat(piece)) {
			return false
		}
	}
	return s.flat != ""
}

// quotesLine is quotes for a line of output, which may be too short to tell.
func (s summary) quotesLine(line string) bool { return len(line) >= minMessage && s.quotes(line) }

// names reports whether the summary has a command, a name or an address as a
// whole, and not just as a part of a longer one.
func (s summary) names(name string) bool { return hasWhole(s.text, name) }

func hasWhole(text, name string) bool {
	isWord := func(r rune) bool { return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	for rest := text; name != ""; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			break
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, ":-/."))
		if !isWord(last) && !isWord(next) {
			return true
		}
		rest = after
	}
	return false
}
