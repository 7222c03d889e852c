package redact

import (
	"slices"
	"strings"
)

// An operand says how a command or a function is handed its secret.
type operand int

const (
	attached   operand = iota // -pX; a word after -p is something else
	following                 // -p X, -pX or -p=X
	anySecret                 // the same, for what need not be a password
	userColon                 // -u user:X
	userComma                 // -u user,X
	userSign                  // -U user%X
	cookieList                // -b 'a=X; b=Y'
	passPrefix                // -passin pass:X
	lastWord                  // the last word of the command
	lastString                // the last literal of a call that has several arguments
)

// commands are the programs that take a secret in a way that its name does not
// give away, and the functions that do.
var commands = [...]struct {
	program string
	verb    string // a word that must come before the flag
	flag    string
	operand
}{
	{"mysql", "", "-p", attached},
	{"mysqldump", "", "-p", attached},
	{"mysqladmin", "", "-p", attached},
	{"mysqlsh", "", "-p", attached},
	{"mysqlimport", "", "-p", attached},
	{"mariadb", "", "-p", attached},
	{"mariadb-dump", "", "-p", attached},
	{"7z", "", "-p", attached},
	{"unrar", "", "-p", attached},
	{"sshpass", "", "-p", following},
	{"mongo", "", "-p", following},
	{"mongosh", "", "-p", following},
	{"mongodump", "", "-p", following},
	{"mongorestore", "", "-p", following},
	{"cqlsh", "", "-p", following},
	{"cypher-shell", "", "-p", following},
	{"redis-cli", "", "-a", following},
	{"valkey-cli", "", "-a", following},
	{"sqlcmd", "", "-P", following},
	{"bcp", "", "-P", following},
	{"ipmitool", "", "-P", following},
	{"mosquitto_pub", "", "-P", following}, //nolint:misspell // its name
	{"mosquitto_sub", "", "-P", following}, //nolint:misspell // its name
	{"zip", "", "-P", following},
	{"unzip", "", "-P", following},
	{"ldapsearch", "", "-w", following},
	{"ldapadd", "", "-w", following},
	{"ldapmodify", "", "-w", following},
	{"ssh-keygen", "", "-N", following},
	{"docker", "login", "-p", following},
	{"podman", "login", "-p", following},
	{"buildah", "login", "-p", following},
	{"nerdctl", "login", "-p", following},
	{"skopeo", "login", "-p", following},
	{"oras", "login", "-p", following},
	{"helm", "login", "-p", following},
	{"az", "login", "-p", following},
	{"oc", "login", "-p", following},
	{"cf", "login", "-p", following},
	{"twine", "upload", "-p", following},
	{"openssl", "enc", "-k", following},
	{"nuget", "push", "-k", anySecret},
	{"gh", "secret", "--body", anySecret},
	{"gh", "secret", "-b", anySecret},
	{"aws", "secretsmanager", "--secret-string", anySecret},
	{"aws", "set", "aws_secret_access_key", anySecret},
	{"security", "add-generic-password", "-w", following},
	{"lftp", "", "-u", userComma},
	{"sudo", "-S", "<<<", following},
	{"curl", "", "-u", userColon},
	{"curl", "", "--user", userColon},
	{"curl", "", "--proxy-user", userColon},
	{"http", "", "-a", userColon},
	{"smbclient", "", "-U", userSign},
	{"curl", "", "-b", cookieList},
	{"curl", "", "--cookie", cookieList},
	{"openssl", "", "-pass", passPrefix},
	{"openssl", "", "-passin", passPrefix},
	{"openssl", "", "-passout", passPrefix},
	{"htpasswd", "", "-b", lastWord},
	{"rabbitmqctl", "", "add_user", lastWord},
	{"ConvertTo-SecureString", "", "", following},
	{"auth", "", "", lastString},
	{"login", "", "", lastString},
	{"basicAuth", "", "", lastString},
	{"SetBasicAuth", "", "", lastString},
	{"HTTPBasicAuth", "", "", lastString},
	{"NetworkCredential", "", "", lastString},
	{"UsernamePasswordCredentials", "", "", lastString},
	{"BasicAWSCredentials", "", "", lastString},
	{"AuthenticationHeaderValue", "", "", lastString},
	{"PlainAuth", "", "", lastString},
	{"PlainCredentials", "", "", lastString},
	{"basic", "", "", lastString},
	{"connect", "", "", lastString},
	{"Sequelize", "", "", lastString},
	{"getConnection", "", "", lastString},
	{"PDO", "", "", lastString},
	{"mysqli", "", "", lastString},
	{"mysqli_connect", "", "", lastString},
}

// passwordReaders take a secret on their standard input.
var passwordReaders = [...]string{
	"sudo -S", "--password-stdin", "--with-token", "chpasswd", "passwd --stdin", "secret set", "secret put", "secret create",
}

// inCommand finds a secret among the arguments of the program s[i:end].
func (m *masker) inCommand(i, end int) span {
	for _, k := range m.index.programs[m.s[i:end]] {
		row := &commands[k]
		var x span
		if row.operand == lastString {
			x = m.lastLiteral(end)
		} else if start := flagEnd(m.s, end, row.program, row.verb, row.flag); start > 0 {
			x = m.operand(start, row.operand)
		}
		if x.found() {
			return x
		}
	}
	return span{}
}

// nextArgument gives the word of a command that follows offset i. At the
// command's end it is empty.
func nextArgument(s string, i int) (start, end int) {
	start = skipBlanks(s, i)
	if at(s, start) == '\\' && nextLine(s, start) > 0 && breakLen(s, start) == 0 {
		start = nextLine(s, start)
	}
	if start == i {
		return i, i
	}
	for end = start; end < len(s) && s[end] > ' ' && strings.IndexByte(";|&`", s[end]) < 0; end++ {
		if !isQuote(s[end]) {
			continue
		}
		if _, stop, ok := quotedAt(s, end); ok {
			end = stop
		}
	}
	return start, end
}

// flagEnd gives the offset after flag in the command that goes on at i, or 0.
// Several plain words in a row end the search: they are a sentence, or another command.
func flagEnd(s string, i int, program, verb, flag string) int {
	if flag == "" {
		return i
	}
	s = ahead(s, i, 1<<10)
	const mostWords, mostPlain = 32, 3
	for words, plain := 0, 0; words < mostWords && plain < mostPlain; words++ {
		start, end := nextArgument(s, i)
		w := s[start:end]
		switch {
		case w == "", w == program: // which will be looked at in its turn
			return 0
		case isName(w[:len(w)-1]) && w[0] != '-' && strings.IndexByte(",:", w[len(w)-1]) >= 0: // a clause ends
			return 0
		case verb == "login" && w == verb: // which takes one host at most
			verb, plain = "", 0
		case verb != "":
			if w == verb {
				verb, plain = "", -1
			}
		case strings.HasPrefix(w, flag) && (len(flag) == 2 || !isWord(at(w, len(flag)))):
			return start + len(flag)
		case len(flag) == 2 && w[0] == '-' && len(w) <= 5 && isLetter(at(w, 1)) && w[len(w)-1] == flag[1]: // as in -su
			return end
		}
		if plain++; w[0] == '-' {
			plain = 0
		}
		i = end
	}
	return 0
}

// operand finds the secret that a flag which ends at i is given.
func (m *masker) operand(i int, how operand) span {
	s := m.s
	start, end := nextArgument(ahead(s, i, 1<<10), i)
	if at(s, i) == '=' {
		start++
	}
	inside := skipAny(s, start, "\\\"'")
	// Docker publishes a container's port with -p, and names containers after programs.
	if port := skipAny(s, inside, digits+"."); how <= following && port > inside && at(s, port) == ':' && isDigit(at(s, port+1)) {
		return span{}
	}
	switch how {
	case attached:
		if start > i {
			return span{}
		}
	case anySecret:
		if at(s, start) == '-' {
			return span{}
		}
		return m.value(start, tell{kind: "secret"}, certain)
	case following:
		if strings.HasPrefix(s[start:], "-String ") {
			start += len("-String ")
		}
		if at(s, start) == '-' || start == i && !isWord(at(s, i)) && !isQuote(at(s, i)) {
			return span{}
		}
	case userColon, userSign, userComma:
		sign := runEnd(s, inside, `.@${}\/`)
		if c := at(s, sign); c != ':' && (how != userSign || c != '%') && (how != userComma || c != ',') {
			return span{}
		}
		if next := at(s, sign+1); next <= ' ' || isQuote(next) && inside > start { // a token as the user's name
			return m.judge(inside, sign, tell{kind: "token"}, inCode, false)
		}
		start = sign + 1
	case cookieList:
		return cookiePairs(s, inside)
	case passPrefix:
		if !strings.HasPrefix(s[inside:], "pass:") {
			return span{}
		}
		start = inside + len("pass:")
	case lastWord:
		bound := ahead(s, i, 256)
		for a, b := nextArgument(bound, wordEnd(s, i)); b > a && s[a] != '>'; a, b = nextArgument(bound, b) {
			start, end = a, b
		}
		if strings.Contains(s[i:max(end, i)], marker) {
			return span{}
		}
	}
	return m.value(start, aPassword(), certain)
}

// lastLiteral finds the last of a call's later arguments that could be a
// password. The call, or a tuple that is assigned, starts at i.
func (m *masker) lastLiteral(i int) span {
	s := ahead(m.s, i, 256)
	if j := assigned(s, i); j > 0 {
		i = skipBlanks(s, j)
	}
	if at(s, i) != '(' {
		return span{}
	}
	var x span
	for later := false; i < len(s) && s[i] != ')' && s[i] != '\n'; i++ {
		later = later || s[i] == ','
		if start, end, ok := quotedAt(s, i); ok {
			if markerLen(s[start:]) > 0 {
				return span{}
			}
			if y := m.judge(start, end, aPassword(), nearby, true); y.found() && later {
				x = y
			}
			i = skipAny(s, end, `\`)
		}
	}
	return x
}

// piped finds the word at i that echo hands to one of the passwordReaders.
func (m *masker) piped(i int) span {
	s := ahead(m.s, i, 512)
	start, end := nextArgument(s, i-1)
	for end > start && (s[start] == '-' || strings.HasPrefix(strings.TrimLeft(s[start:end], `"'`), "%s")) {
		start, end = nextArgument(s, end)
	}
	pipe := skipBlanks(s, end)
	if end == start || at(s, pipe) != '|' {
		return span{}
	}
	reader := s[pipe+1:]
	if n := strings.IndexAny(reader, "|;&\n"); n >= 0 {
		reader = reader[:n]
	}
	if !slices.ContainsFunc(passwordReaders[:], func(r string) bool { return strings.Contains(reader, r) }) {
		return span{}
	}
	before := masker{s: s[:end], index: m.index}
	return before.value(start, aPassword(), certain)
}
