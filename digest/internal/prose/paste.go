package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// passage is a line, or several that were only wrapped.
type passage struct {
	text      string
	pasted    bool
	paragraph int
}

// passages divides a message, and marks what the writer pasted into it.
func passages(text string) []passage {
	var list []passage
	paragraph, fenced := 0, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			paragraph++
			continue
		}
		fence := strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1 || trimmed == `"""`
		p := passage{text: trimmed, paragraph: paragraph, pasted: fenced || fence || trimmed == "…"}
		fenced = fenced != fence
		// A message of one line is the writer's, however it looks, unless it is a bare log line.
		p.pasted = p.pasted || isMachineLine(line) && (len(trimmed) < len(strings.TrimSpace(text)) || isLogLine(trimmed) && !strings.HasPrefix(trimmed, "WARNING: "))
		if n := len(list) - 1; n >= 0 && continues(list[n], p) {
			list[n].text += " " + p.text
		} else {
			list = append(list, p)
		}
	}
	markIntroduced(list)
	markBetweenPastes(list)
	return list
}

// continues reports whether next is the rest of a sentence that was wrapped.
func continues(last, next passage) bool {
	first, _ := utf8.DecodeRuneInString(next.text)
	end, _ := utf8.DecodeLastRuneInString(last.text)
	return !last.pasted && !next.pasted && last.paragraph == next.paragraph && len(last.text) > 50 && len(last.text) < maxSentence &&
		unicode.IsLower(first) && (unicode.IsLetter(end) || end == ',')
}

// markIntroduced marks what follows a line such as "here is the log:", except
// for a short closing remark.
func markIntroduced(list []passage) {
	for i, p := range list[:max(len(list)-1, 0)] {
		rest := list[i+1:]
		if p.pasted || !introducesPaste(p.text, rest) {
			continue
		}
		last := rest[len(rest)-1]
		closing := 0
		for j := len(rest) - 1; j > 0 && rest[j].paragraph == last.paragraph; j-- {
			if rest[j-1].paragraph != last.paragraph && len(rest)-j <= 3 {
				closing = len(rest) - j
			}
		}
		// Within one paragraph, the remark is what follows the last line that looks pasted.
		for j := len(rest) - 2; closing == 0 && j >= max(0, len(rest)-4); j-- {
			if rest[j].pasted {
				closing = len(rest) - 1 - j
			}
		}
		if closing == 0 && len(rest) > 1 && strings.HasSuffix(last.text, "?") {
			closing = 1
		}
		for j := range rest[:len(rest)-closing] {
			rest[j].pasted = true
		}
		return
	}
}

func introducesPaste(line string, rest []passage) bool {
	if !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "：") {
		return false
	}
	w := wordsOf(line)
	switch {
	case w.has("rules|rule|conventions|requirements|constraints|guidelines|preferences|notes|follow|remember|always|never|from now on|i want|id like|i work"):
		return false
	case w.has("log|logs|output|error|errors|trace|failure|failures|feedback|readme|article|email|mail|pasted|says|said|wrote"):
		return true
	}
	// After vaguer words, a list is the writer's own.
	return !isItem(rest[0].text) && w.has("review|comment|comments|doc|docs|document|message|issue|ticket|report|page|got|get|getting|see|this|here|heres|example")
}

// markBetweenPastes marks lines that only look like prose: those that stand
// between pasted lines of their own paragraph.
func markBetweenPastes(list []passage) {
	last := -1
	for i, p := range list {
		if !p.pasted {
			continue
		}
		if last >= 0 && list[last].paragraph == p.paragraph && !strings.HasPrefix(list[last].text, "```") && list[last].text[0] != '>' {
			for j := last; j < i; j++ {
				list[j].pasted = true
			}
		}
		last = i
	}
}

// isMachineLine goes by shape: a prompt, a quotation, indentation, a drawing,
// or more symbols and digits than prose has in any language.
func isMachineLine(line string) bool {
	text := strings.TrimSpace(line)
	first, _ := utf8.DecodeRuneInString(text)
	item := isItem(text)
	if isLogLine(text) || strings.ContainsRune(">|{}<$%", first) || first >= '─' && first <= '◿' || strings.HasPrefix(text, "==") || strings.HasPrefix(text, "--") ||
		!item && (strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "   ")) || strings.HasSuffix(text, "{") {
		return true
	}
	letters, others, inCode := 0, 0, false
	for _, r := range text {
		switch {
		case uint32(r|0x20-'a') < 26 || r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)):
			letters++
		case r == '`':
			inCode = !inCode
		case r != ' ' && !inCode && r < utf8.RuneSelf && r != ',' && r != '.' && r != '\'' && r != '"' && r != '!' && r != '?':
			others++
		}
	}
	return !item && others > 3 && others*4 > letters
}

// isLogLine knows the starts of lines that programs write.
func isLogLine(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	digits := len(first) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, first))
	switch strings.Trim(first, "[]:") {
	case "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FATAL", "FAIL", "FAILED", "Traceback":
		return true
	case "error", "Error", "warning", "panic", "fatal", "hint":
		return strings.HasSuffix(first, ":")
	}
	isTime := digits >= 6 && strings.ContainsAny(first, ":-/") && digits*2 > len(first)
	isPrompt := strings.Index(first, "@") > 0 && strings.ContainsAny(text, ":$%")
	return isTime || isPrompt || strings.HasSuffix(first, "Error:") || strings.HasPrefix(text, "API Error") ||
		strings.HasSuffix(text, "}") && strings.Contains(text[:min(len(text), 24)], `{"`)
}
