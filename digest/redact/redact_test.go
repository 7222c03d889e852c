package redact

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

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
	for _, form := range forms(f) {
		f.Add(strings.ReplaceAll(form, "§", noise(16)))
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
	for _, unit := range []string{"Then run the tests in cart/total.go again. ", "x", "token=", "token=a.", `token="`, "a://", "eyJaaaaaaaaa ", "-----BEGIN PRIVATE KEY-----", "password is ", "curl -u ", "cookie=", "name: token ", "<token>", "curl -a ", "sk-a.", "echo ", "a:", "Authorization: a b=", "value: ", "data:\n ", "token('", "token) values ", "true\t"} {
		s := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				Mask(s)
			}
		})
	}
}

func TestFind(t *testing.T) {
	got := Find("was [redacted token], is gh" + "p_" + noise(36) + " with PGPASSWORD=" + noise(8))
	if want := []Secret{{"github token", "gh" + "p_" + noise(36)}, {"password", noise(8)}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
