package redact

import (
	"math/bits"
	"slices"
	"strings"
)

// A weight says how surely a name holds a secret, and so how much its value
// must look like one.
type weight int

const (
	faint  weight = iota // as often something else: the value must be long and random
	likely               // a token or key, which a machine made
	sure                 // a password, which may be any word
)

// A tell is what a name says about its value. Most names give the zero tell.
type tell struct {
	kind   string
	weight weight
	syntax syntax
	inner  bool // more of the name follows the secret word, as in PASSWORD_PROD
}

// holds reports whether the name is that of a secret itself.
func (t tell) holds() bool { return t.weight > faint && !t.inner }

// A syntax says where a name counts, and how its value is written.
type syntax int

const (
	anywhere    syntax = iota
	inQuery            // only as a parameter of a URL
	inPair             // only as name=value
	credentials        // a scheme, and what proves it
	cookies            // a list of pairs
)

// secretWords are the words that make a name tell of a secret. The first row
// that fits counts. A word may span several parts of a name, as api_key does.
var secretWords = [...]struct {
	word  string
	glued bool // it needs no part of its own, as in PGPASSWORD; pass does, for bypass
	tell
}{
	{"password", true, tell{kind: "password", weight: sure}},
	{"passwd", true, tell{kind: "password", weight: sure}},
	{"passphrase", true, tell{kind: "password", weight: sure}},
	{"passcode", true, tell{kind: "password", weight: sure}},
	{"passwort", true, tell{kind: "password", weight: sure}},
	{"kennwort", true, tell{kind: "password", weight: sure}},
	{"sshpass", false, tell{kind: "password", weight: sure}},
	{"storepass", true, tell{kind: "password", weight: sure}},
	{"keypass", true, tell{kind: "password", weight: sure}},
	{"dbpass", true, tell{kind: "password", weight: sure}},
	{"pgpass", false, tell{kind: "password", weight: sure}},
	{"requirepass", false, tell{kind: "password", weight: sure}},
	{"masterauth", false, tell{kind: "password", weight: sure}},
	{"rootpw", false, tell{kind: "password", weight: sure}},
	{"bindpw", false, tell{kind: "password", weight: sure}},
	{"pwd", true, tell{kind: "password", weight: sure}},
	{"pswd", true, tell{kind: "password", weight: sure}},
	{"psw", false, tell{kind: "password", weight: sure}},
	{"passw", false, tell{kind: "password", weight: sure}},
	{"psk", false, tell{kind: "password", weight: sure}},
	{"pword", false, tell{kind: "password", weight: sure}},
	{"pass", false, tell{kind: "password", weight: likely}},
	{"pw", false, tell{kind: "password", weight: likely}},

	{"secretid", false, tell{kind: "secret"}}, // Vault's is one; AWS's is a name
	{"secret", true, tell{kind: "secret", weight: likely}},
	{"credentials", false, tell{kind: "secret", weight: likely}},
	{"credential", false, tell{kind: "secret", weight: likely}},
	{"auth", false, tell{kind: "secret", weight: likely}},
	{"dockerconfigjson", false, tell{kind: "secret", weight: likely}},
	{"creds", false, tell{kind: "secret"}},
	{"cred", false, tell{kind: "secret"}},
	{"secrets", false, tell{kind: "secret"}},
	{"scrt", false, tell{kind: "secret"}},
	{"sec", false, tell{kind: "secret"}},
	{"salt", false, tell{kind: "secret"}},
	{"pepper", false, tell{kind: "secret"}},

	{"token", true, tell{kind: "token", weight: likely}},
	{"bearer", false, tell{kind: "token", weight: likely}},
	{"tokens", false, tell{kind: "token"}},
	{"tok", false, tell{kind: "token"}},
	{"tkn", false, tell{kind: "token"}},
	{"pat", false, tell{kind: "token"}},
	{"jwt", false, tell{kind: "token"}},

	{"apikey", true, tell{kind: "key", weight: likely}},
	{"secretkey", true, tell{kind: "key", weight: likely}},
	{"accesskey", true, tell{kind: "key", weight: likely}},
	{"privatekey", true, tell{kind: "key", weight: likely}},
	{"privkey", true, tell{kind: "key", weight: likely}},
	{"signingkey", true, tell{kind: "key", weight: likely}},
	{"encryptionkey", true, tell{kind: "key", weight: likely}},
	{"masterkey", true, tell{kind: "key", weight: likely}},
	{"licensekey", true, tell{kind: "key", weight: likely}},
	{"authkey", true, tell{kind: "key", weight: likely}},
	{"accountkey", true, tell{kind: "key", weight: likely}},
	{"subscriptionkey", true, tell{kind: "key", weight: likely}},
	{"sharedkey", true, tell{kind: "key", weight: likely}},
	{"rolekey", false, tell{kind: "key", weight: likely}},
	{"appkey", false, tell{kind: "key", weight: likely}},
	{"keydata", false, tell{kind: "key", weight: likely}},
	{"keymaterial", false, tell{kind: "key", weight: likely}},
	{"key", false, tell{kind: "key"}},
	{"keys", false, tell{kind: "key"}},
	{"sk", false, tell{kind: "key"}},
	// Glued to any other word, as in ADMINPASS and in bypass, these say little.
	{"pass", true, tell{kind: "password"}},
	{"pw", true, tell{kind: "password"}},
	{"key", true, tell{kind: "key"}},

	{"signature", false, tell{kind: "signature", syntax: inQuery}},
	{"sig", false, tell{kind: "signature", syntax: inQuery}},
	{"hmac", false, tell{kind: "signature", syntax: inQuery}},
	{"ticket", false, tell{kind: "token", syntax: inQuery}},
	{"code", false, tell{kind: "token", syntax: inQuery}},
	{"sessionid", true, tell{kind: "cookie", syntax: inPair}},
	{"sessid", true, tell{kind: "cookie", syntax: inPair}},
	{"session", false, tell{kind: "cookie", syntax: inPair}},
	{"sid", false, tell{kind: "cookie", syntax: inPair}},
	{"authorization", false, tell{kind: "token", weight: likely, syntax: credentials}},
	{"cookie", false, tell{kind: "cookie", syntax: cookies}},
	{"cookies", false, tell{kind: "cookie", syntax: cookies}},
}

// aboutSecrets are the last parts of names that hold a fact about a secret, as token_id does.
var aboutSecrets = [...]string{
	"id", "ids", "uuid", "name", "names", "file", "path", "dir", "url", "uri", "endpoint", "host", "arn", "ref", "address",
	"user", "username", "email", "type", "version", "sha", "digest", "checksum", "fingerprint", "at", "time", "date",
	"expiry", "expires", "pattern", "regex", "chars", "prefix", "label", "field", "algorithm", "method", "policy",
}

// openKeys come before "key" in the names of keys that are no secret.
var openKeys = [...]string{
	"public", "pub", "publishable", "cache", "idempotency", "dedupe", "primary", "foreign", "partition", "sort", "row", "object",
}

// tellOf reads a name in snake, kebab or camel case, from its last part back.
func (x *index) tellOf(w string) tell {
	w = strings.TrimRight(w, "_-")
	for end := len(w); end > 1; end-- {
		rows := x.rowsEnding(w, end)
		if rows == 0 || !partsMeet(w, end) {
			continue
		}
		if t, start := secretWordAt(w, end, rows); t.kind != "" {
			return qualified(t, w, start, end)
		}
	}
	return tell{}
}

// secretWordAt finds the first of rows that w[:end] ends in, and where it starts.
func secretWordAt(w string, end int, rows uint64) (t tell, start int) {
	for base := 0; base < len(secretWords); base += 64 {
		for left := rows; left != 0; left &= left - 1 {
			i := base + bits.TrailingZeros64(left)
			if i >= len(secretWords) {
				break
			}
			row := &secretWords[i]
			if start := startOf(w[:end], row.word); start >= 0 && (row.glued || partsMeet(w, start)) {
				return row.tell, start
			}
		}
	}
	return tell{}, 0
}

// qualified weighs t by what the name has around its secret word, w[start:end].
func qualified(t tell, w string, start, end int) tell {
	switch {
	case w == "PWD", w == "OLDPWD", w == "PASS": // the shell's folders, and a test's verdict
		t.weight = faint
	case w == "pwd":
		t.weight = likely
	case (w[start:] == "PASS" || w[start:] == "PW") && partsMeet(w, start): // in a variable's name these mean nothing else
		t.weight = sure
	case t.kind == "key" && endsInPart(strings.TrimRight(w[:start], "_-"), openKeys[:]):
		return tell{}
	}
	if t.inner = end < len(w); !t.inner {
		return t
	}
	// Amid other words, a faint one counts only in a variable such as STRIPE_KEY_LIVE.
	if endsInPart(w, aboutSecrets[:]) || t.syntax != anywhere || t.weight == faint && w != strings.ToUpper(w) && !isNumber(w[end:]) {
		return tell{}
	}
	return t
}

func endsInPart(w string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool {
		start := startOf(w, part)
		return start >= 0 && partsMeet(w, start)
	})
}

// partsMeet reports whether a part of the name w starts or ends at i.
func partsMeet(w string, i int) bool {
	before, after := at(w, i-1), at(w, i)
	return !isLetter(before) || !isLetter(after) || isUpper(after) && (isLower(before) || isLower(at(w, i+1)))
}

// startOf gives the offset from which w spells word, whatever its case and
// separators, or -1.
func startOf(w, word string) int {
	i := len(w)
	for k := len(word) - 1; k >= 0; k-- {
		if i--; at(w, i) == '_' || at(w, i) == '-' {
			i--
		}
		if at(w, i)|0x20 != word[k] {
			return -1
		}
	}
	return i
}
