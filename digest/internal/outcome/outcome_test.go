package outcome

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func verdicts() map[string]Verdict {
	return map[string]Verdict{
		"ok  \tshop/cart\t0.01s":                                                                                                 {Passed, "ok shop/cart 0.01s"},
		"ok  \ta\t1s\n?   \tb\t[no test files]\nok  \tc\t1s":                                                                     {Passed, "2 packages ok"},
		"=== RUN   TestError\n    a_test.go:3: error: x\n--- PASS: TestError (0s)\nPASS":                                         {Passed, "PASS"},
		"Traceback (most recent call last):\n  File \"a\"\nKeyError: 1\n=== 12 passed, 1 xfailed in 0.3s ===":                    {Passed, "12 passed, 1 xfailed in 0.3s"},
		"running 4 tests\ntest result: ok. 4 passed; 0 failed; 0 ignored\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed;": {Passed, "4 passed"},
		"warning: unused\n    Finished `dev` profile in 1s":                                                                      {Passed, "Finished `dev` profile in 1s"},
		" Test Files  2 passed (2)\n      Tests  9 passed (9)":                                                                   {Passed, "Tests 9 passed (9)"},
		"Passed!  - Failed: 0, Passed: 5, Skipped: 0, Total: 5, Duration: 1 s - A.dll":                                           {Passed, "Passed! - Failed: 0, Passed: 5, Skipped: 0, Total: 5, Duration: 1 s - A.dll"},
		"[INFO] Tests run: 7, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS":                                                      {Passed, "[INFO] Tests run: 7, Failures: 0, Errors: 0"},
		"[test] --- FAIL: TestA (0s)\n[test] ERROR task failed":                                                                  {Failed, "--- FAIL: TestA (0s)"},
		"web:test:  Tests  2 passed (2)":                                                                                         {Passed, "Tests 2 passed (2)"},
		"F401 `os` is unused\n --> a.py:1:8\nFound 1 error.":                                                                     {Failed, "F401 `os` is unused --> a.py:1:8"},
		"[#7](https://example.com/pull/7) adds a cart":                                                                           {},
		"- Tests: 4 passed": {},
		"12: 4 passed":      {},
		"  3 passing (9ms)\n  1 failing\n\n  1) Cart\n       adds:\n     AssertionError [ERR_ASSERTION]: 1 == 2":                {Failed, "1) Cart: AssertionError [ERR_ASSERTION]: 1 == 2"},
		"  ● Cart › adds\n\n    expect(received).toBe(expected)\n\n    Expected: 2\n    Received: 1\nTests: 1 failed, 1 total":  {Failed, "● Cart › adds: Expected: 2 Received: 1"},
		"  1) Cart adds\n     Failure/Error: expect(n).to eq 2\n2 examples, 1 failure":                                          {Failed, "1) Cart adds: Failure/Error: expect(n).to eq 2"},
		"Failure:\nCartTest#test_adds [a.rb:4]:\nExpected: 2\n  Actual: 1\n2 runs, 2 assertions, 1 failures, 0 errors, 0 skips": {Failed, "CartTest#test_adds [a.rb:4]: Expected: 2 Actual: 1"},
		"ERROR: test_a (t.T.test_a)\nTraceback (most recent call last):\n  File \"t\"\nKeyError: 1\n\nFAILED (errors=1)":        {Failed, "KeyError: 1"},
		"  Failed Shop.Adds [3 ms]\n  Error Message:\n   Assert.Equal() Failure\nFailed!  - Failed: 1, Passed: 4, Total: 5":     {Failed, "Failed Shop.Adds [3 ms]: Assert.Equal() Failure"},
		"[ERROR] /a/A.java:[3,9] cannot find symbol\n[INFO] BUILD FAILURE":                                                      {Failed, "[ERROR] /a/A.java:[3,9] cannot find symbol"},
		"a.py:3: error: Bad type  [arg-type]\nFound 1 error in 1 file":                                                          {Failed, "a.py:3: error: Bad type  [arg-type]"},
		"/a/b.ts\n  3:1  error  x is unused  no-unused\n✖ 1 problem (1 error, 0 warnings)":                                      {Failed, "3:1  error  x is unused  no-unused"},
		"E   ImportError: no x\n=== 1 error in 0.1s ===":                                                                        {Failed, "E   ImportError: no x"},
		"Build succeeded.\n    0 Warning(s)\n    0 Error(s)":                                                                    {Passed, "Build succeeded."},
		"5 runs, 9 assertions, 0 failures, 0 errors, 0 skips":                                                                   {Passed, "5 runs, 9 assertions, 0 failures, 0 errors, 0 skips"},
		"Summary [ 0.1s] 5 tests run: 5 passed, 0 skipped":                                                                      {Passed, "Summary [ 0.1s] 5 tests run: 5 passed, 0 skipped"},
		"Executed 4 tests, with 0 failures (0 unexpected) in 0.1 seconds":                                                       {Passed, "Executed 4 tests, with 0 failures (0 unexpected) in 0.1 seconds"},
		" 4 pass\n 0 fail":                                           {Passed, "4 pass"},
		"Found 2 errors (2 fixed, 0 remaining).":                     {},
		"0 examples, 0 failures":                                     {},
		"8 examples, 0 failures":                                     {Passed, "8 examples, 0 failures"},
		"# pass 3\n# fail 0":                                         {Passed, "# pass 3"},
		"Ran 3 tests in 0.1s\n\nOK":                                  {Passed, "Ran 3 tests in 0.1s"},
		"":                                                           {},
		"ok  \ta\t1s [no tests to run]":                              {},
		"a.go:12:\treturn errors.New(\"failed\")":                    {},
		"    Finished `test` profile\nrunning 9 tests":               {},
		"sync: 3 failed uploads retried\n4 passed":                   {},
		"a.ts(1,2): error TS2304: No name.\n4 passed":                {},
		"✖ 2 problems (0 errors, 2 warnings)":                        {},
		"--- FAIL: TestA (0s)\n    a_test.go:4: got 1, want 2\nFAIL": {Failed, "--- FAIL: TestA (0s): a_test.go:4: got 1, want 2"},
		"=== RUN   TestA\n    a_test.go:4: no cart\n--- FAIL: TestA (0s)\nFAIL\ta\t1s": {Failed, "--- FAIL: TestA (0s): a_test.go:4: no cart"},
		"# a\n./a.go:3:1: undefined: x\nFAIL\ta [build failed]":                        {Failed, "./a.go:3:1: undefined: x"},
		"E   assert 1 == 2\nFAILED t.py::a - assert 1 == 2\n1 failed, 2 passed in 1s":  {Failed, "FAILED t.py::a - assert 1 == 2"},
		"Traceback (most recent call last):\n  File \"a\"\n    x()\nshop.Gone: cart":   {Failed, "shop.Gone: cart"},
		"test a::b ... FAILED\n\nthread 'a::b' panicked at a.rs:1:1:\nno cart":         {Failed, "test a::b ... FAILED: no cart"},
		"error[E0308]: mismatched types\nerror: could not compile `a`":                 {Failed, "error[E0308]: mismatched types"},
		" FAIL  a.test.ts > adds\nAssertionError: expected 1 to be 2":                  {Failed, "FAIL  a.test.ts > adds: AssertionError: expected 1 to be 2"},
		"Tests:       1 failed, 4 passed, 5 total":                                     {Failed, "Tests:       1 failed, 4 passed, 5 total"},
		"  1) test adds (CartTest)\n     Assertion with == failed\n3 tests, 1 failure": {Failed, "1) test adds (CartTest): Assertion with == failed"},
		"CartTest > adds FAILED\n    java.lang.AssertionError: 1\nBUILD FAILED in 2s":  {Failed, "CartTest > adds FAILED: java.lang.AssertionError: 1"},
		"A.cs(3,1): error CS1002: ; expected\nBuild FAILED.":                           {Failed, "A.cs(3,1): error CS1002: ; expected"},
		"cp: cannot stat 'a'\nmake: *** [all] Error 1":                                 {Failed, "cp: cannot stat 'a'"},
		"TypeError: x is null\n    at a.js:1":                                          {Failed, "TypeError: x is null"},
		"4 passed\nbash: ruff: command not found":                                      {Failed, "bash: ruff: command not found"},
	}
}

func TestJudge(t *testing.T) {
	for output, want := range verdicts() {
		if got := Judge(output); got != want {
			t.Errorf("Judge(%q)\n got %v\nwant %v", output, got, want)
		}
	}
}

func TestTelling(t *testing.T) {
	for output, want := range map[string]string{
		"Exit code 1": "",
		"<tool_use_error>2 matches.\nerror = nil</tool_use_error>": "2 matches.",
		"Exit code 2\n----\nnothing to do":                         "nothing to do",
		"<tool_use_error>No such page</tool_use_error>":            "No such page",
		"{\n \"error\": {\"message\": \"Bad cursor\"}\n}":          "Bad cursor",
		"warning: failed to x\nfatal: bad object":                  "fatal: bad object",
		"Error: bad config:\n  port is missing":                    "Error: bad config: port is missing",
		"ファイルがありません":                                               "ファイルがありません",
	} {
		if got := Telling(output); got != want {
			t.Errorf("Telling(%q) = %q, want %q", output, got, want)
		}
	}
}

func TestEnvironmental(t *testing.T) {
	for output, want := range map[string]bool{
		"Exit code 127\n/bin/bash: line 1: pytest: command not found": true,
		"sh: 1: vitest: not found":                                    true,
		"ModuleNotFoundError: No module named 'yaml'":                 true,
		"npm error Missing script: \"lint\"":                          true,
		"make: *** No rule to make target 'x'.  Stop.":                true,
		"unknown flag: --json\n\nUsage: x":                            true,
		"--- FAIL: TestA (0s)\n    a_test.go:4: permission denied":    false,
		"a.c:1:1: fatal error: b.h: No such file or directory":        false,
		"error[E0308]: mismatched types":                              false,
	} {
		if got := Environmental(Telling(output)); got != want {
			t.Errorf("Environmental(%q) = %v", output, got)
		}
	}
}

func FuzzJudge(f *testing.F) {
	for output := range verdicts() {
		f.Add(output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		Environmental(Telling(output))
		for _, line := range []string{Judge(output).Line, Telling(output)} {
			if len(line) > maxLine || strings.Contains(line, "\n") || utf8.ValidString(output) && !utf8.ValidString(line) {
				t.Fatalf("%q gives %q", output, line)
			}
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	output := strings.Repeat("   Compiling shop v0.1.0 (/home/dev/shop)\ntest cart::adds_2_items ... ok\n", 100)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		Judge(output)
	}
}
