package digest

import "testing"

func TestFailures(t *testing.T) {
	const heading = "last run failed"
	after := func(more func(s *session)) func(s *session) {
		return func(s *session) {
			s.User("Mend the refunds")
			s.Bash("go test ./refund/ 2>&1 | tail -5", goFailure)
			more(s)
		}
	}
	gone := func(more func(s *session)) scenario {
		return scenario{write: after(more), has: []string{"Mend the refunds"}, lacks: []string{heading}}
	}
	never := func(write func(s *session)) scenario {
		return scenario{write: func(s *session) { s.User("Mend the refunds"); write(s) }, has: []string{"Mend the refunds"}, lacks: []string{heading}}
	}
	run(t, map[string]scenario{
		"behind a pipe": {write: after(func(s *session) { s.Edit("refund/a.go") }),
			has: []string{"`go test ./refund/` failed 1 call ago", "refunded 200", "Edited since: refund/a.go."}},
		"by its status": {write: func(s *session) { s.Fail("make release", "no space left") }, has: []string{"`make release` failed in the last call", "no space left"}},
		"another package passed": {write: after(func(s *session) { s.Bash("go test ./cart/", "ok") }),
			has: []string{heading}},
		"run again":                 gone(func(s *session) { s.Bash("cd /home/dev/shop && go test ./refund/ > log", "") }),
		"run again among others":    gone(func(s *session) { s.Bash("go vet ./refund/ && go test ./refund/", "ok") }),
		"run again inside another":  gone(func(s *session) { s.Bash("mise exec -- go test ./refund/", "ok") }),
		"run again with all":        gone(func(s *session) { s.Bash("go test ./...", "ok") }),
		"run again with its folder": gone(func(s *session) { s.Bash("go test -v ./refund/... ./cart/", "ok") }),
		"one test of it passed":     {write: after(func(s *session) { s.Bash("go test ./refund/ -run TestOnce", "ok") }), has: []string{heading}},
		"a test, and then its file": never(func(s *session) {
			s.Fail("pytest tests/test_a.py::test_one -q", "1 failed")
			s.Bash("pytest tests/test_a.py -v", "9 passed")
		}),
		"long ago": gone(func(s *session) {
			for range failureReach + 1 {
				s.Look("a.go")
			}
		}),
		"in the summary":          {write: after(func(*session) {}), summary: "`go test ./refund/`: refund_test.go:31: refunded 200, want 100", has: []string{"Mend"}, lacks: []string{heading}},
		"a search":                never(func(s *session) { s.Fail("grep -r refund .", "") }),
		"a search after work":     never(func(s *session) { s.Fail("make; grep refund out", "") }),
		"a log that was shown":    never(func(s *session) { s.Bash("make && cat old.log", goFailure) }),
		"a call that was refused": never(func(s *session) { s.Reject("Bash", fields{"command": "make"}, "") }),
		"a chore that was done in another way": never(func(s *session) {
			s.Fail("git merge main", "Automatic merge failed")
			s.Bash("git commit --no-edit", "")
		}),
		"a script": never(func(s *session) { s.Fail("python3 - <<E\nboom\nE", "NameError") }),
	})
}

func TestCommandsAndLinks(t *testing.T) {
	run(t, map[string]scenario{
		"most run first": {write: func(s *session) {
			s.Bash("make lint", "")
			s.Bash("make lint 2>&1 | tail", "")
			s.Bash("cd web && pnpm build", "")
			s.Bash("git status", "")
			s.Bash("git commit -m 'Round totals'", "")
			s.Fail("pytest", "command not found")
			s.Bash("make check", "")
		}, summary: "Run `make check` and `make lint-docs`.", has: []string{"- Ran: `make lint`\n- Ran in web: `pnpm build`\n"}},
		"where it worked": {write: func(s *session) {
			s.Bash("cd web && pnpm test", "ok")
			s.Fail("pnpm test", "No package.json")
			for range failureReach + 1 {
				s.Look("a.go")
			}
		}, has: []string{"- Ran in web: `pnpm test`\n"}},
		"a first try behind a pipe": {write: func(s *session) {
			s.Bash("pnpm tsc --noEmit | head", "No package.json")
			s.Bash("cd web && npx tsc --noEmit | head", "")
		}, has: []string{"`npx tsc --noEmit`"}, lacks: []string{"pnpm"}},
		"a call that was recorded after its cd": {write: func(s *session) {
			s.User("Test the site")
			s.Cwd += "/web"
			s.Bash("cd web && pnpm test", "ok")
		}, has: []string{"- Ran: `pnpm test`\n"}},
		"on another branch": {write: func(s *session) {
			s.Extra = fields{"gitBranch": "tidy"}
			s.Bash("scripts/tidy.sh", "")
			s.Bash("scripts/tidy.sh", "")
			s.Bash("git push -u origin tidy", "")
			s.Extra = fields{"gitBranch": "main"}
			s.Bash("make", "")
		}, has: []string{"- Ran: `make`\n- Ran on another branch, tidy: `scripts/tidy.sh`\n"}},
		"chores, and paths that are gone": {write: func(s *session) {
			s.Bash("black old/tools/a.py", "")
			s.Bash("cd ../copy && npm test", "")
			s.Bash("make old", "")
			s.Bash("mkdir -p old/tools", "")
			s.Bash("git mv old new", "")
			s.Bash("git worktree remove ../copy", "")
			s.Bash("git checkout -- a.json && make data", "")
		}, has: []string{"- Ran: `make old`\n"}, lacks: []string{"npm test"}},
		"links": {write: func(s *session) {
			s.Bash("gh pr create", "https://forge.example/shop/pull/5")
			s.Bash("gh pr create", "https://forge.example/shop/pull/6")
			s.Bash("gh pr create --fill", "https://forge.example/shop/pull/7")
			s.Bash("npx tsc", "npm notice Changelog: https://forge.example/npm/releases")
			s.Bash("gh pr view 8", "https://forge.example/shop/pull/8")
			s.Bash("npm install", "Run npm fund, or see https://fund.example for details")
		}, summary: "Opened https://forge.example/shop/pull/6.", has: []string{"`gh pr create` printed https://forge.example/shop/pull/7"}, lacks: []string{"pull/5", "releases", "pull/6", "pull/8", "fund.example"}},
		"edits without git": {write: func(s *session) {
			s.Edit("cart/a.go")
			s.Edit("cart/b.go")
			s.Look("cart/c.go")
			s.Bash("git commit -am x", "")
		}, summary: "Changed b.go.", has: []string{"Edited in this session", "cart/a.go"}, lacks: []string{"b.go", "c.go", "ncommitted", "pushed"}},
	})
}
