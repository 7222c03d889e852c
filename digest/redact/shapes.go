package redact

import (
	"encoding/base64"
	"strings"
)

// shapes are the secrets that their issuer starts with a prefix. The first row
// that fits counts.
var shapes = [...]struct {
	prefix string
	least  int    // the length of what follows
	more   string // its bytes, beyond those of a word
	kind   string
}{
	{"sk-ant-", 16, "", "anthropic key"},
	{"sk-", 20, "", "api key"},
	{"sk_live_", 10, "", "stripe key"},
	{"sk_test_", 10, "", "stripe key"},
	{"sk_prod_", 10, "", "stripe key"},
	{"rk_live_", 10, "", "stripe key"},
	{"rk_test_", 10, "", "stripe key"},
	{"rk_prod_", 10, "", "stripe key"},
	{"whsec_", 20, "+/=", "stripe key"},
	{"sk_", 32, "", "api key"},
	{"rk_", 32, "", "api key"},
	{"ghp_", 20, "", "github token"},
	{"gho_", 20, "", "github token"},
	{"ghu_", 20, "", "github token"},
	{"ghs_", 20, ".", "github token"},
	{"ghr_", 20, "", "github token"},
	{"github_pat_", 22, "", "github token"},
	{"glpat-", 18, ".", "gitlab token"},
	{"gldt-", 18, "", "gitlab token"},
	{"glrt-", 18, ".", "gitlab token"},
	{"glptt-", 18, "", "gitlab token"},
	{"glcbt-", 18, "", "gitlab token"},
	{"gloas-", 18, "", "gitlab token"},
	{"glffct-", 18, "", "gitlab token"},
	{"glft-", 18, "", "gitlab token"},
	{"glimt-", 18, "", "gitlab token"},
	{"glagent-", 18, "", "gitlab token"},
	{"glsoat-", 18, "", "gitlab token"},
	{"GR1348941", 20, "", "gitlab token"},
	{"xoxb-", 12, "", "slack token"},
	{"xoxp-", 12, "", "slack token"},
	{"xoxa-", 12, "", "slack token"},
	{"xoxr-", 12, "", "slack token"},
	{"xoxs-", 12, "", "slack token"},
	{"xoxe-", 12, "", "slack token"},
	{"xoxe.xox", 12, "", "slack token"},
	{"xoxc-", 12, "", "slack token"},
	{"xoxd-", 12, "%+/=", "slack token"},
	{"xapp-", 12, "", "slack token"},
	{"AKIA", 16, "", "aws key"},
	{"ASIA", 16, "", "aws key"},
	{"ABIA", 16, "", "aws key"},
	{"ACCA", 16, "", "aws key"},
	{"ABSK", 100, "+/=", "aws key"},
	{"bedrock-api-key-", 28, "+/=", "aws key"},
	{"AIza", 30, "", "google key"},
	{"GOCSPX-", 20, "", "google key"},
	{"ya29.", 24, ".", "token"},
	{"npm_", 30, "", "npm token"},
	{"pypi-", 40, "", "pypi token"},
	{"hf_", 30, "", "hf token"},
	{"api_org_", 30, "", "hf token"},
	{"ATATT", 60, "=", "atlassian token"},
	{"ATCTT", 60, "=", "atlassian token"},
	{"ATBB", 28, "", "atlassian token"},
	{"SG.", 57, ".", "sendgrid key"},
	{"AGE-SECRET-KEY-", 40, "", "private key"},

	{"A3-", 36, "", "token"}, {"ops_eyJ", 100, "+/=", "token"}, // 1Password
	{"p8e-", 32, "", "token"},                             // Adobe
	{"LTAI", 16, "", "token"},                             // Alibaba
	{"AKCp", 60, "", "token"}, {"cmVmd", 59, "", "token"}, // Artifactory
	{"xkeysib-", 64, "", "token"},                                                            // Brevo
	{"bkua_", 40, "", "token"},                                                               // Buildkite
	{"CCIPAT_", 40, "", "token"},                                                             // CircleCI
	{"CLOJARS_", 60, "", "token"},                                                            // Clojars
	{"v1.0-", 160, "", "token"},                                                              // Cloudflare
	{"dapi", 32, "", "token"},                                                                // Databricks
	{"dop_v1_", 27, "", "token"}, {"doo_v1_", 27, "", "token"}, {"dor_v1_", 27, "", "token"}, // DigitalOcean
	{"dckr_", 27, "", "token"},                                                                                          // Docker
	{"dp.pt.", 40, "", "token"}, {"dp.st.", 40, ".", "token"}, {"dp.sa.", 40, "", "token"}, {"dp.ct.", 40, "", "token"}, // Doppler
	{"duffel_", 43, "=", "token"},                        // Duffel
	{"dt0c01.", 80, ".", "token"},                        // Dynatrace
	{"EZAK", 54, "", "token"}, {"EZTK", 54, "", "token"}, // EasyPost
	{"EAAM", 100, "", "token"}, {"EAAC", 100, "", "token"}, // Facebook
	{"figd_", 27, "", "token"},                                                                                               // Figma
	{"FLWSECK", 18, "", "token"},                                                                                             // Flutterwave
	{"fo1_", 43, "", "token"}, {"fm1a_", 100, "+/=", "token"}, {"fm1r_", 100, "+/=", "token"}, {"fm2_", 100, "+/=", "token"}, // Fly.io
	{"fio-u-", 60, "=", "token"},                                                             // Frame.io
	{"glsa_", 27, "", "token"}, {"glc_", 27, "+/=", "token"}, {"eyJrIjoi", 70, "=", "token"}, // Grafana
	{"gsk_", 27, "", "token"},                              // Groq
	{"pat.", 68, ".", "token"}, {"sat.", 68, ".", "token"}, // Harness
	{"HRKU-", 36, "", "token"},                              // Heroku
	{"ico-", 32, "", "token"},                               // Infracost
	{"lsv2_", 27, "", "token"},                              // LangSmith
	{"lin_", 27, "", "token"},                               // Linear
	{"nfp_", 36, "", "token"},                               // Netlify
	{"ntn_", 27, "", "token"}, {"secret_", 40, "", "token"}, // Notion
	{"nvapi-", 27, "", "token"},                                   // NVIDIA
	{"API-", 26, "", "token"},                                     // Octopus
	{"sha256~", 43, "", "token"},                                  // OpenShift
	{"pplx-", 27, "", "token"},                                    // Perplexity
	{"pcsk_", 40, "", "token"},                                    // Pinecone
	{"pscale_", 35, ".=", "token"},                                // PlanetScale
	{"phx_", 27, "", "token"},                                     // PostHog
	{"PMAK-", 27, "", "token"},                                    // Postman
	{"pnu_", 36, "", "token"},                                     // Prefect
	{"pul-", 27, "", "token"},                                     // Pulumi
	{"rdme_", 70, "", "token"},                                    // ReadMe
	{"r8_", 27, "", "token"},                                      // Replicate
	{"rubygems_", 27, "", "token"},                                // RubyGems
	{"tk-us-", 48, "", "token"},                                   // Scalingo
	{"sntrys_", 27, "+/=", "token"}, {"sntryu_", 27, "", "token"}, // Sentry
	{"sm_aat_", 16, "", "token"}, {"sm_pat_", 16, "", "token"}, {"sm_sat_", 16, "", "token"}, // SettleMint
	{"shippo_", 45, "", "token"},                                                                                       // Shippo
	{"shpat_", 27, "", "token"}, {"shpss_", 27, "", "token"}, {"shpca_", 27, "", "token"}, {"shppa_", 27, "", "token"}, // Shopify
	{"squ_", 40, "", "token"}, {"sqp_", 40, "", "token"}, {"sqa_", 40, "", "token"}, // SonarQube
	{"sgp_", 40, "", "token"},                                  // Sourcegraph
	{"sq0atp-", 22, "", "token"}, {"sq0csp-", 40, "", "token"}, // Square
	{"sbp_", 27, "", "token"}, {"sb_secret_", 27, "", "token"}, // Supabase
	{"tskey-", 27, "", "token"},                                                     // Tailscale
	{"tvly-", 27, "", "token"},                                                      // Tavily
	{"hvs.", 24, "", "token"}, {"hvb.", 24, "", "token"}, {"hvr.", 24, "", "token"}, // Vault
	{"xai-", 27, "", "token"}, // xAI

	{"eyJ", 7, ".", "jwt"},
	{"LS0tLS1CRUdJTi", 40, "+/=", "private key"}, // a PEM block in base64
}

// shaped finds a secret that starts at i with one of the shapes.
func (m *masker) shaped(i int) span {
	s := m.s
	const shortest = 16
	if runEnd(ahead(s, i, shortest), i, ".+/=~%") < i+shortest {
		return span{}
	}
	for k := range shapes {
		row := &shapes[k]
		if s[i] != row.prefix[0] || !strings.HasPrefix(s[i:], row.prefix) {
			continue
		}
		start := i + len(row.prefix)
		// Judging only the start keeps the work linear.
		body := strings.TrimRight(s[start:runEnd(ahead(s, start, 1<<10), start, row.more)], ".")
		if len(body) >= row.least && fits(row.prefix, body) {
			return span{i, i + len(strings.TrimRight(s[i:runEnd(s, start, row.more)], ".")), row.kind}
		}
	}
	return span{}
}

// fits reports whether body can follow prefix in a real secret. Most must only be random.
func fits(prefix, body string) bool {
	switch prefix {
	case "AKIA", "ASIA", "ABIA", "ACCA":
		return len(body) == 16 && !strings.ContainsAny(body, "_-") && body == strings.ToUpper(body)
	case "eyJ": // any JSON in base64 starts so; a long token may hide its second dot
		return strings.Count(body, ".") >= 2 || strings.Contains(body, ".eyJ")
	case "LS0tLS1CRUdJTi":
		head, _ := base64.StdEncoding.DecodeString((prefix + body)[:48]) // what is no base64 has no such label
		return strings.Contains(string(head), "PRIVATE KEY")
	}
	return random(body)
}

// markedWithin finds a secret that has no prefix, but a mark after its first word s[i:end].
func markedWithin(s string, i, end int) span {
	switch w := s[i:end]; at(s, end) {
	case ':': // Telegram: a bot's number and its key
		if stop := wordEnd(s, end+1); at(s, end+1) == 'A' && stop-end == 36 && len(w) >= 8 && isNumber(w) {
			return span{i, stop, "token"}
		}
	case '~': // Microsoft Entra
		if len(w) == 5 && isDigit(w[3]) && w[4] == 'Q' {
			if stop := runEnd(s, end, "~."); stop-i >= 37 {
				return span{i, stop, "secret"}
			}
		}
	case '.':
		switch second := ahead(s, end, 80); {
		case len(w) == 14 && strings.HasPrefix(s[end:], ".atlasv1."): // Terraform Cloud
			return span{i, runEnd(s, end+len(".atlasv1."), "="), "token"}
		case len(w) == 17 && strings.HasPrefix(w, "pat") && wordEnd(second, end+1)-end == 65: // Airtable
			return span{i, end + 65, "token"}
		case len(w) >= 24 && len(w) <= 28 && (w[0] == 'M' || w[0] == 'N' || w[0] == 'O') && wordEnd(second, end+1)-end == 7 && at(s, end+7) == '.': // Discord
			if stop := wordEnd(s, end+8); stop-end-8 >= 27 && generated(w) && generated(s[end+8:stop]) {
				return span{i, stop, "token"}
			}
		}
	}
	return span{}
}

// privateKey finds the PEM block at s[i:]. A block that was cut short ends
// with its last piece that could be base64. A header alone is no secret.
func privateKey(s string, i int) span {
	head := s[i+len("-----BEGIN") : min(len(s), i+64)]
	label, _, ok := strings.Cut(head, "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	body := i + len("-----BEGIN") + len(label) + len("-----")
	if n := strings.Index(s[body:], "-----"); n > 0 {
		// A diff may put one more dash before the footer.
		footer := strings.TrimLeft(s[body+n:], "-")
		if tail := "END" + label + "-----"; strings.HasPrefix(footer, tail) {
			return span{i, len(s) - len(footer) + len(tail), "private key"}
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
		return span{}
	}
	return span{i, end, "private key"}
}
