package secret_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/transcript/internal/secret"
)

func overwritten(word, text string) string {
	data := []byte(text)
	for _, span := range secret.New([]byte(word)).Find(data) {
		secret.Overwrite(data[span.Start:span.End])
	}
	return string(data)
}

func TestOverwrite(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"hunter2", "a hunter2 b hunter2hunter2 hunter3", "a ******* b ************** hunter3"},
		{"hunter2", "hunter2", "*******"},
		{"a/b<c>d", `"a\/b\u003cc\u003Ed!"`, `"******************!"`},
		{`p"w\d`, `p"w\d "p\"w\\d" "\"p\\\"w\\\\d\""`, `*"*** "*******" "\"***********\""`},
		{"née😀", `"n\u00e9e\ud83d\ude00"`, `"********************"`},
		{"one\ntwo", "one\ntwo " + `"one\ntwo"`, "***\n*** " + `"********"`},
		{"n0tmine", `"a\n0tmine"`, `"a********"`},
		{`ends\`, `"ends\\" "ends\"x"`, `"******" "******x"`},
		{"20460813", `{"pin":20460813}`, `{"pin":11111111}`},
		{`"pw":"x9"`, `{"pw":"x9"}`, `{"**":"**"}`},
		{"hunter2", `\ \u12 \ud83d\`, `\ \u12 \ud83d\`},
	} {
		if got := overwritten(c.secret, c.text); got != c.want {
			t.Errorf("%q in %s gives %s, want %s", c.secret, c.text, got, c.want)
		}
	}
}

// spell writes text as the inside of a JSON string, in any way that JSON allows.
func spell(t *rapid.T, text string) string {
	var b strings.Builder
	for _, r := range text {
		switch way := rapid.IntRange(0, 5).Draw(t, "way"); {
		case way < 2:
			for _, unit := range utf16.Encode([]rune{r}) {
				fmt.Fprintf(&b, [...]string{`\u%04x`, `\u%04X`}[way], unit)
			}
		case way == 2 && r == '/':
			b.WriteString(`\/`)
		default:
			quoted, _ := json.Marshal(string(r))
			b.Write(quoted[1 : len(quoted)-1])
		}
	}
	return b.String()
}

func TestEverySpellingGoesAndTheRestStays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringOfN(rapid.RuneFrom([]rune("anu0/\\\"\n\t<é😀")), 5, 12, -1).Draw(t, "secret") + "Z"
		spelling := word
		for range rapid.IntRange(1, 3).Draw(t, "depth") {
			spelling = spell(t, spelling)
		}
		const before, after = `{"a":"x\n\\ `, ` \"y"}`
		if got, want := overwritten(word, before+spelling+after), before+strings.Repeat("*", len(spelling))+after; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	data := []byte(strings.Repeat(`{"type":"user","uuid":"5e551011-0000-4000-8000-000000000001","text":"func main() {\n\tfmt.Println(\"a line of ordinary length\")\n}"}`+"\n", 8000))
	h := secret.New([]byte("a secret of some thirty bytes"))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		h.Find(data)
	}
}
