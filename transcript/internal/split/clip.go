package split

import (
	"strings"
	"unicode/utf8"
)

// Clip returns a copy of the raw JSON string s. If s is longer than limit, its
// middle gives way to a line that holds "…": both what a command ends with and
// what a person adds after a paste lie at the far end.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return strings.Clone(s)
	}
	// Half a secret cannot be recognised, so cut between words where there are any.
	const separators, reach = ` \`, 256
	head, tail := limit/2, len(s)-limit/2
	if i := strings.LastIndexAny(s[1:head], separators); i > 0 && head-i < reach {
		head = i + 1
	}
	if i := strings.IndexAny(s[tail:min(tail+reach, len(s)-limit/4)], separators); i > 0 {
		tail += i
	}
	return s[:cutPoint(s, head)] + `\n…\n` + s[cutPoint(s, tail):]
}

// cutPoint moves i back until it splits neither a character nor an escape.
func cutPoint(s string, i int) int {
	for n := 0; n < utf8.UTFMax && i > 1 && !utf8.RuneStart(s[i]); n++ {
		i--
	}
	for at := i; at > 0 && at > i-len(`\u0000`); at-- {
		if s[at] != '\\' || escaped(s, at) {
			continue
		}
		if isLowSurrogate(s[at:]) && at > len(`\u0000`) && s[at-len(`\u0000`)] == '\\' {
			at -= len(`\u0000`)
		}
		return at
	}
	return i
}

func isLowSurrogate(s string) bool {
	return len(s) > 3 && s[1] == 'u' && s[2]|0x20 == 'd' && s[3]|0x20 >= 'c'
}
