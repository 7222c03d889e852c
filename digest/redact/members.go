package redact

import "strings"

// Secrets whose name and value are separate members or attributes.

func isLabel(w string) bool {
	return endsInPart(w, []string{"name", "key", "variable", "header", "field", "label"})
}

// labelled reports whether n is the value of a member such as "name".
func (m *masker) labelled(n name) bool {
	start := n.start
	for start > n.start-64 && (isWord(at(m.s, start-1)) || at(m.s, start-1) == '.' || at(m.s, start-1) == '/') {
		start--
	}
	w := wordBefore(m.s, start, " \t\\\"':=>")
	return isLabel(w) || endsInPart(w, []string{"type"})
}

// member finds the value of a name that is itself the value of a member or an
// attribute, as in `name: DB_PASSWORD, value: X`, or that heads an object.
func (m *masker) member(n name) span {
	s := ahead(m.s, n.end, 200)
	i := assigned(s, n.end)
	heads := i > 0 && (at(s, skipBlanks(s, i)) == '{' || endsLine(s, i)) || at(s, n.start-1) == '<' && at(s, n.end) == '>'
	if !heads && !m.labelled(n) {
		return span{}
	}
	if !heads && isQuote(at(s, n.end)) && at(s, n.end+1) == '>' && at(s, skipAny(s, n.end+2, " \t\r\n")) != '<' {
		return m.content(n, n.end)
	}
	for i = n.end; i < len(s) && s[i] != '}' && !strings.HasPrefix(s[i:], "/>") && !strings.HasPrefix(s[i:], "\n\n"); i++ {
		if !isWord(s[i]) || s[i-1] == '\\' && s[i] == 'n' {
			continue
		}
		end := wordEnd(s, i)
		switch w := s[i:end]; {
		case at(s, i-1) == '/' && !heads: // a closing tag
		case endsInPart(w, []string{"name", "key", "variable"}):
			return span{} // of the next pair
		case at(s, i-1) == '<' && (strings.EqualFold(w, "value") || w == "string"):
			return m.content(n, end)
		case endsInPart(w, []string{"value", "val", "default", "content"}):
			if w[0] == '-' && at(s, end) == ' ' {
				return m.value(end+1, n.tell, afterFlag)
			}
			if j := assigned(s, end); j > 0 {
				return m.memberValue(n, skipBlanks(s, j))
			}
		case heads && !commonWord(w) && w != "type" && w != "sensitive" && !isNumber(w):
			return span{}
		}
		i = end - 1
	}
	return span{}
}

// memberValue finds the secret of n in the value that starts at i, or below it.
func (m *masker) memberValue(n name, i int) span {
	if block := skipAny(m.s, i, "|>+-"); endsLine(m.s, block) {
		return m.below(n, block)
	}
	if n.syntax == credentials {
		return m.authorization(skipAny(m.s, i, "\\\"'"))
	}
	return m.value(i, n.tell, inCode)
}

// namedLater finds the X of `value: X, name: DB_PASSWORD`, whose first word ends at i.
func (m *masker) namedLater(i int) span {
	s := ahead(m.s, i, 512)
	if i = assigned(s, i); i == 0 {
		return span{}
	}
	start, end, quoted := quotedAt(s, skipBlanks(s, i))
	if !quoted {
		end = bareEnd(s, start, inCode)
	}
	label := skipAny(s, end, "\\\"', \r\n")
	if i = assigned(s, wordEnd(s, label)); i == 0 || !isLabel(s[label:wordEnd(s, label)]) {
		return span{}
	}
	i = skipAny(s, i, " \\\"'")
	if t := m.index.tellOf(s[i:runEnd(s, i, "./")]); t.holds() {
		return m.judge(start, end, t, nearby, quoted)
	}
	return span{}
}

// secretsData finds the values of a Kubernetes Secret, whose member data or
// stringData is named by s[i:end]. They are masked as one, names and all.
// People write the kind before the data, and kubectl after it.
func secretsData(s string, i, end int) span {
	s = ahead(s, end, 32<<10)
	start := assigned(s, end)
	if start == 0 {
		return span{}
	}
	if brace := skipBlanks(s, start); at(s, brace) == '{' {
		start = brace + 1
		end = start + max(strings.IndexAny(s[start:], "{}"), 0)
	} else {
		before := s[max(0, i-64):i]
		margin := "\n" + strings.Repeat(" ", len(before)-strings.LastIndexByte(before, '\n'))
		for end = skipAny(s, start, " \r"); strings.HasPrefix(s[end:], margin); {
			line, _, _ := strings.Cut(s[end+1:], "\n")
			end += 1 + len(line)
		}
	}
	head := s[max(0, i-512):i]
	head = head[strings.LastIndex(head, "\n---")+1:]
	tail, _, _ := strings.Cut(ahead(s, end, 64)[end:], "\n---")
	if kind := strings.LastIndex(head, "kind"); !isSecretKind(tail, strings.Index(tail, "kind")) && !isSecretKind(head, kind) {
		return span{}
	}
	for w := range strings.FieldsFuncSeq(s[start:end], func(r rune) bool { return r <= ' ' || r == '"' || r == '\'' }) {
		if !strings.HasSuffix(w, ":") && generated(w) && !placeholder(w) {
			return span{skipAny(s, start, " \r\n"), start + len(strings.TrimRight(s[start:end], " \r\n")), "secret"}
		}
	}
	return span{}
}

// isSecretKind reports whether the member kind at i, if i is not -1, says Secret.
func isSecretKind(s string, i int) bool {
	if i < 0 {
		return false
	}
	i = skipAny(s, i+len("kind"), `\": `)
	return s[i:wordEnd(s, i)] == "Secret"
}
