// Package outcome reads what a command printed: its end, its links, and the few
// marks by which a runner reports a failure that a pipe has hidden.
package outcome

import (
	"slices"
	"strings"
)

// Failed reports whether an output has a runner's or a compiler's own mark of failure.
func Failed(output string) bool {
	for line := range strings.Lines(output) {
		if isMark(strings.TrimRight(line, " \r\n")) {
			return true
		}
	}
	return false
}

// isMark looks at the starts of lines, since a test's own log is indented.
func isMark(line string) bool {
	for _, mark := range [...]string{
		"--- FAIL: ", "FAIL\t", "FAIL ", "FAILED ", "panic: ", "test result: FAILED", "error[E", "error: could not compile", "fatal: ",
		"npm ERR!", "npm error ", "make: *** ", "BUILD FAILED", "** BUILD FAILED", "** TEST FAILED", "[INFO] BUILD FAILURE",
	} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return line == "FAIL" || strings.Contains(line, "): error TS") || strings.HasSuffix(line, ": command not found") || countsFailures(line)
}

// countsFailures knows tallies such as "2 failed, 40 passed" and "8 examples, 1 failure".
func countsFailures(line string) bool {
	if len(line) > 160 || !strings.Contains(line, " fail") {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t,;:|=.()", r) })
	var counted []string
	for i := 1; i < len(words); i++ {
		if n := words[i-1]; n != "0" && strings.Trim(n, "0123456789") == "" {
			counted = append(counted, words[i])
		}
	}
	fails := func(word string) bool {
		return slices.Contains([]string{"fail", "failed", "failing", "failure", "failures"}, word)
	}
	// A tally is mostly numbers and their labels, which a sentence about one is not.
	return slices.ContainsFunc(counted, fails) && len(words) <= 2*len(counted)+4
}

// Break stands between the lines of a Tail.
const Break = " ⏎ "

// Tail returns the last lines of an output that are not blank, in about limit
// bytes, with "…" where a line was cut.
func Tail(output string, limit int) string {
	var lines []string
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if strings.HasPrefix(line, "====") { // a rule would take most of the room
			line = strings.Trim(line, "= \r")
		}
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		if len(line) > limit {
			if len(lines) == 0 || limit > 60 {
				lines = append(lines, strings.ToValidUTF8(line[:limit], "")+"…")
			}
			break
		}
		lines, limit = append(lines, line), limit-len(line)-len(Break)
	}
	slices.Reverse(lines)
	return strings.Join(lines, Break)
}

// Link returns the web address that an output ends on: one that stands alone on
// one of the last lines, or behind a label of a word or two. One inside a
// sentence is advice, and so is one without a number: what work makes has an id.
func Link(output string) string {
	const reach = 3
	rest := strings.TrimSpace(output)
	for range reach {
		start := strings.LastIndexByte(rest, '\n') + 1
		label, address, found := strings.Cut(rest[start:], "https://")
		if label = strings.TrimSpace(label); found && (label == "" || strings.HasSuffix(label, ":") && strings.Count(label, " ") < 2) {
			address, _, _ = strings.Cut(strings.TrimSpace(address), " ")
			if !strings.ContainsAny(address, "0123456789") {
				return ""
			}
			return "https://" + address
		}
		rest = strings.TrimSpace(rest[:start])
	}
	return ""
}
