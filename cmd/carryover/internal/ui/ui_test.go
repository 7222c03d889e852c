package ui

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"run it with --no-import":         "run it with\n--no-import",
		"  indented\n\nstays":             "  indented\n\nstays",
		"in /a/very/long/path/x end":      "in /a/very/long/\npath/x end",
		"データベースの移行は触らないで":                 "データベースの移\n行は触らないで",
		"\x1b[36msixteen cells ok\x1b[0m": "\x1b[36msixteen cells ok\x1b[0m",
	} {
		if got := wrap(text, 16); got != want {
			t.Errorf("wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrapFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := rapid.StringOf(rapid.RuneFrom([]rune("abcdefg-/語 \t\n"))).Draw(t, "text"), rapid.IntRange(4, 30).Draw(t, "width")
		got := wrap(text, width)
		for line := range strings.SplitSeq(got, "\n") {
			if Width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(text), "") {
			t.Fatalf("wrapping changed the text to %q", got)
		}
	})
}

func TestAmounts(t *testing.T) {
	for _, c := range [][2]string{
		{Abridge("issue-solver-1784", 12), "issue-s…1784"}, {Abridge("shop", 4), "shop"},
		{Size(999), "999 B"}, {Size(1500), "1.5 kB"}, {Size(999_600), "1.0 MB"}, {Size(12e9), "12 GB"},
		{Ago(-time.Hour), "just now"}, {Ago(61 * time.Second), "1 minute ago"}, {Ago(47 * time.Hour), "47 hours ago"}, {Ago(49 * time.Hour), "2 days ago"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
