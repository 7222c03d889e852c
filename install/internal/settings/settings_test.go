package settings

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/transcript"
)

const (
	program   = "/opt/my tools/carryover"
	utf8Mark  = "\xef\xbb\xbf"
	utf16Mark = "\xff\xfe"
)

func parse(data []byte) (*File, error) { return ParseFor(transcript.ClaudeCode, "", data) }

func stop() []hooks.Event { return []hooks.Event{{Name: "Stop", Timeout: 10}} }

// synced returns content after Sync, which is told of the content original.
func synced(t rapid.TB, content, program string, events []hooks.Event, original string) string {
	t.Helper()
	f, err := parse([]byte(content))
	if err != nil {
		t.Fatalf("%v in %q", err, content)
	}
	old, err := parse([]byte(original))
	if err != nil {
		t.Fatal(err)
	}
	f.Sync(program, events, old)
	if _, text := claudeconfig.Decode(f.Bytes()); !json.Valid(text) {
		t.Fatalf("not JSON: %q", f.Bytes())
	}
	return string(f.Bytes())
}

const entry = `{"type":"command","command":"/opt/my tools/carryover","args":["hook","Stop"],"timeout":10}`

func TestAdditionsMatchTheFile(t *testing.T) {
	tabs := `{
	"model": "opus",
	"hooks": {
		"Stop": [
			{
				"hooks": [
					{
						"type": "command",
						"command": "/opt/my tools/carryover",
						"args": ["hook", "Stop"],
						"timeout": 10
					}
				]
			}
		]
	}
}
`
	wide := func(ascii string) string { return strings.Join(strings.Split(ascii, ""), "\x00") + "\x00" }
	windows := strings.NewReplacer("\n", "\r\n", "\t", "    ")
	for name, c := range map[string]struct{ before, after string }{
		"tabs":       {"{\n\t\"model\": \"opus\"\n}\n", tabs},
		"Notepad":    {utf8Mark + "{\r\n    \"model\": \"opus\"\r\n}\r\n", utf8Mark + windows.Replace(tabs)},
		"PowerShell": {utf16Mark + wide("{\n\t\"model\": \"opus\"\n}\n"), utf16Mark + wide(tabs)},
		"one line":   {`{"n":1.50,"s":"\u00e9"}`, `{"n":1.50,"s":"\u00e9","hooks":{"Stop":[{"hooks":[` + entry + `]}]}}`},
		"Latin-1":    {"{\"s\":\"\xe9\"}", "{\"s\":\"\xe9\",\"hooks\":{\"Stop\":[{\"hooks\":[" + entry + "]}]}}"},
	} {
		if got := synced(t, c.before, program, stop(), c.before); got != c.after {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.after)
		}
	}
}

func TestRepair(t *testing.T) {
	const other = `{"type":"command","command":"notify-send done"}`
	file := func(groups string) string { return `{"hooks":{"Stop":[` + groups + `]}}` }
	alone := func(entries string) string { return file(`{"hooks":[` + entries + `]}`) }
	patient := strings.Replace(entry, "10", "60", 1)
	for name, c := range map[string]struct{ before, after string }{
		"moved binary":    {alone(strings.Replace(entry, "/opt/my tools", "/old", 1)), alone(entry)},
		"shell form":      {alone(other + `,{"type":"command","command":"carryover hook"}`), alone(other + "," + entry)},
		"no group":        {file(entry), alone(entry)},
		"twice":           {alone(entry + "," + other + "," + entry), alone(entry + "," + other)},
		"short timeout":   {alone(strings.Replace(entry, "10", "1", 1)), alone(entry)},
		"quoted timeout":  {alone(strings.Replace(entry, "10", `"10"`, 1)), alone(entry)},
		"longer timeout":  {alone(patient), alone(patient)},
		"async":           {alone(strings.Replace(entry, "{", `{"async":true,`, 1)), alone(entry)},
		"wrong matcher":   {file(`{"matcher":"x","hooks":[` + entry + "," + other + `]}`), file(`{"matcher":"x","hooks":[` + other + `]},{"hooks":[` + entry + `]}`)},
		"retired event":   {`{"hooks":{"PostCompact":[{"hooks":[` + entry + `]}]}}`, alone(entry)},
		"pasted and lost": {`{"hooks":{"Stop":[{"hooks":[` + entry + `]}]},"hooks":{"A":[]}}`, `{"hooks":{"A":[],"Stop":[{"hooks":[` + entry + `]}]}}`},
	} {
		if got := synced(t, c.before, program, stop(), ""); got != c.after {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.after)
		}
	}
}

func TestOurs(t *testing.T) {
	for line, want := range map[string]bool{
		`carryover hook`:                          true,
		`"$HOME/go/bin/carryover" hook Stop`:      true,
		`'/my tools/carryover' hook Stop`:         true,
		`C:\tools\Carryover.exe hook Stop`:        true,
		`CARRYOVER_DEBUG=1 ~/bin/carryover hook`:  true,
		`carryover hook Stop 2>/dev/null || true`: true,
		`/opt/renamed hook Stop`:                  true,
		`carryover watch --once`:                  false,
		`carryover hook Stop && notify-send done`: false,
		`carryover hook Stop; notify-send done`:   false,
		`carryover hook Stop || notify-send oops`: false,
		`echo carryover hook`:                     false,
		`/home/carryover/bin/other hook`:          false,
		`my-carryover hook`:                       false,
		`carryover "hook`:                         false,
		``:                                        false,
	} {
		if got := (Hook{Command: line}).ours("/opt/renamed"); got != want {
			t.Errorf("ours(%q) = %v", line, got)
		}
	}
}

func TestFaults(t *testing.T) {
	for content, want := range map[string]string{
		"{\n  \"a\": 1,\n}":              "2:9: trailing comma",
		"{\r\n  \"é\": [1,\r\n]}":        "2:10: trailing comma",
		"{\r  // mine\r}":                "2:3: comment",
		utf8Mark + `{/* x */}`:           "1:2: comment",
		"{\n  \"a\": 1\n  \"b\": 2\n}":   "2:9: missing comma",
		`{“a”: 1}`:                       "1:2: “ in place of a plain double quote",
		`{'a': 1}`:                       "1:2: ' in place of a plain double quote",
		"{\u00a0\"a\": 1}":               "1:2: stray character U+00A0",
		"{\xa0}":                         "1:2: stray byte 0xA0",
		`{"a": "C:\Users"}`:              "1:10: a backslash",
		`{"a": "C:\users"}`:              "1:10: a backslash",
		"{\"a\": \"x\n\"}":               "1:9: a line break",
		"{\"a\": {\n":                    "1:8: the file ends",
		"{}\n{}":                         "2:1: invalid character '{' after top-level value",
		"\xfe\xff\x00{\x00}":             "1:1: the file is in a form of UTF-16",
		"{\x00}\x00":                     "1:1: the file is in a form of UTF-16",
		"\xff\xfe{\x00\x00\xd8":          "1:1: the file is in a form of UTF-16",
		"\xff\xfe{\x00\n\x00#\x00":       "2:1: comment",
		"```json\n{}":                    "1:1: a Markdown fence",
		`{"a": NaN}`:                     "1:7: a word without",
		`{model: 1}`:                     "1:2: a word without",
		`{"a": "\`:                       "1:9: the file ends",
		`{"a": tr`:                       "1:9: the file ends",
		` []`:                            "1:2: the settings are not a JSON object",
		`{"hooks": null}`:                `1:11: "hooks" is not an object`,
		`{"hooks": {"Stop": {}}}`:        `1:20: "Stop" is not a list`,
		strings.Repeat(`{"a":`, 100_000): "1:50001: nested more than",
	} {
		_, err := parse([]byte(content))
		if fault, ok := errors.AsType[*Fault](err); !ok || !strings.HasPrefix(fault.Error(), want) {
			t.Errorf("Parse(%.40q) = %v, want %s", content, err, want)
		}
	}
}

// roundTrip checks what must hold of any settings with no entry of ours.
func roundTrip(t rapid.TB, before string) {
	events := hooks.Events()
	old := synced(t, before, "/old/carryover", events[1:], before)
	after := synced(t, old, program, events[:len(events)-1], before)
	f, _ := parse([]byte(after))
	found := f.Hooks(program)
	for _, e := range events[:len(events)-1] {
		if !slices.ContainsFunc(found, func(h Hook) bool { return h.Command == program && h.Current(e) }) || len(found) != len(events)-1 {
			t.Fatalf("no single entry for %s in %q", e.Name, after)
		}
	}
	if again := synced(t, after, program, events[:len(events)-1], before); again != after {
		t.Fatalf("a second run changed %q to %q", after, again)
	}
	if removed := synced(t, after, program, nil, before); removed != before {
		t.Fatalf("removal gave %q, want %q", removed, before)
	}
}

func TestSyncThenRemoveIsTheIdentity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		space := func() string { return pick("", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    ", "\r") }
		list := func(open, shut string, item func() string) string {
			items := make([]string, rapid.IntRange(0, 3).Draw(t, "length"))
			for i := range items {
				items[i] = space() + item() + space()
			}
			return open + strings.Join(items, ",") + space() + shut
		}
		member := func(name, value string) string { return `"` + name + `"` + space() + ":" + space() + value }
		group := func() string {
			return pick(`{}`, `7`, `{"matcher":"^$","hooks":`+list("[", "]", func() string {
				return pick(`{"type":"command","command":"carryover watch --once"}`, `{"command":"x","args":["hook"]}`, `null`)
			})+`}`)
		}
		event := func() string {
			return member(pick("Stop", `St\u006fp`, "SubagentStop", "PostToolUse", "Notification"), list("[", "]", group))
		}
		roundTrip(t, pick("", utf8Mark)+space()+list("{", "}", func() string {
			if rapid.Bool().Draw(t, "hooks") {
				return member("hooks", list("{", "}", event))
			}
			return member(pick("env", "Hooks", "日本"), pick(`1.0e3`, `"\/\u00e9"`, `{ }`, `[ null ]`))
		})+space())
	})
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"hooks":{"Stop":[ ]},"hooks":{ }}`)
	f.Add("\ufeff{\r\n\t\"a\": [1,]\r\n}")
	f.Add(`{"hooks":{"Stop":[{"hooks":[{"command":"a=1 carryover hook <<x || true"},` + entry + `]}]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		file, err := parse([]byte(content))
		if err != nil {
			if fault, ok := errors.AsType[*Fault](err); !ok || fault.Line < 1 || fault.Column < 1 {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		if file.Blank() {
			return
		}
		if got := string(file.Bytes()); got != content {
			t.Fatalf("reading changed the file to %q", got)
		}
		synced(t, content, program, hooks.Events(), "")
		roundTrip(t, synced(t, content, program, nil, ""))
	})
}
