package redact

import "strings"

// What a value looks like.

// placeholderStart reports whether s starts as a variable, a template or a mask does.
func placeholderStart(s string) bool {
	switch c, next := at(s, 0), at(s, 1); c {
	case 0:
		return true
	case '<', '{', '[', '(':
		return strings.ContainsAny(s, ">}])") || !generated(s)
	case '$':
		variable := s[1:wordEnd(ahead(s, 1, 64), 1)]
		if variable != strings.ToUpper(variable) && generated(variable) && mixed(variable) {
			return false
		}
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
		"inherit", "disabled", "enabled", "unknown", "authentication", "nvarchar", "hashed", "parameter":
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

// isMember reports whether v is made like pkg2.Name.
func isMember(v string) bool {
	dot := strings.LastIndexByte(v, '.')
	return dot > 0 && len(v)-dot <= 24 && isName(v[dot:]) && wordEnd(v, 0) <= 16
}

func isNumber(v string) bool { return strings.Trim(v, "0123456789.,_") == "" }

// isVersion reports whether v is a package's version, such as ^1.2.3-beta.4.
func isVersion(v string) bool {
	numbers, rest, _ := strings.Cut(strings.TrimLeft(v, "^~<>=v"), "-")
	return strings.Count(numbers, ".") == 2 && isNumber(numbers) && len(rest) <= 16
}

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

// random tells a generated string from words joined by dashes and from a row
// of x: it has a long piece that changes often between digits, capitals and
// small letters.
func random(s string) bool {
	piece, changes, longest := 0, 0, 0
	for i := range len(s) {
		if s[i] == '-' || s[i] == '_' {
			piece = 0
			continue
		}
		if piece > 0 && (isDigit(s[i]) != isDigit(s[i-1]) || isUpper(s[i]) != isUpper(s[i-1])) {
			changes++
		}
		piece++
		longest = max(longest, piece)
	}
	if longest >= 20 {
		return !strings.Contains(s, "xxxxxxxx") && !strings.Contains(s, "XXXXXXXX")
	}
	return changes >= 4 || longest >= 10 && changes > 0
}

// isWords reports whether v is words and numbers that are joined as in a name,
// a version, a date or an address, and no generated string.
func isWords(v string) bool {
	pieces, words, random := 0, 0, false
	for piece := range strings.FieldsFuncSeq(v, func(r rune) bool { return strings.ContainsRune("-_./:@=,()", r) }) {
		pieces++
		random = random || len(piece) > 3 && mixed(piece)
		if len(piece) > 4 && isLetter(piece[0]) && strings.Trim(piece[1:], "abcdefghijklmnopqrstuvwxyz") == "" {
			words++
		}
	}
	return words > 1 || !random && (pieces > 1 || !strings.ContainsAny(v, oddBytes))
}

// mixed reports whether s changes between digits, capitals, small letters and
// signs more often than words in camel case and a number do.
func mixed(s string) bool {
	changes := 0
	for i := 1; i < len(s); i++ {
		if a, b := s[i-1], s[i]; isDigit(a) != isDigit(b) || isLetter(a) != isLetter(b) || isLower(a) && isUpper(b) ||
			isUpper(at(s, i-2)) && isUpper(a) && isLower(b) {
			changes++
		}
	}
	return changes >= 2 && changes*5 >= len(s)
}
