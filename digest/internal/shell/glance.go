package shell

import "strings"

// OnlyLooks reports, without parsing, whether a script is a plain pipeline of
// programs that read files. A third of all calls are. False means "ask Parse".
func OnlyLooks(script string) bool {
	script = strings.ReplaceAll(strings.ReplaceAll(script, "2>/dev/null", ""), "2>&1", "")
	if strings.ContainsAny(script, ";&<>`$\n") {
		return false
	}
	for step := range strings.SplitSeq(strings.ReplaceAll(script, `\|`, ""), "|") {
		switch program, _, _ := strings.Cut(strings.TrimSpace(step), " "); program {
		case "grep", "rg", "ls", "cat", "head", "wc", "pwd":
		default:
			return false
		}
	}
	return !strings.Contains(script, " --help") && !strings.Contains(script, " --version")
}
