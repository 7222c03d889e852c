package redact

import "strings"

// headerValue gives the start of the value of the header n, inside any quotes,
// or 0. The header may be written as on the wire, as a member, or as two arguments.
func headerValue(s string, n name) int {
	start := assigned(s, n.end)
	if end := pastName(s, n.end); start == 0 && at(s, end) == ',' && (end > n.end || isQuote(at(s, skipBlanks(s, end+1)))) {
		start = end + 1
	} else if start == 0 && at(s, n.end) == ' ' && isQuote(at(s, n.end+1)) {
		start = n.end
	}
	if start == 0 {
		return 0
	}
	start = skipAny(s, max(start, nextLine(s, start)), " \t[{")
	if at(s, start) == 'f' && isQuote(at(s, start+1)) {
		start++
	}
	return skipAny(s, start, "\\\"'`")
}

// authorization finds the credentials in the value at start, if that is not 0,
// whatever their scheme.
func (m *masker) authorization(start int) span {
	s := m.s
	if start == 0 {
		return span{}
	}
	const more = ".+/=~:|%"
	end := runEnd(ahead(s, start, 64), start, more)
	scheme := ""
	if next := nextLine(s, end); next > 0 && end > start && isName(s[start:end]) && !generated(s[start:end]) { // a folded header
		return m.alone(name{start, end, tell{kind: "token", weight: likely}})
	}
	if at(s, end) == ' ' && end > start && end-start <= 24 && isLetter(s[start]) && (!generated(s[start:end]) || isPair(ahead(s, end, 32)[end+1:])) {
		scheme, start = strings.ToLower(s[start:end]), skipBlanks(s, end)
		if joined := skipAny(s, start, `"' +.`); strings.ContainsAny(s[start:joined], "+.") && isQuote(s[joined-1]) { // "Basic " + "X"
			start = joined
		}
		end = runEnd(ahead(s, start, 64), start, more)
	}
	v := s[start:end]
	if scheme != "" && isPair(ahead(s, start, 64)[start:]) {
		return parameters(s, start)
	}
	// Only behind the commonest schemes is a word more likely a token than the rest of a sentence.
	lenient := (scheme == "bearer" || scheme == "basic" || scheme == "token") && len(v) >= 6 && !commonWord(v) && !m.index.tellOf(v).holds()
	if placeholder(v) || !generated(v) && !lenient {
		return span{}
	}
	return span{start, runEnd(s, end, more), "token"}
}

// isPair reports whether s starts as name=value does, and not as padded base64.
func isPair(s string) bool {
	eq := runEnd(s, 0, ".")
	next := at(s, eq+1)
	return eq > 0 && at(s, eq) == '=' && next > ' ' && next != '=' && (!isQuote(next) && next != '\\' || !generated(s[:eq]) && isWord(at(s, skipAny(s, eq+1, "\\\"'/"))))
}

// parameters finds a list of name=value that starts at i, as the Digest, OAuth
// and AWS schemes have, if one of its values is made up by a machine.
func parameters(s string, i int) span {
	end, telling := pairsEnd(ahead(s, i, 2<<10), i, ',')
	if !telling {
		return span{}
	}
	return span{i, end, "token"}
}

// cookiePairs finds the list of cookies that starts at i, if i is not 0.
func cookiePairs(s string, i int) span {
	if i == 0 {
		return span{}
	}
	if eq := runEnd(s, i, "."); eq == i || at(s, eq) != '=' {
		return span{}
	}
	end, _ := pairsEnd(s, i, ';')
	if end == 0 {
		return span{}
	}
	return span{i, end, "cookie"}
}

// cookieMap finds the first value of cookies={"name": "X"} that looks generated.
func (m *masker) cookieMap(n name) span {
	s := ahead(m.s, n.end, 512)
	i := assigned(s, n.end)
	if i == 0 || at(s, skipBlanks(s, i)) != '{' {
		return span{}
	}
	for ; i < len(s) && s[i] != '}'; i++ {
		if s[i] == ':' {
			if x := m.literal(skipBlanks(s, i+1), n.tell, nearby); x.found() {
				return x
			}
		}
	}
	return span{}
}

// pairsEnd gives the end of the last value in a list of name=value, or 0 if it
// has none that is written out, and whether any looks generated.
func pairsEnd(s string, i int, separator byte) (end int, telling bool) {
	for {
		eq := runEnd(s, i, ".")
		if eq == i || at(s, eq) != '=' {
			return end, telling
		}
		start, stop, quoted := quotedAt(s, eq+1)
		after := skipAny(ahead(s, stop, 2), stop, "\\\"")
		if !quoted || at(s, start-1) != '"' || !isWord(at(s, start)) && at(s, start) != '/' {
			start, stop = eq+1, runEnd(s, eq+1, ".+/=~%:|!*@#&$")
			for separator == ',' && at(s, stop) == ';' { // AWS's SignedHeaders
				stop = wordEnd(s, stop+1)
			}
			after = stop
		}
		if v := s[start:stop]; !placeholder(v) {
			end, telling = after, telling || generated(v)
		}
		if at(s, after) != separator {
			return end, telling
		}
		i = skipBlanks(s, after+1)
	}
}
