package outcome

import "strings"

// runnerFailed reports whether a line is a runner's own report of failure. raw
// is the line with its indent, which sets a test's logs apart from the runner.
func runnerFailed(raw, line string) bool {
	if strings.HasSuffix(line, " *** FAILED ***") || strings.HasPrefix(line, "Errors  ") && strings.Contains(line, " error") ||
		line[0] != '0' && isDigit(line[0]) && strings.HasSuffix(line, " informations") {
		return true
	}
	switch line[0] {
	case '-':
		return strings.HasPrefix(line, "--- FAIL: ")
	case 'F':
		return raw == "FAIL" || starts(raw, "FAIL\t|FAIL: |FAILED |FAILED: |FAILURES!|FAILURE: Build|Failed to compile") ||
			strings.HasPrefix(line, "FAIL ") && len(raw)-len(line) < 2 ||
			strings.HasPrefix(line, "Found ") && strings.Contains(line, " error") && !holds(line, " 0 error| 0 remaining")
	case 't':
		return strings.HasPrefix(raw, "test ") && strings.HasSuffix(raw, "... FAILED") || strings.HasPrefix(raw, "test result: FAILED") ||
			strings.HasPrefix(raw, "task: Failed to run task")
	case 'm', 'g':
		return starts(raw, "make|gmake") && strings.Contains(raw, ": *** ") && !holds(raw, "(ignored)|Broken pipe|Error 141")
	case 'e':
		return starts(raw, "error: could not compile|error: test failed|error: Recipe |error: script |error Command failed")
	case 'n':
		return starts(raw, "npm ERR!|npm error|ninja: build stopped") || strings.HasPrefix(raw, "not ok ") && !holds(raw, "# TODO|# SKIP")
	case 'B', '[', '*', 'T':
		return starts(line, "BUILD FAILED|Build FAILED|[INFO] BUILD FAILURE|** TEST FAILED|** BUILD FAILED|Test Run Failed|[warn] Code style issues")
	case 'E':
		return starts(line, "ELIFECYCLE|ERR_PNPM_|ERROR task failed")
	case 'H':
		return strings.HasPrefix(line, "Halting VM with exit status ")
	case 'W', 'D':
		return starts(raw, "Would reformat: |Diff in /")
	}
	return strings.HasPrefix(line, "✖ ") && strings.Contains(line, " problem") && !strings.Contains(line, "(0 errors") ||
		isDigit(line[0]) && line[0] != '0' && (strings.HasSuffix(raw, " issues:") || strings.Contains(line, " mods/funs, found ") && !strings.Contains(line, "no issues") ||
			strings.Contains(line, " inspected, ") && !strings.Contains(line, "no offenses") && !strings.Contains(line, " corrected"))
}

// runnerPassed reports whether a line is a report of success without a tally.
func runnerPassed(line string) bool {
	switch line[0] {
	case 'o':
		return goPackagePassed(line)
	case 'O':
		return strings.HasPrefix(line, "OK (") && holds(line, " test|skipped=")
	case 'F':
		return starts(line, "Finished `|Finished dev |Finished release |Found 0 errors")
	case 'A', 'B', 'S', '[', '*', '0':
		return starts(line, "All checks passed!|All matched files use Prettier|All tests passed|BUILD SUCCESSFUL|Build succeeded|Build complete!|"+
			"Success: no issues found|[INFO] BUILD SUCCESS|** TEST SUCCEEDED|** BUILD SUCCEEDED|0 issues.|0 errors, ")
	}
	return line == "PASS" || starts(line, "✓ built in |✓ Compiled successfully|100% tests passed|done (passed successfully)") ||
		strings.HasSuffix(line, "no offenses detected") || strings.HasSuffix(line, "mods/funs, found no issues.")
}

// goPackagePassed reports whether line is "ok  pkg 0.1s" and tests did run.
func goPackagePassed(line string) bool {
	return starts(line, "ok  |ok\t") && !strings.Contains(line, "[no tests to run]")
}

// startsTests reports whether a line opens a run that should end in a tally.
func startsTests(line string) bool {
	return starts(line, "=== RUN|Running unittests|Running tests/|Running `") || line[0] == '=' && strings.Contains(line, " test session starts ") ||
		strings.HasPrefix(line, "running ") && strings.Contains(line, " test")
}

// compileError reports whether a line is a compiler's or a linter's error.
func compileError(raw string) bool {
	if starts(raw, "error[E|e: file://|== Compilation error|** (CompileError)") {
		return true
	}
	place, message := located(strings.TrimPrefix(strings.TrimPrefix(raw, "vet: "), "[ERROR] "))
	if place == "" {
		return false
	}
	if starts(message, "error:|error TS|error CS|error FS|fatal error:|- error") || strings.HasPrefix(raw, "[ERROR] ") {
		return true
	}
	// Go gives no severity, but its logs have no column, and grep no space after one.
	_, position, ok := strings.Cut(place, ".go:")
	return ok && strings.Count(position, ":") == 2 && !starts(message, "can inline|inlining|warning") && !holds(message, "escape|moved to heap")
}

// located splits "file.c:3:1: message" or "file.ts(3,1): message".
func located(line string) (place, message string) {
	space := strings.IndexByte(line, ' ')
	if space < 4 || isLetter(line[space-1]) {
		return "", ""
	}
	place, message = line[:space], line[space+1:]
	end := strings.TrimRight(place, ":)]")
	if end == "" || !isDigit(end[len(end)-1]) || !strings.Contains(place, ".") || !strings.ContainsAny(end, ":(") || isDigit(place[0]) {
		return "", ""
	}
	return place, message
}

// crashed reports whether a line is a program's last words, unless a test only logged them.
func crashed(raw, rest string) bool {
	if starts(raw, "Traceback (most recent call last)|panic: |fatal error: |fatal: |error: |Exception in thread |Unhandled exception|** (|rake aborted!|PHP Fatal error") ||
		strings.HasPrefix(raw, "thread '") && strings.Contains(raw, " panicked at ") || shellRefused(raw) {
		return true
	}
	return strings.HasPrefix(strings.TrimSpace(rest[:min(len(rest), 16)]), "at ") && exception(raw)
}

// shellRefused reports whether a line is the shell's word that it could not run a program.
func shellRefused(line string) bool {
	return strings.HasSuffix(line, ": command not found") ||
		starts(line, "zsh:|(eval):|sh: |/bin/sh: |bash: |/bin/bash: ") && holds(line, "not found|o such file|ermission denied")
}

// exception reports whether a line starts with a type such as KeyError or java.io.IOException.
func exception(line string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(line, "Caused by: "), " ")
	if len(name) < len(line) && !strings.HasSuffix(name, ":") && !strings.HasPrefix(line[len(name):], " [") {
		return false
	}
	name = strings.TrimSuffix(name, ":")
	return (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")) && !strings.ContainsAny(name, "\"'(/") &&
		(name[0] >= 'A' && name[0] <= 'Z' || strings.Contains(name, "."))
}

// unittestPassed reports whether line is Python's "Ran 3 tests in 0.1s" and rest says OK.
func unittestPassed(line, rest string) bool {
	return strings.HasPrefix(line, "Ran ") && !strings.HasPrefix(line, "Ran 0 ") && starts(rest, "\nOK|\r\nOK")
}
