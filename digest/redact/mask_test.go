package redact

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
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
		{"DB_PASSWORD='§'", "$ecret99!", "password"},
		{"token || '§'", strings.Repeat("9f8e7", 8), "token"},
		{"export DB_PASS='§'", "two words", "password"},
		{"AWS_SECRET_ACCESS_KEY=§", "/" + noise(20) + "/" + noise(18), "key"},
		{"STRIPE_KEY=§", noise(24), "key"},
		{"tool --token § --fast", noise(12), "token"},
		{"tool --password=§&& ls", "a1&b2", "password"},
		{`{"api_key": "§", "n": 1}`, "abcdefghij", "key"},
		{`{\"clientSecret\":\"§\"}`, noise(10), "secret"},
		{"db:\n  password: §\n  port: 1", "swordfish", "password"},
		{`connect(user="a", password="§")`, "ab", "password"},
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

// examples reads a file of testdata, which has one on each line, with ↵ for a line break.
func examples(tb testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	var list []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "## ") {
			list = append(list, strings.ReplaceAll(line, "↵", "\n"))
		}
	}
	if len(list) == 0 {
		tb.Fatalf("%s has no examples", name)
	}
	return list
}

func forms(tb testing.TB) []string { return examples(tb, "forms.txt") }

// draw makes a fake secret of n bytes of an alphabet.
func draw(r *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

const (
	hex    = digits + "abcdef"
	base36 = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base62 = base36 + "abcdefghijklmnopqrstuvwxyz"
)

// hidden checks that no trace of secret is left, and that the words around it are.
func hidden(t *testing.T, text, secret string) {
	t.Helper()
	got := Mask("Use this:\n" + text + "\nand then go on.")
	if strings.Contains(got, secret[:8]) || strings.Contains(got, secret[len(secret)-8:]) ||
		!strings.HasPrefix(got, "Use this:\n") || !strings.HasSuffix(got, "\nand then go on.") || Mask(got) != got {
		t.Errorf("%q became %q", text, got)
	}
}

func TestMaskKnowsPlaces(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, form := range forms(t) {
		for _, secret := range []string{"Zq7" + draw(r, base62, 11) + "8w", "a7" + draw(r, hex, 30), "k4" + draw(r, base62, 42)} {
			hidden(t, strings.ReplaceAll(form, "§", secret), secret)
		}
	}
}

func TestMaskKnowsFormats(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	alphabets := map[byte]string{'d': digits, 'h': hex, 'C': base36, 'a': base62, 'u': base62 + "-_", 'b': base62 + "+/"}
	for _, format := range examples(t, "formats.txt") {
		for range 20 {
			pieces := strings.Split(format, "{")
			secret := pieces[0]
			for _, piece := range pieces[1:] {
				size, rest, _ := strings.Cut(piece[1:], "}")
				n, err := strconv.Atoi(size)
				if err != nil {
					t.Fatal(err)
				}
				secret += draw(r, alphabets[piece[0]], n) + rest
			}
			hidden(t, "found "+secret+", twice", secret)
		}
	}
}

func TestMaskLeavesAlone(t *testing.T) {
	for _, text := range examples(t, "clear.txt") {
		text = strings.ReplaceAll(text, "§", noise(24))
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestMaskAnswer(t *testing.T) {
	for _, c := range []struct {
		question, answer string
		masked           bool
	}{
		{"What is the database password?", "hunter22", true},
		{"Paste your API key.", " `" + noise(20) + "`\n", true},
		{"Quel est le mot de passe ?", "hunter22", true},
		{"What is the database password?", "ask Ops for it", false},
		{"Which session shall I read?", "5e551011", false},
		{"Which port?", "db:5432", false},
	} {
		if got := MaskAnswer(c.question, c.answer); got != c.answer != c.masked || c.masked && got != marker+"secret]" {
			t.Errorf("%q to %q became %q", c.answer, c.question, got)
		}
	}
}

func TestMaskAnswerAmongOtherWords(t *testing.T) {
	for _, form := range []string{"it's §.", "here you go: `§`", "§\nthanks", "it is in vault-prod2, as before"} {
		want := strings.ReplaceAll(form, "§", marker+"secret]")
		if got := MaskAnswer("What is the password?", strings.ReplaceAll(form, "§", noise(12))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
