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
	valueFirst        // a value whose name follows it
	jarLine           // the rest of a line in a cookie jar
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
	{"maker.ifttt.com/", hookPath},
	{"infura.io/v3/", hookPath},
	{"alchemy.com/v2/", hookPath},
	{"identified", sqlClause},
	{"set password for", sqlClause},
	{"jdbc:oracle:thin:", userSlash},
	{"sqlplus ", userSlash},
	{"sqlldr ", userSlash},
	{"expdp ", userSlash},
	{"impdp ", userSlash},
	{"echo ", echoed},
	{"printf ", echoed},
	{"data", secretData},
	{"stringdata", secretData},
	{"value", valueFirst},
	{"true\t", jarLine},
	{"false\t", jarLine},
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
			return m.sqlPassword(end)
		case userSlash:
			return slashedPassword(s, end)
		case echoed:
			return m.piped(end)
		case secretData:
			return secretsData(s, i, end)
		case valueFirst:
			return m.namedLater(end)
		case jarLine:
			return jarValue(s, end)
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
	for i = skipAny(s, i, " \t\r\n"); i < len(s) && s[i] != '\n'; i++ {
		for _, word := range [...]string{"BY ", "AS ", "= "} {
			if s[i-1] > ' ' || !hasPrefixFold(s[i:], word) {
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

// jarValue finds the value in a line of a cookie jar, which goes on at i with
// the path, the secure flag, the expiry and the name.
func jarValue(s string, i int) span {
	line, _, _ := strings.Cut(ahead(s, i, 4<<10)[i:], "\n")
	if at(line, 0) != '/' || strings.Count(line, "\t") != 4 {
		return span{}
	}
	fields := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
	if !isNumber(fields[2]) || !generated(fields[4]) || placeholder(fields[4]) {
		return span{}
	}
	start := i + strings.LastIndexByte(line, '\t') + 1
	return span{start, start + len(fields[4]), "cookie"}
}
