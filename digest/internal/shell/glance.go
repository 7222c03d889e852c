package shell

import "strings"

// OnlyLooks reports, without parsing, whether a script is a plain row of programs
// that read files. Nearly half of all calls are. False means "ask Parse".
//
// It takes no notice of quotes: they can only join pieces, each of which looks.
func OnlyLooks(script string) bool {
	start := 0
	for i := 0; i < len(script); i++ {
		switch script[i] {
		case '\\':
			i++
		case '2':
			for _, noise := range [...]string{"2>/dev/null", "2>&1"} {
				if rest, ok := strings.CutPrefix(script[i:], noise); ok && (rest == "" || strings.IndexByte(" ;&|", rest[0]) >= 0) {
					i += len(noise) - 1
				}
			}
		case '<', '>', '`', '$', '\n', '(':
			return false
		case ';', '&', '|':
			if !looks(script[start:i]) {
				return false
			}
			start = i + 1
		}
	}
	return looks(script[min(start, len(script)):]) && !strings.Contains(script, "-help") && !strings.Contains(script, "-version")
}

func looks(command string) bool {
	program, args, _ := strings.Cut(strings.TrimLeft(command, " "), " ")
	first, rest, _ := strings.Cut(args, " ")
	switch program {
	case "", "grep", "rg", "ls", "cat", "head", "tail", "wc", "pwd", "echo", "cd":
		return true
	case "git":
		return first == "diff" || first == "log" || first == "show"
	case "sed":
		return first == "-n" && !strings.Contains(rest, "-i")
	}
	return false
}
