package redact

import "strings"

// A place says how likely a value after a telling name is to be the secret
// itself, and not code or the rest of a sentence.
type place int

const (
	nearby    place = iota // set("password", X)
	inProse                // the password is X
	inCode                 // password: X, password = X
	afterFlag              // --password X
	inCommand              // PASSWORD=X
	certain                // mysql -pX
)

func aPassword() tell { return tell{kind: "password", weight: sure} }

// value finds the secret, quoted or not, that starts at i.
func (m *masker) value(i int, t tell, where place) span {
	s := m.s
	start, end, quoted := quotedAt(s, i)
	if quoted {
		return m.judge(start, end, t, where, true)
	}
	if at(s, start) == '{' && where == inCommand { // ODBC's way to quote
		if n := strings.IndexAny(ahead(s, start, 128)[start:], "} \n"); n > 0 && s[start+n] == '}' && generated(s[start+1:start+n]) {
			return m.judge(start+1, start+n, t, nearby, true)
		}
	}
	if start >= len(s) || start < m.judged || strings.IndexByte("<{[(", s[start]) >= 0 || placeholderStart(s[start:]) {
		return span{}
	}
	// A call or an index is code, and may have a secret among its arguments.
	if n := runEnd(ahead(s, start, 128), start, ".:&"); where != certain && (at(s, n) == '(' || at(s, n) == '[' || at(s, n) == '<' || at(s, n) == '{') && (isCallee(s[start:n]) || strings.HasSuffix(s[:start], "= ")) && !leftOpen(s, n) {
		return span{}
	}
	end = bareEnd(s, start, where)
	x := m.judge(start, end, t, where, false)
	if !x.found() && end-start > 256 { // or each name in it would read the rest again
		m.judged = end
	}
	return x
}

func isCallee(w string) bool { return !generated(w) || !mixed(w) || strings.Contains(w, ".") }

// leftOpen reports whether only a random string follows the bracket at i on its line.
func leftOpen(s string, i int) bool {
	end := runEnd(ahead(s, i, 64), i+1, "!@#$%^&*+/;")
	return endsLine(s, end) && generated(s[i:end]) && mixed(s[i:end])
}

// literal is value for a place where only a quoted one counts.
func (m *masker) literal(i int, t tell, where place) span {
	if start, end, quoted := quotedAt(m.s, i); quoted {
		return m.judge(start, end, t, where, true)
	}
	return span{}
}

// judge gives s[start:end] as a secret, if it could be one.
func (m *masker) judge(start, end int, t tell, where place, quoted bool) span {
	v := m.s[start:end]
	// Between single quotes a $ starts no variable, though text about one may have it.
	dollar := at(m.s, start-1) == '\'' && at(v, 0) == '$' && isWord(at(v, 1)) && v != strings.ToUpper(v) && strings.ContainsAny(v[1:], oddBytes)
	if placeholder(v) && !dollar || where != certain && (m.isCode(v, quoted) || !plausible(v, t, where, quoted, endsLine(m.s, end))) {
		return span{}
	}
	return span{start, end, t.kind}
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
	if !escaped && at(s, i+1) == quote && at(s, i+2) == quote { // three quotes
		i += 2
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
		if (c == '\'' || c == '\\' && strings.IndexByte("nrtu", at(s, end+1)) < 0) && isWord(at(s, end-1)) && isWord(at(s, end+1)) {
			continue
		}
		if c <= ' ' || isQuote(c) || c == '\\' || c == '<' && at(s, end+1) == '/' || (c == ';' || c == '&' || c == ',') && separates(s[end:]) ||
			c >= 0xE2 && c < 0xF0 { // wide punctuation, and scripts without spaces
			break
		}
	}
	for end > start && (strings.IndexByte(",)]}:", s[end-1]) >= 0 || s[end-1] == '.' && where < inCommand) {
		end--
	}
	return end
}

// separates reports whether the semicolon, comma or ampersand that s starts
// with ends a value: nothing follows it, or the next name and its =.
func separates(s string) bool {
	n := wordEnd(s, 1)
	if s[0] == ';' && n > 1 && at(s, n) == ' ' { // a connection string's User Id=
		n = wordEnd(s, n+1)
	}
	return n == 1 || at(s, n) == '=' || strings.HasPrefix(s, "&amp;")
}

// isCode reports whether v is a type, a path, a version or the name of a variable.
func (m *masker) isCode(v string, quoted bool) bool {
	rule, _, _ := strings.Cut(v, "|")                                                                   // of a validator: required|min:8
	if commonWord(rule) && len(rule) > 3 || commonWord(v) || isPath(v) || isVersion(v) || v[0] == ' ' { // the last is code between two strings
		return true
	}
	return isName(v) && (m.index.tellOf(v).holds() && !generated(v) || !quoted && strings.Contains(v, ".") || strings.Contains(v, "_") && v == strings.ToUpper(v))
}

// plausible reports whether v could be a secret that its name tells of so. The
// less the name and the place say, the more v must look like one.
func plausible(v string, t tell, where place, quoted, last bool) bool {
	spaced := strings.Contains(v, " ")
	switch {
	case t.weight == sure && !t.inner && where != nearby:
		return plausiblePassword(v, where, quoted, last)
	case spaced, isID(v) && where == inProse && !quoted && t.weight < sure, !quoted && t.weight < sure && isMember(v):
		return false
	case t.kind == "password" && t.weight > faint && (where != inProse || t.weight == sure) && len(v) >= 8 && couldBePassword(v) && !isWords(v) && !strings.Contains(v, `\`):
		return true
	case t.weight == faint || t.inner || where <= inProse:
		// After STRIPE_KEY= or ?sig=, an id is no likelier than a key.
		exact := t.weight > faint || where == inCommand || t.syntax == inQuery
		long := len(v) >= 16 || len(v) >= 12 && t.weight > faint && where != inProse
		return long && generated(v) && (mixed(v) || len(v) >= 32) && !isWords(v) && !strings.ContainsAny(v, `:(\`) && (exact || !isID(v))
	case quoted || where == inCommand:
		return len(v) >= 8 && !isNumber(v) || generated(v)
	}
	return generated(v)
}

// plausiblePassword is plausible for a name that surely holds a password. If
// last, v ends its line.
func plausiblePassword(v string, where place, quoted, last bool) bool {
	spaced := strings.Contains(v, " ")
	odd := !isName(v) && strings.ContainsAny(v, oddBytes) || generated(v)
	switch where {
	case inProse:
		return len(v) >= 4 && quoted && (odd || !spaced) || len(v) >= 6 && odd && !spaced
	case inCode:
		if quoted {
			return !spaced || !strings.Contains(strings.ToLower(v), "password")
		}
		// A lone small word that ends its line is a value in YAML, not a type.
		return odd && len(v) >= 4 || len(v) >= 6 && v == strings.ToLower(v) && isName(v) && last
	case afterFlag:
		return quoted || odd || len(v) >= 6
	}
	return true
}

// oddBytes are what a password has and a word does not.
const oddBytes = digits + "!@#$%^&*+"

// couldBePassword wants one word with letters in it, and something besides.
func couldBePassword(v string) bool {
	return len(v) >= 6 && !strings.ContainsAny(v, " \n") && !placeholder(v) && !isPath(v) &&
		(strings.ContainsAny(v, oddBytes) || generated(v)) && !isNumber(v)
}
