package outcome

import "strings"

// A tally is the counts in a line such as "3 failed, 9 passed" or "Tests run: 9, Failures: 0".
type tally struct {
	passed, failed int
	exact          bool // the line holds nothing but a runner's counts, so is no log or test name
}

// A role is what a word means in a tally.
type role uint8

const (
	foreign role = iota
	filler
	passes
	failures
	errorsWord // counts as failures, but by itself proves no tally
	total
	others // skipped and the like
)

func roleOf(word string) role {
	var buf [12]byte
	if len(word) > len(buf) {
		return foreign
	}
	for i := range len(word) {
		buf[i] = word[i] | 0x20
	}
	switch string(buf[:len(word)]) {
	case "passed", "passing", "pass", "succeeded", "successful":
		return passes
	case "failed", "failing", "fail", "failures", "failure":
		return failures
	case "error", "errors":
		return errorsWord
	case "tests", "test", "examples", "example", "runs", "run", "specs", "doctests", "doctest", "properties":
		return total
	case "skipped", "skips", "pending", "excluded":
		return others
	case "result", "ok", "suites", "suite", "files", "file", "total", "in", "s", "ms", "m", "sec", "seconds", "ignored", "measured", "filtered",
		"out", "finished", "warning", "warnings", "deselected", "xfailed", "xpassed", "rerun", "todo", "assertions", "assertion", "duration",
		"info", "summary", "executed", "with", "unexpected", "flaky", "completed", "of", "and", "time", "elapsed", "canceled", "invalid", "subtests",
		"slow", "leaky", "found", "done", "incomplete", "risky", "steps", "scenarios", "occurred", "outside", "did", "not", "results":
		return filler
	}
	return foreign
}

// mayTally is the fast path: a tally starts with a count or one of its words,
// and only a failure matters in any other line.
func mayTally(line string) bool {
	i := 0
	for i < len(line) && !isLetter(line[i]) {
		i++
	}
	end := i
	for end < len(line) && isLetter(line[end]) {
		end++
	}
	if end > i && roleOf(line[i:end]) != foreign && strings.Contains(line, " ") {
		return strings.Contains(line, "ail") || strings.Contains(line, "ass") || holds(line, "ucce|rror")
	}
	return strings.Contains(line, " fail")
}

func readTally(line string) tally {
	if len(line) > 240 || !mayTally(line) || starts(line, "✓|✔|√|ok |//|+|--- |- ") {
		return tally{}
	}
	// The .NET runner ends its tally with the assembly's name.
	line, _, _ = strings.Cut(line, ", Duration:")
	// TAP and Node print "# pass 3": the only counts after their word without a colon.
	bare := starts(line, "# |ℹ ")
	var (
		counts   [others + 1]int
		seen     [others + 1]bool
		strange  int
		number   = -1 // the count that awaits its word
		labelled role // the word that awaits its count
	)
	for i := 0; i < len(line); {
		start := i
		switch c := line[i]; {
		case isDigit(c):
			n := 0
			for ; i < len(line) && isDigit(line[i]); i++ {
				n = min(n*10+int(line[i]-'0'), 1e8)
			}
			number = n
			// In "Tests: 1 failed" the count belongs to the word after it.
			if labelled > filler && (i+1 >= len(line) || line[i] != ' ' || !isLetter(line[i+1])) {
				counts[labelled], seen[labelled], number = counts[labelled]+n, true, -1
			}
			labelled = foreign
		case isLetter(c):
			for i < len(line) && isLetter(line[i]) {
				i++
			}
			r := roleOf(line[start:i])
			if labelled = foreign; r == foreign {
				strange++
			}
			if number >= 0 && r > filler {
				if r == total && starts(line[i:], " passed| failed| successful") {
					continue // "3 tests failed"
				}
				counts[r], seen[r] = counts[r]+number, true
			} else if bare || strings.HasPrefix(line[i:], ":") {
				labelled = r
			}
			number = -1
		default:
			if i++; c != ' ' {
				number = -1
			}
		}
	}
	t := tally{passed: counts[passes], failed: counts[failures]}
	if !seen[passes] && seen[total] && seen[failures] {
		t.passed = counts[total] - counts[others]
	}
	tests := seen[passes] || seen[failures]
	if t.exact = strange == 0 && (tests || seen[errorsWord] && strings.Contains(line, " in ")); t.exact {
		t.failed += counts[errorsWord]
	}
	return t
}
