package redact

import "strings"

// A place says how likely a value after a telling name is to be the secret
// itself, and not code or the rest of a sentence.
type place int

const (
	inProse   place = iota // the password is X
	inCode                 // password: X, password = X
	afterFlag              // --password X
	inCommand              // PASSWORD=X
	certain                // mysql -pX
)

// value finds the secret, quoted or not, that starts at i.
func (m *masker) value(i int, kind string, where place) secret {
	s := m.s
	start, end, quoted := quotedAt(s, i)
	if !quoted {
		if start < m.judged || placeholderStart(s[start:]) {
			return secret{}
		}
		// A call or an index is code, and may have a secret among its arguments.
		if n := runEnd(s, start, "."); where != certain && (at(s, n) == '(' || at(s, n) == '[' || at(s, n) == '<') && !generated(s[start:n]) {
			return secret{}
		}
		end = bareEnd(s, start, where)
		m.judged = end
	}
	if v := s[start:end]; placeholder(v) || where != certain && !plausible(v, kind, where, quoted, s[end:]) {
		return secret{}
	}
	return secret{start, end, strings.TrimSuffix(kind, "?")}
}

// quotedAt gives the inside of the quoted string at i, whose quotes may be
// escaped. If there is none, start is where an unquoted value would begin.
func quotedAt(s string, i int) (start, end int, ok bool) {
	escaped := at(s, i) == '\\' && isQuote(at(s, i+1))
	if escaped {
		i++
	}
	quote := at(s, i)
	if !isQuote(quote) {
		return i, i, false
	}
	for j := i + 1; j < len(s) && s[j] != '\n'; j++ {
		switch {
		case s[j] == quote, escaped && s[j] == '\\' && at(s, j+1) == quote:
			return i + 1, j, true
		case s[j] == '\\':
			j++
		}
	}
	return i + 1, i + 1, false
}

// bareEnd is the end of an unquoted value, less the punctuation around it.
func bareEnd(s string, start int, where place) int {
	end := start
	for ; end < len(s); end++ {
		c := s[end]
		if c <= ' ' || isQuote(c) || c == '\\' || c == ';' || c == '&' && separates(s[end+1:]) ||
			c == ',' && separates(s[end+1:]) || c >= 0xE2 && c < 0xF0 { // wide punctuation, and scripts without spaces
			break
		}
	}
	for end > start && (strings.IndexByte(",)]}:", s[end-1]) >= 0 || s[end-1] == '.' && where < inCommand) {
		end--
	}
	return end
}

// separates reports whether the comma or ampersand before rest ends a value.
func separates(rest string) bool {
	n := wordEnd(rest, 0)
	return n == 0 || at(rest, n) == '='
}

// plausible reports whether v, followed by rest, could be a secret of this kind.
func plausible(v, kind string, where place, quoted bool, rest string) bool {
	if commonWord(v) || isPath(v) {
		return false
	}
	if kind == maybeKey {
		return len(v) >= 20 && generated(v) && !strings.ContainsAny(v, " .:") && (where == inCommand || !isID(v))
	}
	if where == inProse && isID(v) {
		return false
	}
	if isName(v) && (secretName(v) != "" || !quoted && strings.Contains(v, ".") || strings.Contains(v, "_") && v == strings.ToUpper(v)) {
		return false
	}
	spaced := strings.Contains(v, " ")
	if kind != "password" {
		switch {
		case spaced:
			return false
		case where == inProse:
			return len(v) >= 16 && generated(v)
		case quoted || where == inCommand:
			return len(v) >= 8 && !isNumber(v) || generated(v)
		}
		return generated(v)
	}
	odd := !isName(v) && strings.ContainsAny(v, "0123456789!@#$%^&*+")
	switch where {
	case inProse:
		return len(v) >= 4 && quoted && (odd || !spaced) || len(v) >= 6 && odd && !spaced
	case inCode:
		if quoted {
			return !spaced || !strings.Contains(strings.ToLower(v), "password")
		}
		// A lone small word that ends its line is a value in YAML, not a type.
		return odd && len(v) >= 4 || len(v) >= 6 && v == strings.ToLower(v) && isName(v) && (rest == "" || rest[0] == '\n' || rest[0] == '\r')
	case afterFlag:
		return quoted || odd || len(v) >= 6
	}
	return true
}

// placeholderStart reports whether s starts as a variable, a template or a mask does.
func placeholderStart(s string) bool {
	switch c, next := at(s, 0), at(s, 1); c {
	case 0, '<', '{', '[', '(':
		return true
	case '$':
		return isLetter(next) || next == '{' || next == '(' || next == '_' || isDigit(next) && !isWord(at(s, 2)) && at(s, 2) != '$'
	case '#':
		return next == '{'
	case '%':
		return next == '(' || isLetter(next) && !isWord(at(s, 2)) || isUpper(next) && at(s, wordEnd(s, 1)) == '%'
	}
	return strings.HasPrefix(s, "...") || strings.HasPrefix(s, "…") || strings.HasPrefix(s, "***")
}

// placeholder reports whether v stands for a secret without being one.
func placeholder(v string) bool {
	return placeholderStart(v) || strings.Trim(v, "xX*.-_") == "" || strings.HasSuffix(v, "...") ||
		strings.Contains(v, marker[:len(marker)-1]) || strings.Contains(v, "${") ||
		hasPrefixFold(v, "your") && isName(v) || strings.HasPrefix(v, "op://")
}

// commonWord reports whether v is a type, a literal or a word of an error message.
func commonWord(v string) bool {
	if len(v) > 16 {
		return false
	}
	switch strings.ToLower(v) {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "no", "on", "off", "0", "1", "string", "str", "&str", "*string",
		"number", "boolean", "bool", "text", "varchar", "required", "optional", "missing", "invalid", "incorrect", "expired", "empty",
		"hidden", "redacted", "changed", "failed", "option", "argument", "header", "headers", "instead", "prompt", "include", "same-origin",
		"inherit", "disabled", "enabled", "unknown", "authentication":
		return true
	}
	return false
}

// generated reports whether v mixes letters and digits, or cases, as no word does.
func generated(v string) bool {
	digits, letters, changes := 0, 0, 0
	for i := range len(v) {
		switch {
		case isDigit(v[i]):
			digits++
		case isLetter(v[i]):
			letters++
			if isUpper(v[i]) && isLower(at(v, i-1)) {
				changes++
			}
		}
	}
	return len(v) >= 8 && letters > 0 && digits >= 2 || len(v) >= 12 && (changes*4 >= len(v) || digits > 0 && changes >= 3)
}

// isName reports whether v is made like a name in code, without digits.
func isName(v string) bool {
	for i := range len(v) {
		if c := v[i]; !isLetter(c) && c != '_' && c != '.' && c != '-' && c != '?' && c != ':' && (i > 0 || c != '&' && c != '*') {
			return false
		}
	}
	return true
}

func isNumber(v string) bool { return strings.Trim(v, "0123456789.,_") == "" }

// isID reports whether v is a uuid or has the length of a git hash.
func isID(v string) bool {
	return (len(v) == 36 && v[8] == '-' || len(v) == 40) && strings.Trim(v, "0123456789abcdef-") == ""
}

// isPath reports whether v names a file or a page. Base64 may start with a
// slash too, but then goes on in mixed case.
func isPath(v string) bool {
	if v[0] == '/' {
		first, _, _ := strings.Cut(v[1:], "/")
		return isName(first) && !generated(first)
	}
	for _, start := range [...]string{"./", "../", "~/", "http://", "https://"} {
		if strings.HasPrefix(v, start) {
			return true
		}
	}
	if dot := strings.LastIndexByte(v, '.'); dot > 0 && len(v)-dot <= 5 && strings.Contains(v, "/") {
		return isName(v[dot:])
	}
	return false
}
