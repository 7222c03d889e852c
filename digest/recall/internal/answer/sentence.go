package answer

import (
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/internal/prose"
)

const (
	// maxQuote is how long, in bytes, a sentence may become with its neighbour.
	maxQuote = 320
	// leastNews is how many words a sentence needs besides those of the subject.
	leastNews = 3

	// binding and momentary are phrases as prose.Words has them, in which "," is the edge of a clause.
	binding = ", always|, never|, dont|, do not|, avoid|, keep|, leave|, use|, only|must|should not|shouldnt|instead of|rather than|" +
		"from now on|going forward|we use|we always|we never|i prefer|we prefer|ask me"
	momentary = "now|this|these|please|lets|thanks|can you|for me"
)

// Found is an answer. The zero value is none.
type Found struct {
	Text     string  // verbatim, on one line
	Share    float64 // of the subject's words
	Strength int     // above zero; it orders the answers of one kind of speaker
}

func (f fit) found(text string, signs ...bool) Found {
	strength := min(f.held, 3)
	if f.bonus {
		strength++
	}
	for _, sign := range signs {
		if sign {
			strength += 2
		}
	}
	return Found{text, float64(f.held) / float64(f.of), strength}
}

// wanted returns the kinds of fact that answer the question.
func (q *Question) wanted() intent {
	if q.intent == 0 {
		return rule | decision
	}
	return q.intent
}

// InNote returns a note if it is about the subject. Somebody kept it as a
// lasting fact, so its wording need prove nothing.
func (q *Question) InNote(text string) Found {
	if f := q.fit(text, anywhere); f.held > 0 {
		return f.found(text, gives(text, q.wanted()))
	}
	return Found{}
}

// InMessage returns the best of a person's own sentences. What they pasted,
// asked or wanted done just then is no answer.
func (q *Question) InMessage(text string) (best Found) {
	sentences := prose.Sentences(text)
	for i, s := range sentences {
		f := q.fit(s.Text, 2*near)
		// What follows a colon and is no list may be a paste, and a cut could turn a rule around.
		pasted := s.Quoted || s.Lead >= 0 && withoutBullet(s.Text) == s.Text
		if f.held == 0 || f.news < leastNews-1 || pasted || isAsking(s.Text) || len(s.Text) > maxQuote {
			continue
		}
		quote, words := quoteOf(sentences, i), prose.WordsOf(s.Text)
		worded := gives(quote, q.wanted())
		binds := q.intent != failure && words.Has(binding)
		plain := !words.Has(momentary) && (q.Rare || f.specific && (q.intent == 0 || f.held > 2 || f.bonus))
		if found := f.found(quote, worded, binds); (worded || binds || plain) && found.Strength > best.Strength {
			best = found
		}
	}
	return best
}

// quoteOf returns a sentence with the next, which often has the reason or an exception.
func quoteOf(list []prose.Sentence, i int) string {
	quote := withoutBullet(list[i].Text)
	if i+1 < len(list) {
		if next := list[i+1]; !next.Quoted && isClaim(next.Text) && !prose.Mentions(next.Text, momentary) && len(quote)+len(next.Text) < maxQuote {
			quote += " " + next.Text
		}
	}
	return quote
}

// InReply returns the best sentence of an agent's reply or of a summary. These
// say so much that it must be a whole one, and prove itself by its wording or
// by the rarity of its subject.
func (q *Question) InReply(text string) (best Found) {
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		if fenced || !isProse(line) {
			continue
		}
		sentences := prose.Sentences(withoutBullet(line))
		for _, s := range sentences {
			sentence := s.Text
			f := q.fit(sentence, near)
			whole := len(sentence) <= maxQuote && (isFinished(sentence) || sentence == text)
			if f.held == 0 || f.news < leastNews || !whole || !isClaim(sentence) {
				continue
			}
			// "Always" and "never" are so common that one word beside them is chance.
			worded := f.specific && gives(sentence, q.wanted()) || gives(sentence, q.intent&^rule) || q.Rare && gives(sentence, q.intent)
			plain := q.Rare && f.specific && !strings.Contains(sentence, "**") // bold is the mark of a status report
			if found := f.found(sentence, worded); (worded || plain) && found.Strength > best.Strength {
				best = found
			}
		}
	}
	return best
}

func isFinished(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, `*"')`))
	return strings.ContainsRune(".!?。！？", last)
}

// isProse tells a line of text from a heading, a table's row, a quotation or code.
func isProse(line string) bool {
	return line != "" && !strings.ContainsAny(line[:1], "#|>/{}<+") && !strings.ContainsAny(line[len(line)-1:], "{};|")
}

func withoutBullet(line string) string {
	mark, rest, _ := strings.Cut(line, " ")
	if mark == "-" || mark == "*" || len(mark) <= 3 && strings.TrimLeft(mark, "0123456789") == "." {
		return rest
	}
	return line
}

func isAsking(sentence string) bool { return strings.ContainsAny(sentence, "?？") }

// isClaim reports whether a sentence states something by itself.
// One that ends in a colon leads up to what follows.
func isClaim(sentence string) bool {
	opening := strings.Fields(sentence)
	return !isAsking(sentence) && !strings.HasSuffix(strings.TrimRight(sentence, "*"), ":") &&
		!prose.Mentions(strings.Join(opening[:min(len(opening), 2)], " "), narrating)
}
