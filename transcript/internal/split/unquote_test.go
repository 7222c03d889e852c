package split

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzUnquote(f *testing.F) {
	for _, inside := range []string{"", "plain", `a\nb\t\r\"\\\/`, `\b\f`, `x\n\u00e9\ud83d\ude00\n`, `seven b\"eight`, `\\`, strings.Repeat("long ", 9) + `\\\"`} {
		f.Add(inside)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		raw := `"` + inside + `"`
		if got := Unquote(raw); json.Valid([]byte(raw)) {
			if want := gjson.Parse(raw).Str; got != want {
				t.Errorf("%s gives %q, want %q", raw, got, want)
			}
			if end := End(raw+`,"next member"`, 0); end != len(raw) {
				t.Errorf("%s ends at %d", raw, end)
			}
		}
	})
}
