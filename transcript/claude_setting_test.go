package transcript

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

// A line must never get a value from the line before it.
func TestSettingsComeFromTheirOwnLine(t *testing.T) {
	member := rapid.SampledFrom([]string{
		`"cwd":"/a"`, `"cwd":"/ab"`, `"cwd":"C:\\a"`, `"gitBranch":"main"`, `"gitBranch":null`, `"version":"1"`, `"sessionId":"s"`, `"slug":"x"`, `"other":1`,
	})
	line := rapid.SliceOfDistinct(member, func(m string) string { key, _, _ := strings.Cut(m, ":"); return key })
	rapid.Check(t, func(t *rapid.T) {
		var d claudeDecoder
		var members []string
		for range 6 {
			members = rapid.OneOf(line, rapid.Just(members), rapid.Just(members[:len(members)/2])).Draw(t, "members")
			text := `{` + strings.Join(append([]string{`"type":"system"`}, members...), ",") + `}`
			var r Record
			whole, _ := d.decode(text, &r)
			want := gjson.GetMany(text, "cwd", "gitBranch", "version", "sessionId")
			if !whole || r.Cwd != want[0].Str || r.Branch != want[1].Str || r.Version != want[2].Str || r.Session != want[3].Str {
				t.Fatalf("%s gives %+v", text, r)
			}
		}
	})
}
