package redact

import "strings"

// A name is a word of the text that tells of a secret.
type name struct {
	start, end int
	tell
}

// named finds the value of n, in each of the ways that one is written.
func (m *masker) named(n name) span {
	s := m.s
	switch n.syntax {
	case credentials:
		if x := m.authorization(headerValue(s, n)); x.found() {
			return x
		}
		return m.member(n)
	case cookies:
		if x := cookiePairs(s, headerValue(s, n)); x.found() {
			return x
		}
		if x := m.cookieMap(n); x.found() {
			return x
		}
	case inQuery, inPair:
		if n.syntax == inPair && isQuote(at(s, n.end)) && m.labelled(n) { // a browser's list of cookies
			return m.member(n)
		}
		if at(s, n.end) != '=' || n.syntax == inQuery && !followsQueryMark(s, n.start) {
			return span{}
		}
		return m.value(n.end+1, n.tell, inCode)
	}
	x := m.assignment(n)
	if !x.found() {
		x = m.dotted(n)
	}
	if !x.found() {
		x = m.element(n)
	}
	if !x.found() {
		x = m.member(n)
	}
	if !x.found() {
		x = m.argument(n)
	}
	if !x.found() {
		x = m.spaced(n)
	}
	if !x.found() && hasPrefixFold(s[n.start:], "cred") {
		x = m.userAndPassword(max(n.end, assigned(s, n.end)))
	}
	if !x.found() && (n.holds() || n.syntax == cookies) {
		x = m.inExpression(n)
	}
	return x
}

// pastName skips what closes a name: quotes, an index's bracket, an array's, bold type.
func pastName(s string, end int) int {
	if at(s, end) == '[' {
		if size := skipAny(s, end+1, digits); at(s, size) == ']' {
			return size + 1
		}
	}
	return skipAny(ahead(s, end, 4), end, "\\\"'`]*")
}

// assigned gives the offset after the sign that assigns to the name that ends
// at i, or 0.
func assigned(s string, i int) int {
	if strings.HasPrefix(s[i:], "?:") { // an optional member
		return i + len("?:")
	}
	i = skipBlanks(s, pastName(s, i))
	if rest := s[i:]; strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "==") {
		return 0
	}
	for _, sign := range [...]string{"=>", ":=", "?=", "||=", "??=", "<- ", ":** ", "=", ":", "："} {
		if at(s, i) == sign[0] && strings.HasPrefix(s[i:], sign) {
			return i + len(sign)
		}
	}
	return 0
}

// assignment finds the X of name=X and name: X, also behind a type or on the next line.
func (m *masker) assignment(n name) span {
	s := m.s
	i := assigned(s, n.end)
	if i == 0 {
		return m.typed(n, skipBlanks(s, n.end))
	}
	if at(s, i) == '-' && s[i-1] == ':' && at(s, n.start-1) == '{' { // the shell's ${name:-X}
		return m.value(i+1, n.tell, inCommand)
	}
	start := skipBlanks(s, i)
	tight := start == n.end+1 && s[n.end] == '='
	if x := m.typed(n, start); x.found() && !tight {
		return x
	}
	if block := skipAny(s, start, "|>+-("); endsLine(s, block) || at(s, block) == '\\' && endsLine(s, block+1) {
		return m.below(n, block)
	}
	if x := m.wrapped(n, start); x.found() {
		return x
	}
	if tag := wordEnd(s, start+2); strings.HasPrefix(s[start:], "!!") && at(s, tag) == ' ' && isName(s[start+2:tag]) { // YAML's !!binary
		start = tag + 1
	}
	if tight {
		return m.value(start, n.tell, inCommand)
	}
	return m.value(start, n.tell, inCode)
}

// dotted finds the X of db.password.prod=X, a property that goes on behind the name.
func (m *masker) dotted(n name) span {
	s := ahead(m.s, n.end, 64)
	end := runEnd(s, n.end, ".")
	if at(s, n.end) != '.' || at(s, end) != '=' || n.weight == faint || endsInPart(s[n.end:end], aboutSecrets[:]) {
		return span{}
	}
	n.inner = true
	return m.value(end+1, n.tell, inCommand)
}

// typed finds the X of `str = "X"`, `Optional[str] = "X"` and `{ get; } = "X"`,
// where a type starts at i.
func (m *masker) typed(n name, i int) span {
	s := ahead(m.s, i, 48)
	end, depth, words, last := i, 0, 0, ""
	for ; at(s, end) != '='; end++ {
		switch c := at(s, end); {
		case isWord(c):
			stop := runEnd(s, end, ".")
			if depth == 0 {
				words, last = words+1, s[end:stop]
			}
			end = stop - 1
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case depth > 0 && strings.IndexByte(")]}>", c) >= 0:
			depth--
		case strings.IndexByte(" &*?|'", c) < 0 && (depth == 0 || c != ',' && c != ';'):
			return span{}
		}
	}
	// Any one word is a type behind a colon. Elsewhere it may be the rest of a sentence.
	annotated := words == 1 && strings.HasSuffix(strings.TrimRight(s[n.end:i], " "), ":")
	if depth > 0 || !annotated && !commonWord(last) && (words > 0 || at(s, i) != '{') {
		return span{}
	}
	start := skipBlanks(s, end+1)
	if x := m.wrapped(n, start); x.found() {
		return x
	}
	return m.literal(start, n.tell, inCode)
}

// wrapped finds the X of `b"X"`, `SecretStr("X")`, `Field(default="X")` and `["X"]` at i.
func (m *masker) wrapped(n name, i int) span {
	s := ahead(m.s, i, 64)
	if strings.HasPrefix(s[i:], "new ") {
		i += len("new ")
	}
	end := runEnd(s, i, ".:[]@")
	switch {
	case at(s, end) == '(':
		end = skipBlanks(s, end+1)
		if strings.HasPrefix(s[end:], "default=") {
			return m.literal(end+len("default="), n.tell, inCode)
		}
		return m.literal(end, n.tell, nearby)
	case end == i+1 && strings.IndexByte("bBrRuULN@", s[i]) >= 0:
		return m.literal(end, n.tell, inCode)
	case end == i+1 && s[i] == '[':
		return m.literal(end, n.tell, nearby)
	}
	return span{}
}

// below finds a value that has the line after offset i to itself. Further lines
// of base64 belong to it.
func (m *masker) below(n name, i int) span {
	s := m.s
	start := nextLine(s, i)
	if start == 0 {
		return span{}
	}
	if next := nextLine(s, start); next > 0 { // a blank line
		start = next
	}
	if fence := wordEnd(s, start+3); strings.HasPrefix(s[start:], "```") && nextLine(s, fence) > 0 {
		start = nextLine(s, fence)
	}
	where := nearby
	if c := s[i-1]; c == '|' || c == '>' || c == '-' { // a block of YAML can hold nothing but the value
		where = inCode
	}
	if strings.HasPrefix(s[start:], "- ") {
		start += len("- ")
	}
	x := m.value(start, n.tell, where)
	if after := skipAny(s, x.end, "\"'`,;)"); !x.found() || !endsLine(s, after) || !isQuote(s[x.start-1]) && isPair(s[x.start:x.end]) {
		return span{}
	}
	for next := nextLine(s, x.end); next > 0 && where == inCode; next = nextLine(s, x.end) {
		end := runEnd(s, next, "+/=")
		if end == next || !endsLine(s, end) || !random(s[next:end]) && s[end-1] != '=' {
			break
		}
		x.end = end
	}
	return x
}

// element finds the X of <name>X</name>.
func (m *masker) element(n name) span {
	s := m.s
	open := n.start - 1
	if c := at(s, open); c == ':' || c == '.' { // a namespace
		open -= len(wordBefore(s, open, "")) + 1
	}
	if at(s, open) != '<' {
		return span{}
	}
	return m.content(n, n.end)
}

// content finds the text of the XML element whose opening tag goes on at i.
func (m *masker) content(n name, i int) span {
	s := ahead(m.s, i, 8<<10)
	tag := strings.IndexAny(ahead(s, i, 256)[i:], "<>\n")
	if tag < 0 || s[i+tag] != '>' || s[i+tag-1] == '/' {
		return span{}
	}
	start, closer := skipAny(s, i+tag+1, " \t\r\n"), "</"
	if strings.HasPrefix(s[start:], "<![CDATA[") {
		start, closer = start+len("<![CDATA["), "]]>"
	}
	end := start + strings.IndexAny(s[start:], closer[:1]+"<")
	if end < start || !strings.HasPrefix(s[end:], closer) && !strings.HasPrefix(s[end:], `<\/`) {
		return span{}
	}
	return m.judge(start, start+len(strings.TrimRight(s[start:end], " \t\r\n")), n.tell, inCode, true)
}

// argument finds a literal beside a name in code: set("name", "X"), name("X"),
// name || "X" and name == "X".
func (m *masker) argument(n name) span {
	s := m.s
	if c := at(s, n.end); c == '(' || c == '{' {
		return m.literal(n.end+1, n.tell, nearby)
	}
	end := pastName(s, n.end)
	if end > n.end && at(s, end) == ',' && at(s, n.start-1) != '/' {
		where, w := nearby, s[n.start:n.end]
		// A variable's name that opens a call is followed by its value, and not by more names.
		if strings.HasPrefix(w, "--") || at(s, n.start-2) == '(' && w == strings.ToUpper(w) {
			where = inCode
		}
		start := skipAny(s, end+1, " \t\r\n")
		if j := defaultArgument(s, start); j > 0 {
			start, where = j, inCode
		}
		return m.literal(start, n.tell, where)
	}
	end = skipAny(s, end, ") ")
	for _, sign := range [...]string{"||", "??", "?:", "or ", "===", "==", "!==", "!=", "{ "} {
		if strings.HasPrefix(s[end:], sign) {
			return m.literal(skipBlanks(s, end+len(sign)), n.tell, nearby)
		}
	}
	return span{}
}

// inExpression finds a random literal that is an argument or a default in the
// rest of the expression, as in get("name").or("X") and name = env("A", "X"),
// or among the values of an INSERT that has name as a column.
func (m *masker) inExpression(n name) span {
	s, _, _ := strings.Cut(ahead(m.s, n.end, 96)[n.end:], "\n")
	s = m.s[:n.end+len(s)]
	i, stops := n.end, ",;}"
	if list := runEnd(s, i, ", \"`"); at(s, list) == ')' {
		if values := skipAny(m.s, list+1, " \r\n"); hasPrefixFold(m.s[values:], "values") {
			s, i, stops = ahead(m.s, values, 512), values, ";"
		}
	}
	for depth := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth = max(depth-1, 0)
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return span{}
		case (c == '"' || c == '\'') && (depth > 0 && strings.IndexByte("(, ", s[i-1]) >= 0 || endsInPart(wordBefore(s, i, " :="), []string{"default"})):
			if x := m.literal(i, n.tell, nearby); x.found() && mixed(m.s[x.start:x.end]) && !isID(m.s[x.start:x.end]) {
				return x
			}
		}
	}
	return span{}
}

// defaultArgument gives the start of the default's value, among the named
// arguments that go on at i, or 0.
func defaultArgument(s string, i int) int {
	for range 4 {
		eq := wordEnd(s, i)
		if at(s, eq) != '=' {
			break
		}
		if w := s[i:eq]; w == "default" || w == "fallback" {
			return eq + 1
		}
		i = skipAny(s, runEnd(s, eq+1, "."), ", \n")
	}
	return 0
}

// spaced finds a value that only blanks part from its name: after a flag, in
// a table's next cell, or in a sentence.
func (m *masker) spaced(n name) span {
	s := m.s
	w, i := s[n.start:n.end], skipBlanks(s, pastName(s, n.end))
	if next := nextLine(s, n.end); next > 0 {
		if w[0] != '-' || at(s, i) != '\\' && at(s, i-1) != '\\' {
			return m.alone(n)
		}
		i = next
	}
	switch c := at(s, i); {
	case n.holds() && (at(s, n.end) == ',' || at(s, n.end) == ';') && (n.start == 0 || s[n.start-1] == '\n'): // a row of CSV
		return m.value(n.end+1, n.tell, nearby)
	case at(s, i-1) != ' ' && at(s, i-1) != '\t' && at(s, i-1) != '\n':
		return span{}
	case w[0] == '-' && isQuote(c), strings.HasPrefix(w, "--") && c != '-':
		return m.value(i, n.tell, afterFlag)
	}
	for _, sign := range [...]string{"|", "- ", "-> ", "→", "– ", "— "} {
		if strings.HasPrefix(s[i:], sign) {
			return m.value(skipBlanks(s, i+len(sign)), n.tell, nearby)
		}
	}
	if n.inner {
		return span{}
	}
	if j := afterRemark(s, i); j > 0 {
		if x := m.value(j, n.tell, nearby); x.found() {
			return x
		}
	}
	return m.value(afterVerb(s, i), n.tell, inProse)
}

// userAndPassword finds the X of "admin / X" and "are admin:X" at i.
func (m *masker) userAndPassword(i int) span {
	s := ahead(m.s, i, 96)
	if i = skipBlanks(s, i); strings.HasPrefix(s[i:], "are ") {
		i += len("are ")
	}
	end := runEnd(s, i, ".@")
	if end == i || !strings.HasPrefix(s[end:], " / ") && (at(s, end) != ':' || !isWord(at(s, end+1))) {
		return span{}
	}
	return m.value(skipAny(s, end, " /:"), aPassword(), nearby)
}

// alone finds a value on the line after a name that has no sign behind it. A
// list of names looks the same, so the value must be random unless n is a flag.
// Dashes behind the name end the header of a PEM block.
func (m *masker) alone(n name) span {
	x := m.below(n, n.end)
	if v := m.s[x.start:x.end]; m.s[n.start] != '-' && (isName(v) || !generated(v) || !mixed(v) || isID(v)) || m.s[n.end-1] == '-' {
		return span{}
	}
	return x
}

// afterRemark skips the "(staging): " or "for me: " of a prompt or a label, or gives 0.
func afterRemark(s string, i int) int {
	remark, _, found := strings.Cut(ahead(s, i, 64)[i:], ": ")
	if c := at(s, i); !found || strings.Contains(remark, "\n") || c != '(' && c != '[' && !strings.HasPrefix(remark, "for ") {
		return 0
	}
	return skipBlanks(s, i+len(remark)+1)
}

// afterVerb skips the "is" or "for the database is" of a sentence that gives a secret.
func afterVerb(s string, i int) int {
	for j, n := i, 0; n < 5; n++ {
		end := wordEnd(s[:min(len(s), j+32)], j)
		switch w := s[j:end]; {
		case w == "is" || w == "was" || w == "be" || w == "to" || w == "ist" || w == "es" || w == "est":
			if strings.HasPrefix(s[end:], " now ") {
				end += len(" now")
			} else if at(s, end) == ':' {
				end++
			}
			if next := skipBlanks(s, end); next > end {
				return next
			}
			return i
		case at(s, end) != ' ', n == 0 && w != "for" && w != "of" && w != "on" && w != "will" && w != "should":
			return i
		}
		j = end + 1
	}
	return i
}
