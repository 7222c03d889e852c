package answer

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/prose"
)

const (
	// maxQuote is how long, in bytes, a sentence may become with its neighbour.
	maxQuote = 320
	// leastNews is how many words a sentence needs besides those of the subject.
	leastNews = 3
)

// Found is an answer. The zero value is none.
type Found struct {
	Text     string  // verbatim, on one line
	Share    float64 // of the subject's words
	Strength int     // above zero; it orders the answers of one kind of speaker
}

// fit is how far a sentence is about a subject of the question.
type fit struct {
	held, of int
	bonus    bool
	news     int // words that are not the subject's
}

// fit returns the subject of which a text holds the most words, if it holds enough.
func (q *Question) fit(text string) (best fit) {
	var set uint64
	length := q.cutter.Each(text, func(term []byte, _, _ int) {
		if i := slices.Index(q.terms, string(term)); i >= 0 {
			set |= 1 << i
		}
	})
	for _, s := range q.subjects {
		held := 0
		for _, word := range s.words {
			if set&word == word {
				held++
			}
		}
		if held >= s.need && held > best.held {
			best = fit{held, len(s.words), set&s.bonus != 0, length - held}
		}
	}
	return best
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
		return anyIntent
	}
	return q.intent
}

// InNote returns a note if it is about the subject. Somebody kept it as a
// lasting fact, so its wording need prove nothing.
func (q *Question) InNote(text string) Found {
	if f := q.fit(text); f.held > 0 {
		return f.found(text, gives(text, q.wanted()))
	}
	return Found{}
}

// InMessage returns the best of a person's own sentences. What they pasted,
// asked or wanted done just then is no answer.
func (q *Question) InMessage(text string) (best Found) {
	if q.fit(text).held == 0 {
		return best
	}
	message := prose.Read(text)
	for i, s := range message.Sentences {
		f := q.fit(s.Text)
		if f.held == 0 || s.Form == prose.Question || s.Form == prose.Nudge || isAsking(s.Text) {
			continue
		}
		quote := s.Text
		if rest := message.Sentences[i+1:]; len(rest) > 0 && !rest[0].Gap && rest[0].Form != prose.Question && rest[0].Form != prose.Errand {
			quote = joined(quote, rest[0].Text) // which often has the reason, or an exception
		}
		worded := gives(quote, q.wanted())
		binding := s.Weight >= prose.Restricting && q.intent != failure
		plain := s.Form == prose.Statement && f.held > 1 && (q.intent == 0 || f.held > 2 || f.bonus || message.Foreign)
		if found := f.found(quote, worded, binding); (worded || binding || plain) && f.news >= leastNews-1 && found.Strength > best.Strength {
			best = found
		}
	}
	return best
}

// InReply returns the best sentence of an agent's reply or of a summary. These
// say so much that only a sentence worded as the wanted kind of fact counts.
func (q *Question) InReply(text string) (best Found) {
	fenced := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "```") {
			fenced = !fenced
		}
		if fenced || !isProse(trimmed) || q.fit(trimmed).held == 0 {
			continue
		}
		for _, sentence := range prose.Sentences(withoutBullet(trimmed)) {
			f := q.fit(sentence)
			if f.held == 0 || f.news < leastNews || !isClaim(sentence) || !gives(sentence, q.wanted()) {
				continue
			}
			if found := f.found(sentence); found.Strength > best.Strength && (f.held > 1 || q.intent != 0) {
				best = found
			}
		}
	}
	return best
}

func joined(sentence, next string) string {
	if len(sentence)+len(next) < maxQuote {
		return sentence + " " + next
	}
	return sentence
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

// isClaim reports whether a sentence of an agent's states something by itself.
// One that ends in a colon leads up to what follows.
func isClaim(sentence string) bool {
	opening := strings.Fields(sentence)
	return !isAsking(sentence) && !strings.HasSuffix(strings.TrimRight(sentence, "*"), ":") &&
		!prose.Mentions(strings.Join(opening[:min(len(opening), 2)], " "), narrating)
}
