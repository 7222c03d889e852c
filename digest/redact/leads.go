package redact

import "strings"

// A sequel is what follows a lead.
type sequel int

const (
	pemBlock   sequel = iota
	hookPath          // a path that is all it takes to post
	soonAfter         // a password, behind a particle or a verb
	sqlClause         // a password, behind the next BY, AS or =
	userSlash         // user/password@database
	echoed            // a word that may be piped into a password prompt
	secretData        // the data of a Kubernetes Secret
)

// leads are fixed texts after which a secret comes, in small letters.
var leads = [...]struct {
	text string
	sequel
}{
	{"-----begin", pemBlock},
	{"------begin", pemBlock}, // removed in a diff
	{"hooks.slack.com/services/", hookPath},
	{"hooks.slack.com/workflows/", hookPath},
	{"hooks.slack.com/triggers/", hookPath},
	{"hooks.zapier.com/hooks/catch/", hookPath},
	{"discord.com/api/webhooks/", hookPath},
	{"discordapp.com/api/webhooks/", hookPath},
	{"webhook.office.com/webhookb2/", hookPath},
	{"outlook.office.com/webhook/", hookPath},
	{"open.feishu.cn/open-apis/bot/v2/hook/", hookPath},
	{"api.telegram.org/bot", hookPath},
	{"api.telegram.org/file/bot", hookPath},
	{"identified by ", sqlClause},
	{"identified with ", sqlClause},
	{"set password for ", sqlClause},
	{"jdbc:oracle:thin:", userSlash},
	{"sqlplus ", userSlash},
	{"echo ", echoed},
	{"printf ", echoed},
	{"kind: secret\n", secretData},
	{"パスワード", soonAfter},
	{"密码", soonAfter},
	{"密碼", soonAfter},
	{"비밀번호", soonAfter},
	{"пароль", soonAfter},
	{"contraseña", soonAfter},
	{"senha", soonAfter},
	{"mot de passe", soonAfter},
	{"wachtwoord", soonAfter},
	{"hasło", soonAfter},
}

// led finds the secret behind a lead that starts at i.
func (m *masker) led(i int) span {
	s := m.s
	for k := range leads {
		row := &leads[k]
		if s[i]|0x20 != row.text[0]|0x20 || !hasPrefixFold(s[i:], row.text) {
			continue
		}
		switch end := i + len(row.text); row.sequel {
		case pemBlock:
			return privateKey(s, end-len("-----BEGIN"))
		case hookPath:
			if stop := runEnd(s, end, "/@:"); stop-end >= 14 && generated(s[end:stop]) && !strings.Contains(s[end:stop], "XXXX") {
				return span{end, stop, "webhook"}
			}
		case soonAfter:
			return passwordSoon(s, end)
		case sqlClause:
			return m.sqlPassword(end - len(" by "))
		case userSlash:
			return slashedPassword(s, end)
		case echoed:
			return m.piped(end)
		case secretData:
			return secretsData(s, end)
		}
	}
	return span{}
}

// passwordSoon finds a password that starts shortly after i.
func passwordSoon(s string, i int) span {
	const reach = 12 // bytes for a particle or a verb, and a colon
	for start := i; start < min(i+reach, len(s)) && s[start] != '\n' && s[start] != '['; start++ {
		if isWord(s[start]) && !isWord(s[start-1]) {
			if end := bareEnd(ahead(s, start, 256), start, inProse); couldBePassword(s[start:end]) {
				return span{start, end, "password"}
			}
		}
	}
	return span{}
}

// sqlPassword finds the value after the first BY, AS or = from i on. English
// has "identified by" too, so only capitals vouch for a plain word.
func (m *masker) sqlPassword(i int) span {
	s := ahead(m.s, i, 80)
	for ; i < len(s) && s[i] != '\n'; i++ {
		for _, word := range [...]string{" BY ", " AS ", " = "} {
			if !hasPrefixFold(s[i:], word) {
				continue
			}
			where, start := nearby, i+len(word)
			if strings.HasPrefix(s[i:], word) && at(s, skipAny(s, start, `\`)) == '\'' {
				where = certain
			}
			return m.value(start, aPassword(), where)
		}
	}
	return span{}
}

// slashedPassword finds the X of Oracle's user/X@database at i.
func slashedPassword(s string, i int) span {
	for at(s, i) == '-' { // a flag
		i = skipBlanks(s, wordEnd(s, i))
	}
	slash := wordEnd(s, i)
	if slash == i || at(s, slash) != '/' {
		return span{}
	}
	v, _, _ := strings.Cut(s[slash+1:authorityEnd(ahead(s, slash, 256), slash+1)], "@")
	if placeholder(v) {
		return span{}
	}
	return span{slash + 1, slash + 1 + len(v), "password"}
}

// secretsData finds the values under data: in the Kubernetes Secret that goes
// on at i. They are masked as one, names and all.
func secretsData(s string, i int) span {
	head, _, _ := strings.Cut(ahead(s, i, 512)[i-1:], "\n---")
	for _, member := range [...]string{"\ndata:\n", "\nstringData:\n"} {
		n := strings.Index(head, member)
		if n < 0 {
			continue
		}
		start := i - 1 + n + len(member)
		end, telling := start, false
		for line := range strings.Lines(s[start:]) {
			_, v, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if line[0] != ' ' {
				break
			}
			end += len(line)
			telling = telling || generated(v) && !placeholder(strings.Trim(v, `"'`))
		}
		if telling {
			return span{skipBlanks(s, start), start + len(strings.TrimRight(s[start:end], " \n")), "secret"}
		}
	}
	return span{}
}
