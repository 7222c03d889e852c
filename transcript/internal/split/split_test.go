package split

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMembers(t *testing.T) {
	const line = ` { "a" : "x\\" , "b":{"c":["}\"",1]},"d":null } `
	var got []string
	if !Members(line, func(key, raw string) { got = append(got, key+"="+raw) }) {
		t.Fatal("a whole object was refused")
	}
	if want := `a="x\\" b={"c":["}\"",1]} d=null`; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for n := range len(line) - 1 {
		if Members(line[:n], func(_, _ string) {}) {
			t.Errorf("%q passed as whole", line[:n])
		}
	}
	for _, bad := range []string{`{"a":1}{"a":1}`, `{"a":1,}`, `{"a"}`, `{"a":}`, `[]`, `{"a":1 "b":2}`} {
		if Members(bad, func(_, _ string) {}) {
			t.Errorf("%q passed as whole", bad)
		}
	}
}

func TestClipCutsBetweenCharacters(t *testing.T) {
	raw := `"` + strings.Repeat(`é\\\"\ud83d\ude42漢\n\\u00e9`, 9) + `"`
	var whole string
	if err := json.Unmarshal([]byte(raw), &whole); err != nil {
		t.Fatal(err)
	}
	for limit := 30; limit < len(raw); limit++ {
		var text string
		if err := json.Unmarshal([]byte(Clip(raw, limit)), &text); err != nil {
			t.Fatalf("limit %d: %v", limit, err)
		}
		head, tail, _ := strings.Cut(text, "\n…\n")
		if !strings.HasPrefix(whole, head) || !strings.HasSuffix(whole, tail) || tail == "" || strings.ContainsRune(text, utf8.RuneError) {
			t.Fatalf("limit %d gave %q", limit, text)
		}
	}
}
