package lesson

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/digest/redact"
)

const (
	maxRead  = 10 // well-formed lines of one answer
	maxBad   = 10 // refused ones that are reported besides
	maxLine  = 4 << 10
	minQuote = 10 // characters, as are the next two
	maxQuote = 500
	maxText  = 300
	maxWhen  = 200 // bytes
)

// InSummary returns the lines of a summary's Keep sections, and whether it has one.
func InSummary(summary string) (list []Proposal, answered bool) {
	var section []string
	inside, above := false, ""
	for line := range strings.Lines(summary) {
		switch rest, heading := cutHeading(line); {
		case heading:
			inside, answered, section = true, true, append(section, rest)
		case strings.HasPrefix(line, "#") && !isKind(strings.TrimSuffix(letters(line), "s")), strings.HasPrefix(line, "</summary>"):
			inside = false
		case inside || mayBeHeading(above) && isWellFormed(line):
			inside, answered, section = true, true, append(section, line)
		}
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "```") {
			above = line
		}
	}
	return parseAll(section), answered
}

// InReply returns the lines of a text that needs no heading, since it answers
// our own question.
func InReply(reply string) []Proposal { return parseAll(strings.Split(reply, "\n")) }

// cutHeading knows "Keep:", "## Keep", "10. **Keep:**" and "Keep (lessons):",
// and returns a first line that stands behind the colon.
func cutHeading(line string) (rest string, ok bool) {
	line = strings.TrimLeftFunc(line, isDress)
	if len(line) < len("keep") || !strings.EqualFold(line[:len("keep")], "keep") {
		return "", false
	}
	label, rest, _ := strings.Cut(strings.Replace(line[len("keep"):], "：", ":", 1), ":")
	if aside := strings.IndexAny(label, "(（"); aside >= 0 && strings.ContainsAny(label, ")）") {
		label = label[:aside]
	}
	isEmpty := slices.Contains([]string{"", "none", "nothing", "empty"}, letters(rest))
	return rest, letters(label) == "" && (isEmpty || strings.Count(rest, "|") >= 3)
}

// mayBeHeading knows "Lessons to keep" and its like, which head a section only
// if a lesson follows.
func mayBeHeading(line string) bool {
	const mostWords = 8
	words := strings.FieldsFunc(strings.ToLower(line), isDress)
	return len(words) <= mostWords && slices.Contains(words, "keep")
}

func isWellFormed(line string) bool {
	p, ok := parse(line)
	return ok && p.Kind != ""
}

func isDress(r rune) bool { return !unicode.IsLetter(r) }

// letters returns a label in lower case, without the marks and numbers around it.
func letters(label string) string { return strings.ToLower(strings.TrimFunc(label, isDress)) }

func isKind(word string) bool { return slices.Contains([]Kind{Rule, Trap, Drop}, Kind(word)) }

func parseAll(lines []string) (list []Proposal) {
	good := 0
	for _, line := range lines {
		p, ok := parse(line)
		if !ok || slices.ContainsFunc(list, p.Same) {
			continue
		}
		if p.Verdict == Unchecked && good == maxRead {
			p.Verdict = Surplus
		}
		if p.Verdict == Unchecked {
			list, good = append(list, p), good+1
		} else if len(list)-good < maxBad {
			list = append(list, p)
		}
	}
	return list
}

// parse reads one line. It is none if it is prose, or the frame of a table.
func parse(line string) (Proposal, bool) {
	if strings.Count(line, "｜") >= 3 {
		line = strings.ReplaceAll(line, "｜", " | ")
	}
	if !strings.Contains(line, "|") {
		return Proposal{}, false
	}
	if len(line) > maxLine {
		return Proposal{Verdict: TooLong}, true
	}
	line = strings.Join(strings.Fields(redact.Clean(line)), " ")
	body := strings.TrimLeftFunc(line, isDress)
	lead := line[:len(line)-len(body)]
	first, _, _ := strings.Cut(body, "|")
	line = body
	for _, mark := range []string{"**", "`"} {
		if strings.Contains(lead, mark) && !strings.Contains(first, mark) { // it is around the whole line
			line = strings.TrimSuffix(line, mark)
		}
	}
	bar := " | "
	if strings.Count(line, bar) < 3 {
		bar = "|"
	}
	fields := strings.Split(strings.TrimRight(line, " |"), bar)
	kind := letters(fields[0])
	if kind == "kind" || line == "" {
		return Proposal{}, false
	}
	last := len(fields) - 1
	if last < 3 || !isKind(kind) {
		return Proposal{Quote: clip(line), Verdict: Malformed}, true
	}
	p := Proposal{Kind: Kind(kind), Quote: undress(strings.Join(fields[2:last], bar)), Text: strings.TrimSpace(fields[last])}
	p.Moment, p.Verdict = moment(p.Kind, fields[1])
	switch quote := utf8.RuneCountInString(p.Quote); {
	case quote > maxQuote || utf8.RuneCountInString(p.Text) > maxText || len(p.Moment) > maxWhen:
		p.Moment, p.Quote, p.Text, p.Verdict = clip(p.Moment), clip(p.Quote), clip(p.Text), TooLong
	case p.Verdict == Unchecked && isShort(p.Quote):
		p.Verdict = TooShort
	}
	return p, true
}

// isShort also counts a quote that is mostly marks or masks, since it would match too much.
func isShort(quote string) bool {
	if before, rest, masked := strings.Cut(quote, "[redacted"); masked {
		_, after, _ := strings.Cut(rest, "]")
		return isShort(before + after)
	}
	return utf8.RuneCountInString(quote) < minQuote || utf8.RuneCountInString(Bare(quote)) < minQuote*2/3
}

// undress takes off the marks around a quote, and those of a cut at its ends.
func undress(quote string) string {
	return strings.Trim(strings.TrimPrefix(unwrap(quote), "..."), " …")
}

// unwrap takes off the emphasis and the quotation marks that enclose a field.
func unwrap(field string) string {
	field = strings.TrimSpace(field)
	for _, pair := range [...][2]string{
		{"**", "**"}, {"*", "*"}, {"_", "_"}, {`"`, `"`}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"‘", "’"}, {"'", "'"}, {"`", "`"}, {"「", "」"},
	} {
		inner, opens := strings.CutPrefix(field, pair[0])
		if inner, closes := strings.CutSuffix(inner, pair[1]); opens && closes && (pair[0] != "`" || !strings.Contains(inner, "`")) {
			field = strings.TrimSpace(inner)
		}
	}
	return field
}

// moment accepts only what a note can have, so that a proven lesson is not lost later.
func moment(kind Kind, field string) (string, Verdict) {
	field = unwrap(strings.NewReplacer("`", "", `"`, "", "“", "", "”", "").Replace(field))
	first, rest, _ := strings.Cut(field, " ")
	word, rest := letters(first), strings.TrimSpace(rest)
	switch {
	case kind == Drop:
		return strings.ToLower(strings.Trim(first, "[]()#:")), Unchecked
	case kind == Trap && word == Always:
		return word, TrapAlways
	case rest == "" && (word == Always || word == Session || word == Error):
		return word, Unchecked
	case word == "edit" && rest != "" && doublestar.ValidatePattern(rest):
		return word + " " + rest, Unchecked
	case word == "run":
		if words := commandStart(rest); shell.OneCommand(words) != nil {
			return word + " " + words, Unchecked
		}
	}
	return field, NoMoment
}

// commandStart returns the words of a command up to the first that stands for
// any, as "*", "..." and "<name>" do. No call would have that one.
func commandStart(text string) string {
	words := strings.Fields(unwrap(text))
	if i := slices.IndexFunc(words, func(word string) bool {
		return word == "*" || word == "..." || word == "…" || word[0] == '<' && strings.HasSuffix(word, ">")
	}); i >= 0 {
		words = words[:i]
	}
	return strings.Join(words, " ")
}

func clip(text string) string {
	const most = 120
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
