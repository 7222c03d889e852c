package lesson

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/carryover/carryover/digest/redact"
)

const (
	maxRead  = 10 // well-formed lines of one answer
	maxBad   = 10 // refused ones that are reported besides
	maxLine  = 4 << 10
	minQuote = 10 // characters, as are the next three
	maxQuote = 500
	maxText  = 300
	maxWhen  = 200
)

// InSummary returns the lines of a summary's Keep sections, and whether it has one.
func InSummary(summary string) (list []Proposal, answered bool) {
	var section []string
	inside := false
	for line := range strings.Lines(summary) {
		switch rest, heading := cutHeading(line); {
		case heading:
			inside, answered, section = true, true, append(section, rest)
		case strings.HasPrefix(line, "#"), strings.HasPrefix(line, "</summary>"):
			inside = false
		case inside:
			section = append(section, line)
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
	line = strings.TrimLeft(line, " \t#*_`\"<-0123456789.)")
	if len(line) < len("keep") || !strings.EqualFold(line[:len("keep")], "keep") {
		return "", false
	}
	label, rest, _ := strings.Cut(line[len("keep"):], ":")
	if aside, _, found := strings.Cut(label, "("); found && strings.Contains(label, ")") {
		label = aside
	}
	const dress = " \t\r\n*_`\">#.()"
	isEmpty := slices.Contains([]string{"", "none", "nothing", "empty"}, strings.ToLower(strings.Trim(rest, dress)))
	return rest, strings.Trim(label, dress) == "" && (isEmpty || strings.Count(rest, "|") >= 3)
}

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
	if !strings.Contains(line, "|") {
		return Proposal{}, false
	}
	if len(line) > maxLine {
		return Proposal{Verdict: TooLong}, true
	}
	line = strings.Join(strings.Fields(redact.Clean(line)), " ")
	line = strings.TrimLeft(line, " -*•+>|0123456789.)")
	if strings.HasPrefix(line, "`") && strings.Contains(line[1:], "|") && strings.Index(line, "|") < strings.Index(line[1:], "`") {
		line = strings.TrimSuffix(line[1:], "`") // the whole line is code
	}
	bar := " | "
	if strings.Count(line, bar) < 3 {
		bar = "|"
	}
	fields := strings.Split(strings.TrimRight(line, " |"), bar)
	kind := strings.ToLower(strings.Trim(fields[0], " *_`\":"))
	if kind == "kind" || strings.Trim(line, " -:|") == "" {
		return Proposal{}, false
	}
	last := len(fields) - 1
	if last < 3 || !slices.Contains([]Kind{Rule, Trap, Drop}, Kind(kind)) {
		return Proposal{Quote: clip(line), Verdict: Malformed}, true
	}
	p := Proposal{Kind: Kind(kind), Quote: undress(strings.Join(fields[2:last], bar)), Text: strings.TrimSpace(fields[last])}
	p.Moment, p.Verdict = moment(p.Kind, fields[1])
	switch quote := utf8.RuneCountInString(p.Quote); {
	case quote > maxQuote || utf8.RuneCountInString(p.Text) > maxText || utf8.RuneCountInString(p.Moment) > maxWhen:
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
	quote = strings.TrimSpace(quote)
	for _, pair := range [...][2]string{{"**", "**"}, {`"`, `"`}, {"“", "”"}, {"'", "'"}, {"`", "`"}, {"「", "」"}} {
		inner, opens := strings.CutPrefix(quote, pair[0])
		if inner, closes := strings.CutSuffix(inner, pair[1]); opens && closes && (pair[0] != "`" || !strings.Contains(inner, "`")) {
			quote = inner
		}
	}
	return strings.Trim(strings.TrimPrefix(quote, "..."), " …")
}

func moment(kind Kind, field string) (string, Verdict) {
	field = strings.Trim(strings.NewReplacer("`", "", `"`, "").Replace(field), " ")
	if inner, bold := strings.CutPrefix(field, "**"); bold {
		field = strings.TrimSuffix(inner, "**")
	}
	word, rest, _ := strings.Cut(field, " ")
	word, rest = strings.ToLower(strings.TrimSuffix(word, ":")), strings.TrimSpace(rest)
	_, badGlob := path.Match(rest, "")
	switch {
	case kind == Drop:
		return strings.Trim(word, "[]()#"), Unchecked
	case kind == Trap && word == Always:
		return word, TrapAlways
	case rest == "" && (word == Always || word == Session || word == Error):
		return word, Unchecked
	case rest != "" && (word == "run" || word == "edit" && badGlob == nil):
		return word + " " + rest, Unchecked
	}
	return field, NoMoment
}

func clip(text string) string {
	const most = 120
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
