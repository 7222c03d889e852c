package redact

import "strings"

// shaped finds a secret that its first word, s[i:end], gives away.
func shaped(s string, i, end int) secret {
	w := s[i:end]
	if len(w) < 2 {
		return secret{}
	}
	switch {
	case w[0] == '-':
		if strings.HasSuffix(w, "-----BEGIN") {
			return privateKey(s, end-len("-----BEGIN"))
		}
		// A removed line of a diff.
		if rest := strings.TrimLeft(w, "-"); len(rest) >= 20 {
			return shaped(s, end-len(rest), end)
		}
		return secret{}
	case len(w) >= 10 && w[:3] == "eyJ":
		if stop := dotted(s, end, 2); stop > 0 {
			return secret{i, stop, "jwt"}
		}
	case w == "SG":
		if stop := dotted(s, end, 2); stop-i >= 60 {
			return secret{i, stop, "sendgrid key"}
		}
	case w == "ya29" || w == "hvs" || w == "hvb":
		if stop := dotted(s, end, 1); stop-i >= 28 && random(s[end:stop]) {
			return secret{i, runEnd(s, stop, ""), "token"}
		}
	case w == "hooks" || w == "discord":
		return webhook(s, i)
	case len(w) >= 16:
		if kind, prefix, least := vendor(w); kind != "" && len(w)-prefix >= least && (kind == "aws key" || random(w[prefix:])) {
			return secret{i, end, kind}
		}
	}
	return secret{}
}

// vendor names the issuer of a token, the length of its prefix and the least
// length of what follows.
func vendor(w string) (kind string, prefix, least int) {
	switch w[:4] {
	case "AKIA", "ASIA", "ABIA", "ACCA":
		if len(w) == 20 && !strings.ContainsAny(w, "_-") && w == strings.ToUpper(w) {
			return "aws key", 4, 16
		}
	case "AIza":
		return "google key", 4, 30
	case "ATAT":
		return "atlassian token", 4, 60
	}
	n := strings.IndexAny(w[:12], "_-") + 1
	switch w[:n] {
	case "sk-":
		if strings.HasPrefix(w, "sk-ant-") {
			return "anthropic key", 7, 16
		}
		return "api key", n, 20
	case "ghp_", "gho_", "ghu_", "ghs_", "ghr_":
		return "github token", n, 20
	case "github_":
		if strings.HasPrefix(w, "github_pat_") {
			return "github token", 11, 22
		}
	case "glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-":
		return "gitlab token", n, 18
	case "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-":
		return "slack token", n, 12
	case "sk_", "rk_":
		if strings.HasPrefix(w[n:], "live_") || strings.HasPrefix(w[n:], "test_") {
			return "stripe key", n + 5, 12
		}
		return "api key", n, 32
	case "whsec_":
		return "stripe key", n, 20
	case "GOCSPX-":
		return "google key", n, 20
	case "npm_":
		return "npm token", n, 30
	case "pypi-":
		return "pypi token", n, 40
	case "hf_":
		return "hf token", n, 30
	case "AGE-":
		if strings.HasPrefix(w, "AGE-SECRET-KEY-") {
			return "private key", 15, 40
		}
	case "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-", "dop_", "doo_", "shpat_", "shpss_", "shpca_", "sbp_", "lin_",
		"ntn_", "secret_", "rubygems_", "dckr_", "glsa_", "glc_", "sntrys_", "sntryu_", "pul-", "PMAK-", "figd_", "tskey-", "lsv2_", "phx_":
		return "token", n, 27
	}
	return "", 0, 0
}

// random tells a generated string from words joined by dashes and from a row
// of x: it has a long piece that changes often between digits, capitals and
// small letters.
func random(s string) bool {
	piece, changes, longest := 0, 0, 0
	for i := range len(s) {
		if s[i] == '-' || s[i] == '_' {
			piece = 0
			continue
		}
		if piece > 0 && (isDigit(s[i]) != isDigit(s[i-1]) || isUpper(s[i]) != isUpper(s[i-1])) {
			changes++
		}
		piece++
		longest = max(longest, piece)
	}
	if longest >= 20 {
		return !strings.Contains(s, "xxxxxxxx") && !strings.Contains(s, "XXXXXXXX")
	}
	return changes >= 4 || longest >= 10 && changes > 0
}

// dotted is the end of n more words joined to s[:i] by dots, or 0.
func dotted(s string, i, n int) int {
	for range n {
		if at(s, i) != '.' || !isWord(at(s, i+1)) {
			return 0
		}
		i = wordEnd(s, i+1)
	}
	return i
}

// webhook finds the path of a chat webhook, which is all that it takes to post.
func webhook(s string, i int) secret {
	for _, base := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if strings.HasPrefix(s[i:], base) {
			if start, end := i+len(base), runEnd(s, i+len(base), "/"); end-start >= 20 {
				return secret{start, end, "webhook"}
			}
		}
	}
	return secret{}
}

// privateKey finds the PEM block at s[i:]. A block that was cut short ends
// with its last piece that could be base64. A header alone is no secret.
func privateKey(s string, i int) secret {
	head := s[i+len("-----BEGIN") : min(len(s), i+64)]
	label, _, ok := strings.Cut(head, "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return secret{}
	}
	body := i + len("-----BEGIN") + len(label) + len("-----")
	if n := strings.Index(s[body:], "-----"); n > 0 {
		// A diff may put one more dash before the footer.
		footer := strings.TrimLeft(s[body+n:], "-")
		if tail := "END" + label + "-----"; strings.HasPrefix(footer, tail) {
			return secret{i, len(s) - len(footer) + len(tail), "private key"}
		}
	}
	end, gap := 0, 0
	for j := body; j < len(s) && gap < 96 && !strings.HasPrefix(s[j:], "-----"); {
		k := j
		for k < len(s) && (isLetter(s[k]) || isDigit(s[k]) || s[k] == '+' || s[k] == '/' || s[k] == '=') {
			k++
		}
		last := k == len(s) && (end > 0 || j == body+1) && s[j-1] == '\n'
		if k-j >= 20 || k > j && (last || s[k-1] == '=' && end > 0) {
			end, gap = k, 0
		} else {
			gap += k - j + 1
		}
		j = k + 1
		if strings.HasPrefix(s[k:], "-----") {
			break
		}
	}
	if end == 0 {
		return secret{}
	}
	return secret{i, end, "private key"}
}
