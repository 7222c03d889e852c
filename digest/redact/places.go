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
		return m.authorization(n)
	case cookies:
		if x := cookiePairs(s, headerValue(s, n.end)); x.found() {
			return x
		}
		if x := m.cookieMap(n); x.found() {
			return x
		}
	case inQuery, inPair:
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

// typed finds the X of `str = "X"` and `Optional[str] = "X"`, where a type starts at i.
func (m *masker) typed(n name, i int) span {
	s := ahead(m.s, i, 48)
	end := runEnd(s, i, "&*.?[]<>")
	if end == i {
		return span{}
	}
	switch typ := s[i:end]; {
	case typ == "&": // Rust's &'static str
		end = runEnd(s, skipBlanks(s, runEnd(s, end, "'")), "")
	case strings.HasPrefix(s[end:], " | "):
		end = runEnd(s, end+len(" | "), "")
	case at(s, i-2) != ':' && !commonWord(typ):
		return span{}
	}
	if !strings.HasPrefix(s[end:], " = ") && !strings.HasPrefix(s[end:], `="`) {
		return span{}
	}
	start := skipBlanks(s, skipBlanks(s, end)+1)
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

// member finds the value of a name that is itself the value of a member or an
// attribute, as in `name: DB_PASSWORD, value: X`, or that heads an object.
func (m *masker) member(n name) span {
	s := ahead(m.s, n.end, 200)
	start := n.start
	for start > n.start-64 && (isWord(at(s, start-1)) || at(s, start-1) == '.' || at(s, start-1) == '/') {
		start--
	}
	i := assigned(s, n.end)
	heads := i > 0 && (at(s, skipBlanks(s, i)) == '{' || endsLine(s, i))
	if !heads && !endsInPart(wordBefore(s, start, " \t\\\"':=>"), []string{"name", "key", "variable", "type"}) {
		return span{}
	}
	if !heads && isQuote(at(s, n.end)) && at(s, n.end+1) == '>' {
		return m.content(n, n.end)
	}
	for i = n.end; i < len(s) && s[i] != '}' && !strings.HasPrefix(s[i:], "/>") && !strings.HasPrefix(s[i:], "\n\n"); i++ {
		if !isWord(s[i]) || s[i-1] == '\\' && s[i] == 'n' {
			continue
		}
		end := wordEnd(s, i)
		switch w := s[i:end]; {
		case at(s, i-1) == '/': // a closing tag
		case endsInPart(w, []string{"name", "key", "variable"}):
			return span{} // of the next pair
		case at(s, i-1) == '<' && (w == "value" || w == "string"):
			return m.content(n, end)
		case endsInPart(w, []string{"value", "default"}):
			if w[0] == '-' && at(s, end) == ' ' {
				return m.value(end+1, n.tell, afterFlag)
			}
			if j := assigned(s, end); j > 0 {
				return m.value(skipBlanks(s, j), n.tell, inCode)
			}
		case heads && !commonWord(w) && w != "type" && w != "sensitive" && !isNumber(w):
			return span{}
		}
		i = end - 1
	}
	return span{}
}

// argument finds a literal beside a name in code: set("name", "X"), name("X"),
// name || "X" and name == "X".
func (m *masker) argument(n name) span {
	s := m.s
	if at(s, n.end) == '(' {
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
	for _, sign := range [...]string{"||", "??", "?:", "or ", "===", "==", "!==", "!=", "{ ", ".unwrap_or("} {
		if strings.HasPrefix(s[end:], sign) {
			return m.literal(skipBlanks(s, end+len(sign)), n.tell, nearby)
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
	if w[0] == '-' {
		if next := nextLine(s, n.end); next > 0 && at(s, i) == '\\' || at(s, i-1) == '\\' && next > 0 {
			i = next
		} else if next > 0 {
			return m.below(n, n.end)
		}
	}
	switch c := at(s, i); {
	case at(s, i-1) != ' ' && at(s, i-1) != '\t' && at(s, i-1) != '\n':
		return span{}
	case w[0] == '-' && isQuote(c), strings.HasPrefix(w, "--") && c != '-':
		return m.value(i, n.tell, afterFlag)
	case c == '|', c == '-' && at(s, i+1) == ' ':
		return m.value(skipBlanks(s, i+1), n.tell, nearby)
	case n.inner:
		return span{}
	}
	return m.value(afterVerb(s, i), n.tell, inProse)
}

// afterVerb skips the "is" or "for the database is" of a sentence that gives a secret.
func afterVerb(s string, i int) int {
	for j, n := i, 0; n < 5; n++ {
		end := wordEnd(s[:min(len(s), j+32)], j)
		switch w := s[j:end]; {
		case w == "is" || w == "was" || w == "to" || w == "ist" || w == "es" || w == "est":
			if at(s, end) == ':' {
				end++
			}
			if next := skipBlanks(s, end); next > end {
				return next
			}
			return i
		case at(s, end) != ' ', n == 0 && w != "for" && w != "of" && w != "on":
			return i
		}
		j = end + 1
	}
	return i
}
