package cmdline

import (
	"slices"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func TestJoin(t *testing.T) {
	for want, words := range map[string][]string{
		"/usr/bin/carryover show note:1a --to -":    {"/usr/bin/carryover", "show", "note:1a", "--to", "-"},
		"C:/Users/José/carryover.exe doctor":        {"C:/Users/José/carryover.exe", "doctor"},
		"'/my tools/carryover' '' 'a,b' '@x' '$y'":  {"/my tools/carryover", "", "a,b", "@x", "$y"},
		"C:'/Program Files (x86)/carryover.exe' go": {"C:/Program Files (x86)/carryover.exe", "go"},
		`//'nas/O'"'"'Neil/carryover.exe'`:          {"//nas/O'Neil/carryover.exe"},
		`cd "/home/o’neil" 'C:\a b'`:                {"cd", "/home/o’neil", `C:\a b`},
		`cd /it"'"'s $5'`:                           {"cd", "/it's $5"},
	} {
		got := Join(words[0], words[1:]...)
		read, err := shell.Fields(got, func(string) string { return "expanded" })
		if got != want || err != nil || !slices.Equal(read, words) {
			t.Errorf("got %s, want %s; a shell reads %q, %v", got, want, read, err)
		}
	}
}
