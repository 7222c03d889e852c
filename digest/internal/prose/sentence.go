package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentence is a whole sentence of a message, verbatim and on one line.
type Sentence struct {
	Text string
	// Lead is the index of the sentence, ending in a colon, that leads up to this
	// one or to its list. Without one it is -1.
	Lead int
	// Quoted says that it is fenced, indented, behind ">" or a line of a log.
	Quoted bool
}

// Sentences divides a message into sentences. A line that was only wrapped ends none.
func Sentences(text string) (list []Sentence) {
	lead := -1
	for _, p := range passages(text) {
		if n := len(list) - 1; n >= 0 && (strings.HasSuffix(strings.TrimRight(list[n].Text, "*"), ":") || strings.HasSuffix(list[n].Text, "：")) {
			lead = n
		} else if !isListItem(p.Text) {
			lead = -1
		}
		for rest := OneLine(p.Text); rest != ""; {
			end := endOfSentence(rest)
			list = append(list, Sentence{rest[:end], lead, p.Quoted})
			rest = strings.TrimPrefix(rest[end:], " ")
		}
	}
	return list
}

func passages(text string) (list []Sentence) {
	var lines []string // of the passage in hand
	fenced, quoted := false, false
	flush := func() {
		if len(lines) > 0 {
			list, lines = append(list, Sentence{Text: strings.Join(lines, " "), Quoted: quoted}), lines[:0]
		}
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		fence := strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1
		apart := fenced || fence || isQuoted(line)
		if trimmed == "" || apart || quoted || isListItem(trimmed) || len(lines) > 0 && !wraps(lines[len(lines)-1], trimmed) {
			flush()
		}
		if fenced, quoted = fenced != fence, apart; trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	flush()
	return list
}

// wraps reports whether a line may go on in the next. In doubt it does, since a
// sentence that is too long is still true.
func wraps(line, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	return !strings.HasSuffix(line, ":") && !strings.HasPrefix(line, "#") && (!unicode.IsUpper(first) || !strings.Contains(line, " "))
}

func isQuoted(line string) bool {
	text := strings.TrimSpace(line)
	if text == "" || isListItem(text) {
		return false
	}
	first, _, _ := strings.Cut(text, " ")
	return strings.ContainsAny(text[:1], ">|{}$") || strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ") ||
		slices.Contains([]string{"ERROR", "WARN", "INFO", "DEBUG", "FATAL", "FAIL"}, strings.Trim(first, "[]:"))
}

func isListItem(line string) bool {
	mark, _, found := strings.Cut(line, " ")
	number := strings.TrimLeft(mark, "0123456789")
	return found && (mark == "-" || mark == "*" || mark == "•" || number != mark && (number == "." || number == ")"))
}

func endOfSentence(text string) int {
	inCode := false
	for i, r := range text {
		_, width := utf8.DecodeRuneInString(text[i:])
		end := i + width
		atSpace := end >= len(text) || text[end] == ' '
		switch {
		case r == '`':
			inCode = !inCode && strings.Contains(text[end:], "`")
		case inCode:
		case r == '。' || r == '！' || r == '？', (r == '!' || r == '?') && atSpace, r == '.' && atSpace && !abbreviates(text[:i]):
			return end
		}
	}
	return len(text)
}

// abbreviates reports whether a full stop after text ends no sentence, as after
// "e.g", a list's number or another stop.
func abbreviates(text string) bool {
	last := strings.ToLower(strings.TrimLeft(text[strings.LastIndexByte(text, ' ')+1:], "("))
	isNumber := len(text) <= 3 && !strings.ContainsFunc(text, unicode.IsLetter)
	return isNumber || last == "" || strings.HasSuffix(last, ".") || slices.Contains([]string{"e.g", "i.e", "vs", "z.b", "cf", "etc"}, last)
}
