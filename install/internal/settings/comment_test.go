package settings

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript"
)

func commented(t rapid.TB, text string) *File {
	t.Helper()
	f, err := ParseFor(transcript.Gemini, "", []byte(text))
	if err != nil || !json.Valid(uncommented([]byte(text))) {
		t.Fatalf("%v in %q", err, text)
	}
	return f
}

func TestCommentsSurviveAddingAndRemoving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		space := func() string {
			return pick("", " ", "\n", "\n  ", "\r\n\t", " // note \n", "// note\r\n  ", "/* note */", "\n/* note\n // */ ", "/* note */ \n")
		}
		list := func(open, shut string, item func() string) string {
			items := make([]string, rapid.IntRange(0, 2).Draw(t, "length"))
			for i := range items {
				items[i] = space() + item() + space()
			}
			return open + strings.Join(items, ",") + space() + shut
		}
		before := space() + list("{", "}", func() string {
			return pick(`"url": "https://a/*b"`, `"mcpServers":`+list("{", "}", func() string { return `"db":{}` }), `"hooks":`+list("{", "}", func() string {
				return `"AfterAgent":` + list("[", "]", func() string { return "{}" })
			}))
		}) + pick("", "\n", " // note")

		f := commented(t, before)
		f.Sync(program, hooks.EventsOf(transcript.Gemini), nil)
		if err := f.SetServer(program, "mcpServers"); err != nil {
			t.Fatal(err)
		}
		f.TrustServer(true, "mcpServers")
		after := string(f.Bytes())
		f = commented(t, after)
		if strings.Count(after, "note") != strings.Count(before, "note") || len(f.Hooks(program)) != len(hooks.EventsOf(transcript.Gemini)) {
			t.Fatalf("%q became %q", before, after)
		}
		f.Sync(program, nil, commented(t, before))
		f.DropServer(commented(t, before), "mcpServers")
		if got := string(f.Bytes()); got != before {
			t.Fatalf("removal gave %q, want %q", got, before)
		}
	})
}

func TestACommentAddedLaterIsKept(t *testing.T) {
	f := commented(t, "{\"hooks\": {\n// mine\n\"AfterAgent\": [{\"hooks\": [{\"command\": \"carryover hook\"}]}]}}")
	if f.Sync(program, nil, nil); string(f.Bytes()) != "{\"hooks\": {\n// mine\n}}" {
		t.Errorf("got %q", f.Bytes())
	}
}

func TestGeminisCommandCannotBlock(t *testing.T) {
	// Run as `sh hook`, the shell finds no such script and exits 2 or 127 with a message.
	for _, binary := range []string{"/gone it's/carryover", "/bin/sh"} {
		line := commandFor(transcript.Gemini, binary, hooks.Event{Name: "AfterAgent"})
		if out, err := exec.Command("/bin/sh", "-c", line).CombinedOutput(); err != nil || len(out) > 0 || shellWords(line)[0] != binary {
			t.Errorf("%s: %q, %v", line, out, err)
		}
	}
}

func TestWhatVoidsCodexsFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"$schema": "x"}`:   `:1:2: the key "$schema"`,
		"{// x\n}":           ":1:2: comment",
		utf8Mark + "{}":      ":1:1: a byte-order mark",
		`{"hooks": {"Stop"}`: ":1:18: ",
	} {
		if _, err := ParseFor(transcript.Codex, "", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
