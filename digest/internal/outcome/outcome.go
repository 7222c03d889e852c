// Package outcome reads what a tool printed: whether it passed, and why not.
//
// An exit status is often lost in a pipe, so Judge goes by the text. It wants a
// runner's or a compiler's own words, and answers Unknown without them. Every
// function expects text without terminal escapes (see redact.Plain), takes
// linear time and is safe for concurrent use.
package outcome

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Status is what an output proves.
type Status uint8

// The statuses.
const (
	Unknown Status = iota
	Passed
	Failed
)

func (s Status) String() string {
	switch s {
	case Passed:
		return "passed"
	case Failed:
		return "failed"
	}
	return "unknown"
}

// A Verdict is a status with its evidence.
type Verdict struct {
	Status Status
	Line   string // the telling error if Failed, the tally if Passed
}

// Judge reads an output, which may be partial.
//
// A runner's report of failure always stands. An error that may be a test's own
// log stands only if no pass follows it. A compile error that a pass follows
// belongs to one of two commands, and the verdict is Unknown.
func Judge(output string) Verdict {
	var (
		pass           string
		packages, sum  int // of Go's ok lines, and of the tests in Cargo's tallies
		open, doubtful bool
		unfinished     bool
	)
	for rest := output; rest != ""; {
		var raw string
		raw, rest = nextLine(rest)
		line := strings.TrimSpace(raw)
		if line == "" || isDigit(line[0]) && numbered(line) {
			continue
		}
		t := readTally(line)
		switch {
		case t.exact && t.failed > 0, runnerFailed(raw, line):
			return Verdict{Failed, Telling(output)}
		case t.exact && t.passed > 0, runnerPassed(line), unittestPassed(line, rest):
			if strings.HasPrefix(line, "test result:") {
				sum += t.passed
			}
			if goPackagePassed(line) {
				packages++
			}
			// A tally says more than the bare word that may follow it.
			if t.passed > 0 || pass == "" || unfinished || strings.ContainsAny(line, "0123456789") {
				pass = line
			}
			open, unfinished = false, false
		case t.exact:
			unfinished = unfinished && sum == 0
		case compileError(raw):
			open, doubtful = true, true
		case crashed(raw, rest):
			open = true
		case t.failed > 0:
			doubtful = true
		case startsTests(line):
			unfinished = true
		}
	}
	switch {
	case open:
		return Verdict{Failed, Telling(output)}
	case pass == "" || doubtful || unfinished:
		return Verdict{}
	case sum > 0 && strings.HasPrefix(pass, "test result:"):
		pass = strconv.Itoa(sum) + " passed"
	case packages > 1 && goPackagePassed(pass):
		pass = strconv.Itoa(packages) + " packages ok"
	}
	return Verdict{Passed, clip(strings.Join(strings.Fields(strings.Trim(pass, "= ")), " "))}
}

// numbered reports whether a line is source text behind its number, as from grep -n or cat -n.
func numbered(line string) bool {
	i := 0
	for i < len(line) && isDigit(line[i]) {
		i++
	}
	return i < len(line) && (line[i] == ':' || line[i] == '\t')
}

// maxLine bounds both how much of a line is examined and how much is returned.
const maxLine = 1000

func nextLine(s string) (line, rest string) {
	end := strings.IndexByte(s, '\n')
	if end < 0 {
		end = len(s)
	} else {
		rest = s[end+1:]
	}
	for end > 0 && s[end-1] <= ' ' {
		end--
	}
	return clip(unlabelled(s[:end])), rest
}

// unlabelled drops the label that a task runner puts before each line of a
// task: "[test] " from mise, "web:test: " from Turborepo.
func unlabelled(line string) string {
	if line == "" || line[0] != '[' && line[0] != '@' && line[0]-'a' >= 26 {
		return line
	}
	space := strings.IndexByte(line[:min(len(line), 48)], ' ')
	if space < 4 {
		return line
	}
	label := line[:space]
	switch {
	case label[0] == '[' && label[space-1] == ']' && label[1]-'a' < 26 && label != "[warn]" && !strings.HasPrefix(line[space+1:], "›") && label != "[error]":
	case label[space-1] == ':' && holds(label, ":test|:build:|:lint:|:typecheck:") && !strings.Contains(label, "::"):
	default:
		return line
	}
	return line[space+1:]
}

// clip cuts s to maxLine. It cuts at a space if there is one, since part of a
// secret can no longer be recognised and masked.
func clip(s string) string {
	n := maxLine
	if len(s) <= n {
		return s
	}
	if space := strings.LastIndexAny(s[:n+1], " ,"); space > 0 {
		return s[:space]
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// starts reports whether s starts with one of the |-separated prefixes.
func starts(s, prefixes string) bool {
	// Most lines are turned away by their first byte, so look for that.
	for i := 0; s != ""; i++ {
		n := strings.IndexByte(prefixes[i:], s[0])
		if n < 0 {
			break
		}
		if i += n; i > 0 && prefixes[i-1] != '|' {
			continue
		}
		if p, _, _ := strings.Cut(prefixes[i:], "|"); strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

// holds reports whether s contains one of the |-separated phrases.
func holds(s, phrases string) bool {
	for p := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
