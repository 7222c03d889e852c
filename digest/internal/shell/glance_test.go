package shell

import "testing"

func TestOnlyLooks(t *testing.T) {
	for script, want := range map[string]bool{
		`grep -n "a\|b" x.go 2>/dev/null | head -5`: true, "ls": true,
		"cat a > b": false, "ls; make": false, "ls $(make)": false, "cat a | sh": false, "git status": false, "": false,
	} {
		if OnlyLooks(script) != want {
			t.Errorf("%q: want %v", script, want)
		}
	}
}
