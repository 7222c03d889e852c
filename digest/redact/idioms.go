package redact

import (
	"strings"
	"unicode/utf8"
)

// MaskAnswer masks an answer that is nothing but the secret which a question
// asked for.
func MaskAnswer(question, answer string) string {
	bare := strings.TrimSpace(answer)
	if !couldBePassword(bare) {
		return answer
	}
	for word := range strings.FieldsFuncSeq(question, func(r rune) bool { return r >= utf8.RuneSelf || !isWord(byte(r)) }) {
		if secretName(word) != "" {
			return marker + "secret]"
		}
	}
	return answer
}

// couldBePassword wants one word with letters in it, and something besides.
func couldBePassword(v string) bool {
	return len(v) >= 6 && !strings.ContainsAny(v, " \n") && !placeholder(v) && !isPath(v) && markerLen(v) == 0 &&
		strings.ContainsAny(v, "0123456789!@#$%^&*+") && !isNumber(v)
}

// scanIdioms masks one idiom on each line.
func (m *masker) scanIdioms() {
	if !mayHoldIdiom(m.s) {
		return
	}
	offset := 0
	for line := range strings.Lines(m.s) {
		if x := idiom(line); x.end > 0 {
			m.replace(secret{offset + x.start, offset + x.end, x.kind})
		}
		offset += len(line)
	}
}

// mayHoldIdiom is the fast path, which nearly every text fails.
func mayHoldIdiom(s string) bool {
	// A test of the last four bytes rarely passes, and so costs far less than one
	// of single letters.
	var last uint32
	for i := range len(s) {
		c := s[i]
		switch last = last<<8 | uint32(c); {
		case last == 'h'<<24|' '<<16|'s'<<8|'e' && strings.HasPrefix(s[i:], "ecret set "),
			last == 'w'<<24|'s'<<16|'_'<<8|'s', // aws_secret
			last == 'e'<<24|'n'<<16|'h'<<8|'a', // senha
			last == 't'<<24|'w'<<16|'o'<<8|'o', // wachtwoord
			last == 'd'<<24|'e'<<16|' '<<8|'p' && strings.HasPrefix(s[i:], "passe"),
			c >= 0xc3 && c != 0xe2, // a letter beyond ASCII, and not a dash or an arrow
			c == '|' && strings.Contains(s[max(0, i-256):i], "echo "):
			return true
		}
	}
	return false
}

// idiom finds a line's first secret that is known by more than the word before it: one
// that is piped or handed to a program, or announced in another language.
func idiom(s string) secret {
	for _, sink := range [...]string{"sudo -S", "--password-stdin", "--with-token"} {
		if i := strings.Index(s, sink); i > 0 {
			if x := echoed(s[:i]); x.end > 0 {
				return x
			}
		}
	}
	for _, lead := range [...][2]string{{"gh secret set ", " --body "}, {"gh secret set ", " -b "}, {"configure set aws_se", " "}} {
		if i := strings.Index(s, lead[0]); i >= 0 {
			if j := strings.Index(s[i+len(lead[0]):], lead[1]); j >= 0 {
				m := masker{s: s}
				if x := m.value(i+len(lead[0])+j+len(lead[1]), "secret", certain); x.end > 0 {
					return x
				}
			}
		}
	}
	return announced(s)
}

// echoed finds the word that the end of s echoes into a pipe.
func echoed(s string) secret {
	start, pipe := strings.LastIndex(s, "echo "), strings.LastIndexByte(s, '|')
	if start < 0 || pipe < start || strings.ContainsAny(s[start:], ";&") {
		return secret{}
	}
	if start += len("echo "); strings.HasPrefix(s[start:], "-n ") {
		start += len("-n ")
	}
	m := masker{s: s[:pipe]}
	return m.value(start, "password", certain)
}

// announced finds a password shortly after the word for one in another language.
func announced(s string) secret {
	const reach = 12 // bytes for a particle or a verb, and a colon
	for _, word := range [...]string{"パスワード", "密码", "密碼", "비밀번호", "ароль", "ontraseña", "senha", "ot de passe", "achtwoord"} {
		for from := 0; ; {
			n := strings.Index(s[from:], word)
			if n < 0 {
				break
			}
			from += n + len(word)
			for start := from; start < min(from+reach, len(s)); start++ {
				if isWord(s[start]) && !isWord(s[start-1]) && s[start-1] != '[' {
					if end := bareEnd(s[:min(len(s), start+256)], start, inProse); couldBePassword(s[start:end]) {
						return secret{start, end, "password"}
					}
				}
			}
		}
	}
	return secret{}
}
