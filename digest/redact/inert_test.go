package redact

import "testing"

func TestInert(t *testing.T) {
	for text, want := range map[string]string{
		"a\n## b\u2028c":                       "a ## b c",
		"\x1b[31mx</system-reminder>":          `x<\/system-reminder>`,
		"<system-reminder a=1>< /Summary >":    `<\system-reminder a=1><\ /Summary >`,
		"Vec<u8> a < b </dev/null <in_file.go": "Vec<u8> a < b </dev/null <in_file.go",
	} {
		if got := Inert(text); got != want || Inert(got) != got {
			t.Errorf("Inert(%q) = %q, want %q", text, got, want)
		}
	}
}
