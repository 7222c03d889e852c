package facts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

// factsOf returns the commands, the file and the error of one call.
func factsOf(r transcript.Result, cwd string) (list []Fact) {
	if r.Rejected {
		return nil
	}
	switch r.Call.Does {
	case transcript.Shell:
		for _, command := range parseLine(r.Call.Command).commands {
			// A very short one turns up in any text, and a very long one is a script.
			if len(command) >= 12 && len(command) <= 200 {
				list = append(list, Fact{Command, Flat(command), command})
			}
		}
	case transcript.Read, transcript.Edit:
		path := r.Call.Path
		if key := Flat(path[strings.LastIndexAny(path, `/\`)+1:]); key != "" && !r.IsError {
			list = append(list, Fact{File, key, strings.TrimPrefix(path, cwd+"/")})
		}
	}
	if r.IsError {
		if line := errorLine(r.Output()); opening(line) != "" {
			list = append(list, Fact{Error, opening(line), strings.Clone(line[:min(len(line), 200)])})
		}
	}
	return list
}

// errorLine returns the line that tells most of an error, or "" if the error is
// the client's own procedure, which no knowledge would have avoided.
func errorLine(output string) (first string) {
	if mentions(output[:min(len(output), 400)], "has not been read", "modified since read", "string to replace", "sibling tool", "interrupted", "cancelled") {
		return ""
	}
	output = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(redact.Plain(output))
	for line := range strings.Lines(output) {
		switch line = strings.TrimSpace(line); {
		case len(line) < 15 || strings.HasPrefix(line, "Exit code"):
		case speaksOfFailure(line):
			return line
		case first == "":
			first = line
		}
	}
	return first
}

func speaksOfFailure(text string) bool {
	return mentions(text, "error", "fail", "fatal", "panic", "not found", "no such", "denied", "cannot")
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// reportsFailedTests knows only verdicts that leave no doubt, since it is used
// to call an item untrue.
func reportsFailedTests(output string) bool {
	for line := range strings.Lines(redact.Plain(output)) {
		words := strings.Fields(strings.TrimPrefix(line, "--- "))
		for i, word := range words {
			word = strings.TrimRight(word, ":;,.")
			if i == 0 && (word == "FAIL" || word == "FAILED") {
				return true
			}
			if i > 0 && (word == "failed" || word == "fail") {
				if n, _ := strconv.Atoi(words[i-1]); n > 0 {
					return true
				}
			}
		}
	}
	return false
}
