package redact

import "strings"

// inAddress finds the password of a URL, or of a driver's address, whose first
// word s[i:end] a colon follows.
func inAddress(s string, i, end int) span {
	if strings.HasPrefix(s[end:], "://") {
		web := strings.HasPrefix(s[i:end], "http")
		if x := userinfo(s, end+len("://"), web); x.found() || !web {
			return x
		}
		return hookKey(s, end+len("://"))
	}
	stop := authorityEnd(ahead(s, end, 96), end+1)
	rest := s[end+1 : stop]
	// Go's MySQL driver: user:password@tcp(host)/db
	for _, network := range [...]string{"@tcp(", "@unix(", "@cloudsql(", "@(", "@/"} {
		if sign := strings.Index(rest, network); sign > 0 && !placeholder(rest[:sign]) && (network != "@/" || generated(rest[:sign])) {
			return span{end + 1, end + 1 + sign, "password"}
		}
	}
	// user:password@host. A mail address behind a label has no capitals and no port.
	if sign := strings.LastIndexByte(rest, '@'); sign > 0 && !strings.HasPrefix(rest[sign:], "@sha256:") && isWord(at(rest, sign+1)) {
		if v := rest[:sign]; couldBePassword(v) && mixed(v) && !isWords(v) && !strings.ContainsAny(v, "/:=") && (v != strings.ToLower(v) || strings.Contains(rest[sign:], ":")) {
			return span{end + 1, end + 1 + sign, "password"}
		}
	}
	// A line of .pgpass: host:5432:database:user:password
	if strings.HasPrefix(rest, "543") && at(rest, 4) == ':' && strings.Count(rest, ":") == 3 && endsLine(s, stop) {
		if start := end + 1 + strings.LastIndexByte(rest, ':') + 1; !placeholder(s[start:stop]) && !isNumber(s[start:stop]) {
			return span{start, stop, "password"}
		}
	}
	return span{}
}

// hookKey finds the random part of a path that follows one such as hooks or
// webhook, in the URL whose host starts at i.
func hookKey(s string, i int) span {
	s = ahead(s, i, 512)
	hooked := false
	for i = runEnd(s, i, ".:"); at(s, i) == '/'; {
		start := i + 1
		i = runEnd(s, start, ".@")
		part := strings.TrimRight(s[start:i], ".")
		if hooked && len(part) >= 16 && generated(part) && mixed(part) && !strings.Contains(part, ".") {
			return span{start, start + len(part), "webhook"}
		}
		hooked = hooked || strings.HasSuffix(strings.TrimSuffix(part, "s"), "hook")
	}
	return span{}
}

func authorityEnd(s string, i int) int {
	for i < len(s) && s[i] > ' ' && !isQuote(s[i]) && s[i] != '\\' && (s[i] != '/' || at(s, i-1) != ':' || at(s, i+1) != '/') {
		i++
	}
	return i
}

// userinfo finds the password of the URL whose authority starts at i. People
// do not escape a password, so it may hold a slash or an @.
func userinfo(s string, i int, web bool) span {
	url := s[i:authorityEnd(s, i)]
	authority, _, _ := strings.Cut(url, "/")
	colon, sign := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if sign < 0 && colon >= 0 {
		sign = strings.IndexByte(url, '@')
		if sign < 0 || !holdsSlash(authority[:colon], url[colon+1:sign], web) {
			return span{}
		}
	}
	if colon < 0 || colon > sign {
		colon = sign
	}
	switch {
	case sign < 0, strings.HasPrefix(url[sign:], "@sha256:"): // an image's tag and digest
	case colon >= 16 && !placeholder(url[:colon]) && generated(url[:colon]) && random(url[:colon]):
		return span{i, i + sign, "token"} // given as the user's name
	case colon < sign-1 && !placeholder(url[colon+1:sign]):
		return span{i + colon + 1, i + sign, "password"}
	}
	return span{}
}

// holdsSlash tells a password with a slash from a port or a drive, and a path with an @.
func holdsSlash(user, password string, web bool) bool {
	port, _, _ := strings.Cut(password, "/")
	switch {
	case len(user) == 1 && port == "", strings.HasPrefix(user, "["):
		return false
	case port != "" && isNumber(port):
		return !web && random(password) && !strings.Contains(password, "?")
	}
	return generated(password) || !strings.HasSuffix(password, "/") && !strings.EqualFold(port, "port")
}

// followsQueryMark reports whether the name at i is a parameter of a URL.
func followsQueryMark(s string, i int) bool {
	c := at(s, i-1)
	return c == '?' || c == '&' || strings.HasSuffix(s[:i], "&amp;") || c == '\\' && strings.HasPrefix(s[i:], "u0026")
}
