package shell

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyLooks(t *testing.T) {
	for script, want := range map[string]bool{
		`grep -n "a\|b" x.go 2>/dev/null | head -5`: true, "ls": true, `cd x && git log -3; echo "--"; sed -n '1,9p' a`: true,
		"cat a > b": false, "ls; make": false, "ls $(make)": false, "cat a | sh": false, "git status": false, "sed -n -i p a": false,
		`echo \\| make`: false, "ls 2>&1 & make": false,
	} {
		if OnlyLooks(script) != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}

func TestOnlyLooksAgreesWithParse(t *testing.T) {
	pieces := []string{"ls", "ls ", "cat ", "git log ", "sed -n ", "-i", "make", " ", "|", ";", "&&", "&", `"`, "'", `\`, "2>&1", "2>/dev/null", "2", ">", "a"}
	rapid.Check(t, func(t *rapid.T) {
		script := "cat " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
		for _, s := range Parse(script).Steps {
			if OnlyLooks(script) && s.Kind != Look {
				t.Errorf("%q has a step of kind %v", script, s.Kind)
			}
		}
	})
}
