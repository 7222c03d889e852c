package codexconfig

import (
	"strings"
	"testing"

	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
)

func parsed(t *testing.T, text string) *File {
	t.Helper()
	f, err := Parse("config.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSetThenDropIsTheIdentity(t *testing.T) {
	for _, before := range []string{
		"",
		"model = 'a' # mine\n\n\n",
		"\ufeff# mine\r\n[mcp_servers.db]\r\ncommand = \"db\"\r\n",
		"mcp_servers.db.command = \"db\"\n",
		"notes = \"\"\"\n[mcp_servers.carryover]\ncommand = 'x'\n\"\"\"\n",
	} {
		f := parsed(t, before)
		for _, step := range []struct {
			binary  string
			approve bool
		}{{"/old/carryover", true}, {`C:\a "b"\carryover.exe`, false}, {"/é/carryover", true}} {
			err := f.SetServer(step.binary, step.approve)
			got := parsed(t, string(f.Bytes())).Servers["carryover"]
			if err != nil || !got.Ours("") || got.Command != step.binary || (len(got.Unapproved()) == 0) != step.approve || !strings.HasPrefix(string(f.Bytes()), before) {
				t.Fatalf("%+v: %v\n%s", step, err, f.Bytes())
			}
		}
		if text := f.text; strings.Contains(before, "\r") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("mixed line endings in %q", text)
		}
		if err := f.DropServer(); err != nil || string(f.Bytes()) != before {
			t.Errorf("got %q, %v; want %q", f.Bytes(), err, before)
		}
	}
}

func TestDropKeepsWhatCameLater(t *testing.T) {
	f := parsed(t, `a = 1

[mcp_servers."carryover"] # ours
command = "/bin/carryover"
args = [
  "mcp",
]

# approvals
[hooks.state.x]
trusted_hash = "h"

[mcp_servers.carryover.env]
A = "b"`)
	if err := f.DropServer(); err != nil || f.text != "a = 1\n\n# approvals\n[hooks.state.x]\ntrusted_hash = \"h\"\n" {
		t.Errorf("got %q, %v", f.text, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nmodel = gpt\n":   "config.toml:2:9: ",
		"\xff\xfea\x00":          "config.toml:1:1: the file is not in UTF-8",
		"```toml\na = 1\n```\n":  "config.toml:1:1: a Markdown fence",
		"a =\u00a01\n":           "config.toml:1:4: a no-break space",
		"a = 1\rb = 2\r":         "config.toml:1:6: lines end in CR alone",
		"mcp_servers = {}\n":     "config.toml: mcp_servers is written with { }",
		"mcp_servers = \"db\"\n": "config.toml:1:15: ",
	} {
		f, err := Parse("config.toml", []byte(text))
		if err == nil {
			err = f.SetServer("/bin/carryover", true)
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// The hashes are those that Codex 0.177.3 gave these entries.
func TestHashes(t *testing.T) {
	for entry, want := range map[string]string{
		`"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"carryover hook","timeout":5,"statusMessage":"x"}]}]`: "sha256:2a72a47816301dc6185081392df5b2ea2f77ffa8dbbdaef8845f610d8ad3dd94",
		`"SessionStart":[{"hooks":[{"type":"command","command":"'/a b/é&/carryover' hook","timeout":15}]}]`:                         "sha256:0297b6b0b133c855511b267027282e0d078ed69dbe94fdde4568b6b46ddd78c1",
		`"SessionEnd":[{"hooks":[{"type":"command","command":"carryover hook","timeout":5}]}]`:                                      "sha256:487a8c4a9534ed03bd7d320507df35e53fac27aac7f2ab7f962d6ae21b77af64",
	} {
		f, err := settings.ParseFor(transcript.Codex, "", []byte(`{"hooks":{`+entry+`}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := hashOf(f.Hooks("")[0]); got != want {
			t.Errorf("%s: got %s", entry, got)
		}
	}
}
