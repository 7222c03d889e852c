package digest

import (
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

const goFailure = "--- FAIL: TestRefund (0.00s)\n    refund_test.go:31: got 200, want 100\nFAIL"

func TestLastStateOfEachCommand(t *testing.T) {
	then := func(next func(s *session)) func(*session) {
		return func(s *session) {
			s.User("Mend the refunds")
			s.Bash("go test ./refund/ 2>&1 | tail -5", goFailure)
			next(s)
		}
	}
	failing, gone := []string{"`go test ./refund/` failed", "got 200, want 100"}, []string{"Still failing", "TestRefund"}
	run(t, map[string]scenario{
		"piped, with exit 0":       {write: then(func(*session) {}), has: failing},
		"another package passes":   {write: then(func(s *session) { s.Bash("go test ./cart/", "ok  \tshop/cart\t0.1s") }), has: failing},
		"another folder passes":    {write: then(func(s *session) { s.Bash("cd ../old && go test ./refund/ -v", "ok  \told/refund\t0.1s") }), has: failing},
		"a rejected rerun":         {write: then(func(s *session) { s.Reject("Bash", fields{"command": "go test ./refund/"}, "") }), has: failing},
		"across a compaction":      {write: then(moveOn), has: failing},
		"edited since":             {write: then(func(s *session) { s.Edit("refund/issue.go") }), has: []string{"Not rerun since refund/issue.go changed"}},
		"again and again":          {write: then(func(s *session) { s.Fail("go test ./refund/", goFailure) }), once: []string{"failed 2 times in a row", "TestRefund"}},
		"fixed, in other spelling": {write: then(func(s *session) { s.Bash("cd /home/dev/shop && go test ./refund/", "ok  \tshop/refund\t0.1s") }), lacks: gone},
		"fixed, by a wider run":    {write: then(func(s *session) { s.Bash("go test ./...", "ok  \tshop/refund\t0.1s") }), lacks: gone},
		"fixed, behind make":       {write: then(func(s *session) { s.Bash("make test", "ok  \tshop/refund\t0.1s") }), lacks: gone},
		"rerun in the background": {write: then(func(s *session) {
			s.Call("Bash", fields{"command": "go test ./refund/"}, fake.Result{Detail: fields{"backgroundTaskId": "b1"}})
		}), has: []string{"no end seen: `go test ./refund/` (b1)"}, lacks: []string{"Still failing", "passed"}},
		"changed and committed": {write: then(func(s *session) {
			s.Edit("refund/issue.go")
			s.Bash("git commit -am mend", "[main 1a2b3c4] mend")
		}), lacks: gone},
		"in the summary": {write: then(func(*session) {}), summary: "`go test ./refund/`: --- FAIL: TestRefund (0.00s) refund_test.go:31: got 200, want 100", lacks: gone},
		"in the summary, without its command": {
			write: then(func(*session) {}), summary: "TestRefund fails at refund_test.go:31 (0.00s): got 200, want 100.",
			has: []string{"used here: `go test ./refund/`"}, lacks: gone,
		},
		"in the summary, as mended": {
			write: then(func(*session) {}), summary: "An error in TestRefund (0.00s, refund_test.go:31, got 200, want 100) was fixed.", has: failing,
		},
		"the last call, though a script": {
			write: func(s *session) { s.Fail("node -e 'load()' && make check", "error: branch is out of date") },
			has:   []string{"make check` in it, failed: error: branch is out of date"},
		},
		"a format check, then the formatter": {write: func(s *session) {
			s.Fail("ruff format --check src", "Would reformat: src/a.py")
			s.Bash("ruff format src", "1 file reformatted")
		}, lacks: []string{"Still failing"}},
		"a filter on names, widened": {write: func(s *session) {
			s.Fail("cargo test cart::rounds", "test cart::rounds ... FAILED\ntest result: FAILED. 0 passed; 1 failed")
			s.Bash("cargo test cart::", "test result: ok. 4 passed; 0 failed")
		}, lacks: []string{"Still failing"}},
		"no failures": {write: func(s *session) {
			s.Fail("grep -r coupon .", "")
			s.Fail("go test ./... | grep FAIL", "")
			s.Bash("cat ci.log", goFailure)
			s.Call("Bash", fields{"command": "make lint"}, fake.Result{Output: "<tool_use_error>Sibling tool call errored</tool_use_error>", Failed: true})
			s.Fail("python3 -c 'import x'", "Traceback (most recent call last):\nKeyError: 1")
			s.Fail("echo 'bad' > /tmp/f.js && npx eslint /tmp/f.js; echo done", "1:1  error  bad")
		}, lacks: []string{"failed", "passed", "gave"}},
		"a pass, and then an edit": {
			write: func(s *session) { s.Bash("uv run pytest -q", "12 passed in 0.3s"); s.Edit("a.py") },
			has:   []string{"`uv run pytest -q` (its last run passed: 12 passed in 0.3s, before a.py changed)"},
		},
		"a compiler's silence":     {write: func(s *session) { s.Bash("go build ./... 2>&1 | head", "") }, has: []string{"run passed"}},
		"a pass that a pipe hides": {write: func(s *session) { s.Bash("make lint | tail -1", "done") }, lacks: []string{"passed"}},
	})
}

func TestLessons(t *testing.T) {
	const missing = "/bin/bash: line 1: pytest: command not found"
	tool := func(s *session, name string, input fields, failure string) {
		s.Call(name, input, fake.Result{Output: failure, Failed: failure != ""})
	}
	run(t, map[string]scenario{
		"the error and its cure": {
			write: func(s *session) {
				s.Fail("pytest tests/tax", missing)
				s.Bash("ls", "pyproject.toml")
				s.Bash("uv run pytest tests/tax", "3 passed in 0.1s")
				moveOn(s)
				moveOn(s)
			},
			has: []string{"command not found. Then this worked: `uv run pytest tests/tax`"}, lacks: []string{"Still failing"},
		},
		"a cure whose tests fail is still the way to run them": {
			write: func(s *session) {
				s.Fail("pytest tests/tax", missing)
				s.Fail("uv run pytest tests/tax", "FAILED tests/tax/test_a.py::test_vat - assert 1 == 2\n1 failed in 0.1s")
			},
			has: []string{"command not found", "test_vat"},
		},
		"the same call ran later": {
			write: func(s *session) {
				s.Fail("pytest", missing)
				s.Bash("pip install pytest", "ok")
				s.Bash("pytest", "3 passed in 0.1s")
			},
			lacks: []string{"not found"},
		},
		"a look is no cure for a post": {
			write: func(s *session) {
				s.Fail("gh api repos/o/r/pulls/1/comments/7/replies -f body=done", "gh: Not Found (HTTP 404)\n{\"message\":\"Not Found\"}")
				s.Bash("gh api repos/o/r/pulls/1/comments", "[]")
			},
			has: []string{"gh: Not Found (HTTP 404)"}, lacks: []string{"worked", "Already done"},
		},
		"no cure that is not seen to work, or that does something else": {
			write: func(s *session) {
				s.Fail("curl --max-time 3 localhost/jobs", "curl: (28) Operation timed out")
				s.Bash("curl --max-time 6 localhost/jobs | grep state", "state: cannot connect")
				s.Fail("jj resolve --list", "Error: No conflicts found at this revision")
				s.Bash("jj new fix && jj resolve --list", "a.go")
			},
			lacks: []string{"worked"},
		},
		"a flag, a variable or another runner, long after": {
			write: func(s *session) {
				s.Fail("make migrate", "make: *** No rule to make target 'migrate'.  Stop.")
				s.Bash("just db-migrate", "applied 3")
				s.Fail("npm install", "npm error ERESOLVE unable to resolve dependency tree")
				s.Bash("npm install --legacy-peer-deps", "added 3 packages")
				s.Fail("go test ./db/", "--- FAIL: TestDB (0.0s)\n    db_test.go:3: DB_URL is not set\nFAIL")
				s.Bash("DB_URL=x go test ./db/", "ok  \tshop/db\t0.1s")
				moveOn(s)
				moveOn(s)
			},
			has:   []string{"worked: `just db-migrate`", "worked: `npm install --legacy-peer-deps`", "not set. Then this worked: `DB_URL=x go test ./db/`"},
			lacks: []string{"Still failing", "here: `go test"},
		},
		"a worktree that is gone": {
			write: func(s *session) {
				s.Fail("cd ../fix && pytest", missing)
				s.Bash("cd ../fix && uv run pytest", "3 passed in 0.1s")
				s.Bash("git worktree remove ../fix", "")
			},
			has: []string{"`uv run pytest`"}, lacks: []string{"../fix"},
		},
		"an MCP tool": {
			write: func(s *session) {
				tool(s, "mcp__db__query", fields{"table": "Order"}, `relation "Order" does not exist`)
				tool(s, "mcp__db__query", fields{"table": "orders"}, "")
			},
			has: []string{"does not exist. Then this worked: `table=orders`"},
		},
		"a tool that never worked": {
			write: func(s *session) {
				tool(s, "Grep", fields{"pattern": "a"}, "spawn rg ENOENT")
				tool(s, "Glob", fields{"pattern": "b"}, "spawn rg ENOENT")
				tool(s, "Grep", fields{"pattern": "c"}, "spawn rg ENOENT")
			},
			once: []string{"Grep failed 2 times and has not worked since, nor has Glob", "ENOENT"},
		},
		"slips, and a file that is there now": {
			write: func(s *session) {
				tool(s, "Edit", fields{"file_path": "a.go"}, "<tool_use_error>File has not been read yet.</tool_use_error>")
				tool(s, "Read", fields{"file_path": "NOTES.md"}, "File does not exist.")
				tool(s, "Read", fields{"file_path": "/home/dev/blog/NOTES.md"}, "")
				tool(s, "Write", fields{"file_path": "NOTES.md"}, "")
			},
			lacks: []string{"gave", "a.go"},
		},
		"reverts": {
			write: func(s *session) {
				tool(s, "Edit", fields{"file_path": "a.go", "old_string": "sum()", "new_string": "cachedSum()"}, "")
				tool(s, "Edit", fields{"file_path": "a.go", "old_string": "cachedSum()", "new_string": "sum()"}, "")
				s.Edit("b.go")
				s.Bash("git checkout -- b.go", "")
			},
			has: []string{"Undone in a.go: the edit that added `cachedSum()`", "Undone in b.go by `git checkout -- b.go`"},
		},
		"a reset that was followed by a new edit": {
			write: func(s *session) { s.Edit("b.go"); s.Bash("git restore b.go", ""); s.Edit("b.go") },
			lacks: []string{"Undone"},
		},
		"a command whose failure a pipe hid is no habit": {
			write: func(s *session) {
				s.Bash("cargo install --path . 2>&1 | tail -5 && echo '--- and now its usage ---' && shop --help | grep scope", "error: could not compile `gix`")
			},
			lacks: []string{"cargo install"},
		},
		"a tool that the user ruled out": {
			write: func(s *session) {
				s.Bash("npm test", "ok")
				s.Turn("use `pnpm` instead of `npm`")
				s.Bash("pnpm lint", "")
			},
			has: []string{"`pnpm lint`"}, lacks: []string{"`npm test`"},
		},
		"trailers": {
			write: func(s *session) {
				for _, n := range []string{"1", "2"} {
					s.Bash("git commit -m 'fix: x\n\nRefs-To: "+n+"\nChange-Set: gift-7\nCo-Authored-By: A <a@example.com>'", "[main 1a2b3c4] x")
				}
			},
			has: []string{"recent commits: `Change-Set: gift-7`\n"},
		},
		"the project's commands": {
			write: func(s *session) {
				s.Bash("cd web && pnpm lint 2>&1 | tail -3", "")
				s.Bash("mise run test:ci", "ok")
				s.Bash("mise run test", "ok")
				s.Bash("pkill -f server", "")
				s.Bash("git push --force", "")
				s.Bash("echo '--- a long banner to set the output off ---'; cargo clippy | tail -2; git status", "")
			},
			summary: "Ran `mise run test:ci`.",
			has:     []string{"`pnpm lint` (in web)", "`mise run test`", "`cargo clippy`"}, lacks: []string{"test:ci", "pkill", "force", "banner"},
		},
	})
}
