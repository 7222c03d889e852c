package outcome

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A weight is how well a line explains a failure.
type weight uint8

const (
	noise      weight = iota
	anyText           // says something
	summary           // says that it failed, but not why
	suspicious        // has a word of failure
	stated            // starts as an error message does
	thrown            // names an exception
	testName
	diagnosis // a compiler's error, or the shell's refusal
)

// Telling gives the line that best says why a call failed, or a test's name and
// its assertion joined by ": ". The pieces are verbatim and at most about 1,000
// bytes together. It returns "" if the output says nothing.
func Telling(output string) string {
	output = strings.TrimSpace(output)
	output, fromClient := strings.CutPrefix(output, "<tool_use_error>")
	output = strings.TrimSuffix(output, "</tool_use_error>")
	var (
		best, after string
		most        weight
		traceback   bool
	)
	for rest := output; rest != "" && most < diagnosis; {
		from := rest
		var raw string
		raw, rest = nextLine(rest)
		line := strings.TrimSpace(raw)
		w := weigh(raw, line)
		switch {
		case fromClient && w > noise: // what follows the client's first line is the call's own input
			w = diagnosis
		case w > noise && pointer(rest) != "" && !strings.HasPrefix(line, "warning"):
			w = max(w, stated)
		}
		if most < stated && (raw == "{" || raw == "[" || strings.HasPrefix(raw, `{"`) || strings.HasPrefix(raw, `[{`)) && len(output)-len(from) < 512 {
			if message := jsonMessage(from); message != "" && strings.Contains(best, message) {
				return best // the program's own wording of it has the status too
			} else if message != "" {
				return clip(message)
			}
		}
		// A traceback ends in its exception, whatever that is called, and the last of a chain counts.
		ends := traceback && raw == line && line != ""
		if ends {
			w = max(w, thrown)
		}
		traceback = traceback && !ends || strings.HasPrefix(raw, "Traceback (")
		if w > most || ends && w == most {
			best, after, most = line, rest, w
		}
	}
	more := ""
	switch {
	case most == testName:
		if more = assertion(after); strings.Contains(best, " - ") && strings.HasPrefix(best, "FAILED ") {
			more = ""
		} else if more == "" && !strings.HasPrefix(best, "--- FAIL") {
			more = assertion(output)
		} else if more == "" {
			more = goLogBefore(output[:len(output)-len(after)])
		}
	case pointer(after) != "":
		return clip(best + " " + pointer(after))
	case strings.HasSuffix(best, ":") && !strings.HasPrefix(best, "Diff in "):
		more, _ = nextLine(strings.TrimSpace(after))
	}
	if more == "" || more == best {
		return best
	}
	return clip(strings.TrimSuffix(best, ":") + ": " + more)
}

// pointer gives the "--> file:line" with which rustc and Ruff follow a finding, if rest starts with one.
func pointer(rest string) string {
	if !strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), 12)], " "), "--> ") {
		return ""
	}
	line, _ := nextLine(rest)
	return strings.TrimSpace(line)
}

func weigh(raw, line string) weight {
	switch {
	case !strings.ContainsFunc(line, func(r rune) bool { return r >= 0x3000 || r < 0x2000 && (r >= 0xc0 || isLetter(byte(r))) }),
		starts(line, "Exit code |exit status |Traceback (|at |File \"|goroutine |[Request interrupted|Shell cwd was reset|npm error A complete log"):
		return noise
	case starts(line, "--- PASS|=== |ok |✓|✔|PASS|warning|Warning|WARN|npm warn|hint:|note:|help:|= |Compiling |Checking |Downloading ") ||
		strings.HasSuffix(line, "... ok") || strings.Contains(line, " PASSED"):
		return anyText
	case shellRefused(line), strings.HasPrefix(line, "Command timed out"), compileError(raw) && !strings.HasPrefix(raw, "== "):
		return diagnosis
	case NamesTest(line):
		return testName
	case runnerFailed(raw, line) && !strings.Contains(line, "No rule to make") && !starts(line, "Would reformat|Diff in|npm error Missing|npm ERR! Missing"),
		readTally(line).exact, starts(line, "error: aborting|failures:|Failures:|error: process didn't exit"):
		return summary
	case exception(line) && !strings.HasPrefix(line, "Error:"), starts(raw, "E   |panic: |** (|Exception in thread |thread '"):
		return thrown
	case starts(line, "error|Error|ERROR|fatal|Fatal|FATAL|[ERROR]|MCP error|CONFLICT|! [re|Would reformat|Diff in|* What went wrong") && !starts(line, "errors|error_|error.|Errorf"),
		holds(line, ": error|  error  | - error: "), lintFinding(raw):
		return stated
	case holds(strings.ToLower(line), "error|fail|fatal|cannot|can't|could not|couldn't|unable|denied|no such|not found|invalid|unknown|unexpected|refused|timed out|missing|not exist|no rule|no module"):
		return suspicious
	}
	return anyText
}

// lintFinding reports whether a line is "file:line:column: message" with no severity.
func lintFinding(raw string) bool {
	place, message := located(raw)
	return strings.Count(place, ":") == 3 && !starts(message, "warning|note")
}

// FailsSeveral reports whether an output names more than one test that failed, in
// the ways of the runners that name each only once.
func FailsSeveral(output string) bool {
	output = "\n" + output
	return strings.Count(output, "\n--- FAIL: ") > 1 || strings.Count(output, "\nFAILED ") > 1 || strings.Count(output, " ... FAILED\n") > 1
}

// NamesTest reports whether a line names one test that failed.
func NamesTest(line string) bool {
	switch {
	case starts(line, "--- FAIL: |FAIL: |not ok |✕ |× |✗ |(fail) |1) "), strings.HasPrefix(line, "● ") && !strings.HasPrefix(line, "● Console"):
		return true
	case strings.HasSuffix(line, " *** FAILED ***"), strings.HasPrefix(line, "[") && strings.Contains(line, "] › "):
		return true
	case strings.HasPrefix(line, "FAILED "), strings.HasPrefix(line, "FAIL "):
		return holds(line, "::| > ")
	case strings.Contains(line, "#test_") && strings.HasSuffix(line, ":"):
		return true
	case strings.HasPrefix(line, "Failed "):
		return strings.HasSuffix(line, "s]")
	case strings.HasPrefix(line, "---- "):
		return strings.HasSuffix(line, " stdout ----")
	case strings.HasPrefix(line, "thread '"):
		return strings.Contains(line, "::") && strings.Contains(line, " panicked at ")
	}
	return strings.HasSuffix(line, " FAILED") && (strings.HasPrefix(line, "test ") || strings.Contains(line, " > ") && line[0] != '>') || holds(line, "<<< FAILURE!|<<< ERROR!") && !strings.Contains(line, "Tests run")
}

// assertion finds what the first failed test in s complained of.
func assertion(s string) string {
	logged := ""
	for n := 0; s != "" && n < 2000; n++ {
		var raw string
		raw, s = nextLine(s)
		line := strings.TrimSpace(raw)
		place, message := located(line)
		switch {
		case strings.Contains(place, "_test.go:") && raw != line:
			// What stops a test is the last that it logs.
			if logged = line; holds(message, "want|got|expected") {
				return line
			}
		case strings.HasPrefix(line, "Error:") && raw != line:
			return withNext(line, s)
		case logged != "" && (raw == line || strings.HasPrefix(line, "--- ")):
			return logged
		case starts(raw, "FAIL\t|=== RUN|--- FAIL"):
			return ""
		case strings.HasPrefix(line, "thread '") && strings.HasSuffix(line, ":"):
			line, _ = nextLine(s)
			return strings.TrimSpace(line)
		case strings.HasPrefix(raw, "E   "):
			return strings.TrimSpace(raw[1:])
		case exception(line), starts(line, "panic: |assertion |Assertion |Assert.|expected|Expected|Failed asserting|Failure/Error|** (|→ |match (=) failed"):
			return withNext(line, s)
		}
	}
	return logged
}

// withNext completes a line that ends in a colon, or that gives only what was expected.
func withNext(line, rest string) string {
	if next, _ := nextLine(strings.TrimSpace(rest)); strings.HasSuffix(line, ":") && next != "" || starts(next, "Received|Actual:|got:") {
		return line + " " + next
	}
	return line
}

// goLogBefore gives the last log of the test whose FAIL line ends s: with -v, logs come first.
func goLogBefore(s string) string {
	if run := strings.LastIndex(s, "=== RUN"); run >= 0 {
		_, logs, _ := strings.Cut(s[run:], "\n")
		return assertion(logs)
	}
	return ""
}

// jsonMessage finds the message in a JSON error body.
func jsonMessage(body string) string {
	body = body[:min(len(body), 16<<10)]
	for _, path := range [...]string{"error.message", "errors.0.message", "error_description", "message", "detail", "errorMessages.0", "error", "errors.0", "0.message"} {
		if r := gjson.Get(body, path); r.Type == gjson.String && strings.TrimSpace(r.Str) != "" {
			line, _ := nextLine(strings.TrimSpace(r.Str))
			return line
		}
	}
	return ""
}

// Environmental reports whether a failure is about how a thing was called, or
// about the machine, and not about the code under test. It takes the line that
// Telling gives, so a test that expects a missing file does not count.
func Environmental(line string) bool {
	if shellRefused(line) {
		return true
	}
	if NamesTest(line) || compileError(line) || strings.HasPrefix(line, "thread '") || holds(line, "AssertionError|assert ") ||
		starts(line, "WARN|warn|Warning|npm warn") {
		return false
	}
	return holds(strings.ToLower(line), "command not found|executable file not found|is not recognized as|failed to spawn|not installed|could not determine executable|"+
		"no module named|cannot find module|cannot find package|cannot load such file|could not find gem|externally-managed|"+
		"unknown flag|unknown shorthand|unknown option|unknown command|unknown switch|unknown json field|unrecognized arg|unrecognized option|unrecognized subcommand|"+
		"unexpected argument|invalid option|illegal option|invalid choice|no such option|no such command|no such subcommand|flag provided but not defined|is not a git command|usage:|"+
		"permission denied|operation not permitted|eacces|read-only file system|no such file or directory|file or directory not found|enoent|"+
		"not a git repository|go.mod file not found|does not contain main module|could not find `cargo.toml`|could not locate gemfile|no pom in this|"+
		"missing script|no rule to make target|no makefile found|does not contain recipe|no task |did not match any packages|"+
		"unauthorized|authentication|not logged in|auth login|bad credentials|forbidden|http 401|http 403|http 404|\" not found|only accepted on|"+
		"connection refused|econnrefused|address already in use|eaddrinuse|could not resolve host|docker daemon|"+
		"accepts at most|exceeds maximum allowed|no matches found|argument validation|please tell me who you are|auto-detect email|"+
		"inputvalidationerror|invalid argument|invalid param|required parameter|missing required")
}
