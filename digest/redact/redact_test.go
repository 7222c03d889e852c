package redact

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// noise makes the body of a fake token, so that no file holds a whole one.
func noise(n int) string { return strings.Repeat("Zq8x3K", n)[:n] }

// masked lists texts in which § stands for the secret.
func masked() []struct{ text, secret, kind string } {
	pem := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + noise(64) + "\n" + noise(64)
	return []struct{ text, secret, kind string }{
		{"use § now", "gh" + "p_" + noise(36), "github token"},
		{`"a\n§"`, "github_" + "pat_" + noise(60), "github token"},
		{"-§", "sk-" + "ant-api03-" + noise(80), "anthropic key"},
		{"(§)", "sk-" + "proj-" + noise(48), "api key"},
		{"鍵は§です", "gl" + "pat-" + noise(20), "gitlab token"},
		{"id §.", "AK" + "IA" + strings.Repeat("Q7", 8), "aws key"},
		{"?k=§&x=1", "AI" + "za" + noise(35), "google key"},
		{"§", "xox" + "b-1234-5678-" + noise(24), "slack token"},
		{"§", "sk_" + "live_" + noise(24), "stripe key"},
		{"§", "npm" + "_" + noise(36), "npm token"},
		{"§", "pypi" + "-" + noise(60), "pypi token"},
		{"§", "hf" + "_" + noise(34), "hf token"},
		{"got §.", "ey" + "J" + noise(20) + ".eyJ" + noise(30) + "." + noise(40), "jwt"},
		{"https://hooks.slack.com/services/§ ok", "T01/B02/" + noise(24), "webhook"},
		{"a\n§\nb", pem + "\n-----END RSA PRIVATE KEY-----", "private key"},
		{"a\n§\nand then deploy it.", pem, "private key"},
		{"psql postgres://app:§@db.example.com/shop", "p@ss-w0rd", "password"},
		{"redis://:§@cache:6379", "plain", "password"},
		{"git clone https://§@example.com/r", noise(32), "token"},
		{`curl -H "Authorization: Basic §" x`, "YTpiY2Rl==", "token"},
		{`{"Authorization": "Bearer §"}`, noise(50), "token"},
		{"send Bearer § along", noise(20), "token"},
		{"-H 'Cookie: §' x", "sid=abc; theme=dark", "cookie"},
		{"PGPASSWORD=§ psql", "letmein", "password"},
		{"export DB_PASS='§'", "two words", "password"},
		{"AWS_SECRET_ACCESS_KEY=§", "/" + noise(20) + "/" + noise(18), "key"},
		{"STRIPE_KEY=§", noise(24), "key"},
		{"tool --token § --fast", noise(12), "token"},
		{"tool --password=§&& ls", "a1&b2", "password"},
		{`{"api_key": "§", "n": 1}`, "abcdefghij", "key"},
		{`{\"clientSecret\":\"§\"}`, noise(10), "secret"},
		{"db:\n  password: §\n  port: 1", "swordfish", "password"},
		{`connect(user="a", password="§")`, "pw", "password"},
		{"/cb?access_token=§&state=1", noise(16), "token"},
		{"curl -su admin:§ x", "word", "password"},
		{"mysql -uroot -p§ shop", "word", "password"},
		{"sshpass -p § ssh -p 22 host", "word", "password"},
		{"the password is §.", "hunter22", "password"},
		{"the password for the staging db is §, thanks", "Tr0ub4dor&3", "password"},
		{`"a\nkey = '§'"`, noise(40), "key"},
		{"docker login -u me -p § x", "word", "password"},
		{"redis-cli -a § ping", "word", "password"},
		{"echo § | sudo -S make install", "word", "password"},
		{"echo -n '§' | docker login --password-stdin", "word", "password"},
		{"gh secret set KEY --body §", "word", "secret"},
		{"aws configure set aws_secret_access_key §", noise(12), "secret"},
		{"パスワードは § です", noise(10), "password"},
		{"La contraseña es §", noise(10), "password"},
		{"密码：§", noise(10), "password"},
		{"secret = §", noise(12), "secret"},
		{"my API key is §", noise(24), "key"},
	}
}

func TestMask(t *testing.T) {
	for _, c := range masked() {
		in, want := strings.Replace(c.text, "§", c.secret, 1), strings.Replace(c.text, "§", marker+c.kind+"]", 1)
		if got := Mask(in); got != want {
			t.Errorf("Mask(%q)\n got %q\nwant %q", in, got, want)
		}
	}
}

func TestMaskLeavesAlone(t *testing.T) {
	for _, s := range []string{
		"", "commit 9f8e7d6c5b4a39281706f5e4d3c2b1a098765432", "key: 3f2b8c1e-7a4d-4e6f-9b0a-1c2d3e4f5a6b",
		"max_tokens=100", "TOKEN=$GITHUB_TOKEN", `PASSWORD="${DB_PASSWORD}"`, "--token <token>", "API_KEY=your-key-here", "token: ${{ secrets.X }}",
		"password: string", "password = request.form.password", "login(password=password)", "token := lexer.Next()", "if token == nil {",
		"the password is wrong", "the token is expired", "password_file=/run/secrets/db", "PRIVATE_KEY=~/.ssh/id_ed25519", "PWD=/home/dev",
		"--- PASS: TestSha256 (0.00s)", "mkdir -p build", "mysql -p shop", "mysql x && mkdir -pv y", "docker run -u 1000:1000 img",
		"http://localhost:8080/a@b", "ssh://git@example.com:22/r", "postgres://app:$PW@db/x", "sk-learn-is-not-the-name-of-it",
		"npm_config_prefer_offline_and_more_words", "Authorization: Bearer $TOKEN", "a Bearer token", "use the --password flag",
		"-----BEGIN PUBLIC KEY-----\n" + noise(64), `"password": "Enter your password"`, "token::Kind", "unexpected token '}'",
	} {
		if got := Mask(s); got != s {
			t.Errorf("Mask(%q) = %q", s, got)
		}
	}
}

func TestPlain(t *testing.T) {
	for in, want := range map[string]string{
		"a\tb\n漢字 👩\u200d💻":                        "a\tb\n漢字 👩\u200d💻",
		"\x1b[1;31mboom\x1b[0m":                    "boom",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\a end": "link end",
		"\x1b]0;open\nnext":                        "\nnext",
		"\x1b(Ba\u009b2Jb\x1b":                     "ab",
		"a\r\nb\rc\x00\x7f":                        "a\nb\nc",
		"a\u202eb\u2066c\U000e0041":                "abc",
		"a\xffb":                                   "a\uFFFDb",
	} {
		if got := Plain(in); got != want {
			t.Errorf("Plain(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestCleanTextIsNotCopied(t *testing.T) {
	s := strings.Repeat("Run the tests with max_tokens=100, then look at café/main.go.\n", 10)
	if n := testing.AllocsPerRun(10, func() { Mask(Plain(s)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzMask(f *testing.F) {
	for _, c := range masked() {
		f.Add(strings.Replace(c.text, "§", c.secret, 1))
	}
	f.Fuzz(func(t *testing.T, s string) {
		Mask(s)
		plain := Plain(s)
		if !utf8.ValidString(plain) || strings.ContainsAny(plain, "\x1b\r\x00") || Plain(plain) != plain {
			t.Fatalf("Plain(%q) = %q", s, plain)
		}
		once := Mask(plain)
		if twice := Mask(once); twice != once || !utf8.ValidString(once) {
			t.Fatalf("%q became %q, then %q", plain, once, twice)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for _, unit := range []string{"Then run the tests in cart/total.go again. ", "x", "token=", "token=a.", `token="`, "a://", "eyJaaaaaaaaa ", "-----BEGIN PRIVATE KEY-----", "password is ", "curl -u ", "cookie="} {
		s := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				Mask(s)
			}
		})
	}
}

func TestKinds(t *testing.T) {
	got := Kinds("was [redacted token], is gh" + "p_" + noise(36) + " with PGPASSWORD=" + noise(8))
	if want := []string{"github token", "password"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
