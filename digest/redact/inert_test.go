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

func TestDefuse(t *testing.T) {
	for text, want := range map[string]string{
		"a\n<hook_context>\n  b\n</hook_context>\n":            "a\n<\\hook_context>\n  b\n<\\/hook_context>\n",
		"<system-reminder\n>x</system-reminder\t>":             "<\\system-reminder\n>x<\\/system-reminder\t>",
		"<INSTRUCTIONS><turn_aborted/>< state_snapshot>":       `<\INSTRUCTIONS><\turn_aborted/><\ state_snapshot>`,
		`<channel source="chat"><pasted_content2>`:             `<\channel source="chat"><\pasted_content2>`,
		"i < max_len && v <-done; vector<std::string> <div>\n": "i < max_len && v <-done; vector<std::string> <div>\n",
	} {
		if got := Defuse(text); got != want || Defuse(got) != got {
			t.Errorf("Defuse(%q) = %q, want %q", text, got, want)
		}
	}
}
