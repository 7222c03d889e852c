package redact

import "strings"

// introduced finds a secret that the word s[i:end] announces.
func (m *masker) introduced(i, end int) secret {
	s, w := m.s, m.s[i:end]
	if at(s, end) == ':' && strings.HasPrefix(s[end:], "://") {
		return userinfo(s, end+3)
	}
	if w[0] == '-' && m.client != "" {
		if x := m.clientFlag(i, end); x.end > 0 {
			return x
		}
	}
	switch w {
	case "curl", "mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "redis-cli", "login", "mongosh", "mongo", "sqlcmd":
		m.client = w
		return secret{}
	case "Bearer", "bearer":
		if j := skipBlanks(s, end); j > end {
			return m.value(j, "token", inProse)
		}
	case "Authorization", "authorization", "AUTHORIZATION", "Proxy-Authorization", "proxy-authorization":
		return authorization(s, end)
	case "Cookie", "cookie", "Set-Cookie", "set-cookie":
		return m.cookie(end)
	}
	if len(w) < 3 {
		return secret{}
	}
	kind := secretName(w)
	if kind == "" {
		return secret{}
	}
	if j, tight := assigned(s, end); j > 0 {
		if tight && s[j-1] == '=' {
			return m.value(j, kind, inCommand)
		}
		return m.value(j, kind, inCode)
	}
	j := skipBlanks(s, end)
	switch {
	case j == end:
		return secret{}
	case w[0] == '-' && isQuote(at(s, j)) || strings.HasPrefix(w, "--") && at(s, j) != '-':
		return m.value(j, kind, afterFlag)
	}
	return m.value(afterVerb(s, j), kind, inProse)
}

// secretName gives the kind of secret that a variable, key or flag of this
// name holds, or "". Only the end counts: max_tokens and token_file hold none.
func secretName(w string) string {
	switch w[len(w)-1] | 0x20 {
	case 'd':
		if hasSuffixFold(w, "password") || hasSuffixFold(w, "passwd") || endsInPart(w, "pwd") && w != "PWD" && w != "pwd" {
			return "password"
		}
	case 's':
		if endsInPart(w, "pass") && len(w) > 4 && isUpper(w[len(w)-1]) || hasSuffixFold(w, "sshpass") || hasSuffixFold(w, "storepass") {
			return "password"
		}
		if endsInPart(w, "credentials") || endsInPart(w, "pass") && w != "PASS" {
			return "secret"
		}
	case 'e':
		if hasSuffixFold(w, "passphrase") {
			return "password"
		}
		if hasSuffixFold(w, "secret_key_base") || hasSuffixFold(w, "amz-signature") {
			return "secret"
		}
	case 't':
		if hasSuffixFold(w, "secret") || endsInPart(w, "pat") && len(w) > 3 {
			return "secret"
		}
		if hasSuffixFold(w, "passwort") {
			return "password"
		}
	case 'n':
		if hasSuffixFold(w, "token") {
			return "token"
		}
	case 'h':
		if endsInPart(w, "auth") {
			return "secret"
		}
	case 'y':
		if !hasSuffixFold(w, "key") {
			break
		}
		rest := strings.TrimRight(w[:len(w)-3], "_-")
		for _, use := range [...]string{"api", "secret", "access", "private", "signing", "encryption", "master", "license", "auth", "account", "role", "app", "subscription"} {
			if hasSuffixFold(rest, use) {
				return "key"
			}
		}
		if strings.HasSuffix(w, "_KEY") && !strings.Contains(w, "PUBLIC") && !strings.Contains(w, "CACHE") || rest == "" {
			return maybeKey
		}
	}
	return ""
}

// maybeKey is the kind of a name that as often holds the key of a map.
const maybeKey = "key?"

// endsInPart reports whether part is the last part of a name in snake, kebab
// or camel case: db_pass and dbPass, but not bypass.
func endsInPart(w, part string) bool {
	n := len(w) - len(part)
	return hasSuffixFold(w, part) && (n == 0 || !isLetter(w[n-1]) || isLower(w[n-1]) && isUpper(w[n]))
}

// assigned gives the start of the value assigned to the name that ends at i,
// or 0, and whether the three are written without spaces.
func assigned(s string, i int) (start int, tight bool) {
	j := i
	for j < i+3 && (at(s, j) == '\\' || isQuote(at(s, j)) || at(s, j) == ']' || at(s, j) == '*') {
		j++
	}
	j = skipBlanks(s, j)
	switch c, next := at(s, j), at(s, j+1); {
	case c == '=' && next == '>', c == ':' && next == '=':
		j += 2
	case (c == '=' || c == ':') && next != c:
		j++
	case strings.HasPrefix(s[j:], "："):
		j += len("：")
	default:
		return 0, false
	}
	if strings.HasPrefix(s[j:], "** ") {
		j += 2
	}
	start = skipBlanks(s, j)
	return start, start == i+1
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

// userinfo finds the password of the URL whose authority starts at i.
func userinfo(s string, i int) secret {
	colon, sign := 0, 0
	for j := i; j < len(s) && s[j] > ' ' && s[j] != '/' && !isQuote(s[j]); j++ {
		switch {
		case s[j] == ':' && colon == 0:
			colon = j
		case s[j] == '@':
			sign = j
		}
	}
	if colon == 0 || colon > sign {
		colon = sign
	}
	switch {
	case colon-i >= 20 && !placeholder(s[i:colon]) && generated(s[i:colon]) && random(s[i:colon]):
		return secret{i, sign, "token"} // given as the user's name
	case colon < sign-1 && !placeholder(s[colon+1:sign]):
		return secret{colon + 1, sign, "password"}
	}
	return secret{}
}

// clientFlag finds a password behind a flag that means one only to m.client.
func (m *masker) clientFlag(i, end int) secret {
	s, w := m.s, m.s[i:end]
	next := skipBlanks(s, end)
	switch m.client {
	case "curl":
		if w != "--user" && w != "--proxy-user" && !strings.HasPrefix(w, "-u") && (len(w) > 5 || w[len(w)-1] != 'u') {
			break
		}
		if at(s, next) == '=' {
			next++
		}
		if isQuote(at(s, next)) {
			next++
		}
		if colon := runEnd(s, next, ".@${}"); at(s, colon) == ':' && !isQuote(at(s, colon+1)) {
			return m.value(colon+1, "password", certain)
		}
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		if strings.HasPrefix(w, "-p") {
			return m.value(i+2, "password", certain)
		}
	case "redis-cli", "sqlcmd":
		if w == "-a" && m.client == "redis-cli" || w == "-P" {
			return m.value(next, "password", certain)
		}
	default:
		if strings.HasPrefix(w, "-p") {
			m.client = "" // a later -p is the port of the wrapped ssh
			return m.value(skipBlanks(s, i+2), "password", certain)
		}
	}
	return secret{}
}

// authorization finds the credentials of the header whose name ends at i.
func authorization(s string, i int) secret {
	start, _ := assigned(s, i)
	if start == 0 {
		return secret{}
	}
	for at(s, start) == '\\' || isQuote(at(s, start)) {
		start++
	}
	scheme := false
	for _, name := range [...]string{"bearer ", "basic ", "token ", "bot ", "apikey ", "negotiate "} {
		if hasPrefixFold(s[start:], name) {
			start, scheme = skipBlanks(s, start+len(name)), true
			break
		}
	}
	end := runEnd(s[:min(len(s), start+24)], start, ".+/=~")
	if v := s[start:end]; placeholder(v) || !generated(v) && (!scheme || len(v) < 6 || commonWord(v) || secretName(v) != "") {
		return secret{}
	}
	return secret{start, runEnd(s, end, ".+/=~:|"), "token"}
}

// cookie finds the pairs of the header whose name ends at i.
func (m *masker) cookie(i int) secret {
	s := m.s
	start, _ := assigned(s, i)
	if start == 0 {
		return secret{}
	}
	if isQuote(at(s, start)) {
		start++
	}
	eq := runEnd(s, start, ".")
	if eq == start || at(s, eq) != '=' || !isWord(at(s, eq+1)) {
		return secret{}
	}
	end := eq
	for {
		end = runEnd(s, end, ".+/=~%:|;")
		if s[end-1] != ';' || at(s, end) != ' ' || at(s, runEnd(s, end+1, ".")) != '=' {
			return secret{start, end, "cookie"}
		}
		end++
	}
}
