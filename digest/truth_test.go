package digest

import (
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

const (
	goPass = "ok  \tshop/refund\t0.1s"
	brief  = "We are moving to a new carrier. The old one closes in March and the contract is signed. Labels, tracking and the nightly " +
		"report all talk to it. The sandbox is set up already and its hooks point at staging. Start with labels, since that is what the " +
		"warehouse sees. The design is in docs/carrier.md and has the diagrams that the warehouse team drew up for us last autumn. "
)

// said is a scenario in which old messages must give these parts.
func said(messages []string, has ...string) scenario {
	return scenario{has: has, write: func(s *session) {
		for _, message := range messages {
			s.Turn(message)
		}
		chat(s)
		moveOn(s)
	}}
}

func TestRulesInManyShapes(t *testing.T) {
	scenarios := map[string]scenario{}
	for _, c := range [][]string{
		{"Here is how I work:\n- small commits\n- never push to main", "never push to main"},
		{"Please follow this:\n1. Never push to main\n2. Ask me before each tag", "Never push to main", "before each tag"},
		{"I get this error:\nTypeError: no cart\n    at total (cart.js:14:3)\nMend it, and never touch the lock file.\nThanks.", "never touch the lock file"},
		{"Never do any of these:\n- push to main\n- bump the version", "these: - push to main - bump the version"},
		{brief + "\n\nOld habits, all forbidden:\n- Always push to main", "all forbidden: - Always push to main"},
		{brief + "No new dependencies. Only labels/ may change. Tell me when it works.", "No new dependencies", "Only labels/"},
		{"Can you add coupons? Keep in mind that we must support IE11.", "IE11"},
		{"Why did you push? Pushing is my job.", "Pushing is my job"},
		{"Never push to main, understood?"},
		{"Could you stop adding comments everywhere?"},
		{"Where possible use the standard library"},
		{"Was auch immer du machst, frag mich vor dem Commit"},
		{"Reply in Spanish"},
		{"Max 80 columns"},
		{"When a test fails, show me the output first"},
		{"WARNING: never run the seed script against prod"},
	} {
		scenarios[c[0][max(0, len(c[0])-40):]] = said(c[:1], c[min(1, len(c)-1):]...)
	}
	for _, c := range [][]string{
		{"Always use npm in this repo", "Let's switch to pnpm"},
		{"Never touch the vendor folder", "I take that back, edit vendor as needed"},
		{"Use tabs for indentation", "Actually make it 2 spaces"},
		{"Never touch the v1 API handlers", "Never touch the v2 API handlers"},
	} {
		scenarios[c[1]] = said(c, c...)
	}
	run(t, scenarios)
}

func TestTheSummaryDoesNotDistortARule(t *testing.T) {
	const start = "Split the checkout handler and the payment service into smaller functions with proper errors"
	abridged, referring := said([]string{start + ", and never push to main"}, "never push to main"),
		said([]string{"The scratch database is a throwaway copy. You may drop any table in it."}, "scratch database is a throwaway copy. You may")
	abridged.summary, referring.summary = `"`+start+`..."`, `"The scratch database is a throwaway copy."`
	run(t, map[string]scenario{"abridged": abridged, "referring": referring, "a short answer": {
		write: func(s *session) {
			s.Call("AskUserQuestion", fields{}, fake.Result{Detail: fields{"answers": fields{"Drop the old tables?": "No"}}})
			moveOn(s)
		},
		summary: "The agent proposed to drop the old tables, which is not done yet.", has: []string{`"No"`},
	}})
}

func TestNoFalseClaims(t *testing.T) {
	scenarios := map[string]scenario{}
	for _, c := range [][4]string{
		{"go test ./refund/", "dial tcp: connection refused\nFAIL\tshop/refund", "go test ./cart/", "ok  \tshop/cart\t0.1s"},
		{"docker compose up -d", "Cannot connect to the Docker daemon", "docker compose config", "services:"},
		{"npm run migrate", "Error: relation orders exists", "npm run migrate -- --dry-run", "ok"},
		{"pytest", "bash: pytest: command not found", "pip install pytest", "Successfully installed pytest"},
	} {
		scenarios["no cure: "+c[2]] = scenario{write: func(s *session) { s.Fail(c[0], c[1]); s.Bash(c[2], c[3]) }, lacks: []string{"Then this"}}
	}
	for command, output := range map[string]string{
		"go test ./... | grep ok":  goPass,
		"go test ./... | head -1":  goPass,
		"gofmt -l .":               "cart/total.go",
		"go test -run Nope ./cart": goPass + " [no tests to run]",
		"npx vitest run | tail":    "      Tests  12 passed (12)\n     Errors  1 error",
		"./gradlew test --dry-run": "BUILD SUCCESSFUL in 1s",
	} {
		scenarios["no pass: "+command] = scenario{write: func(s *session) { s.Bash(command, output) }, lacks: []string{"run passed"}}
	}
	for _, c := range [][2]string{
		{"npx jest src/a.test.ts", "npm test"}, {"go test -run TestRefund ./refund/", "go test -race ./..."}, {"cd refund && go test", "go test ./..."},
		{"cargo check", "cargo build"}, {"mvn test -Dtest=Refund", "mvn verify"}, {"npx tsc --noEmit", "npm run typecheck"},
	} {
		scenarios["mended: "+c[0]] = scenario{write: func(s *session) { s.Fail(c[0], "error: no"); s.Edit("a"); s.Bash(c[1], "") }, lacks: []string{"Still failing"}}
	}
	for _, command := range []string{"git apply fix.patch", "git stash", "rm refund/a_test.go", "python3 - <<'E'\nopen('a.go','w').write('')\nE"} {
		scenarios["outdated: "+command] = scenario{write: func(s *session) { s.Fail("go test ./refund/", goFailure); s.Bash(command, "") }, has: []string{"Not rerun since files changed"}}
	}
	for _, command := range []string{"go build ./...", "make test-frontend", "git checkout -b fix"} {
		scenarios["still open: "+command] = scenario{write: func(s *session) { s.Fail("go build ./... && go test ./refund/", goFailure); s.Bash(command, "") }, has: []string{"TestRefund"}}
	}
	for command, output := range map[string]string{
		"sbt test | tail":            "[info] - refunds twice *** FAILED ***",
		"uv run pyright | tail":      "  /shop/a.py:3:1 - error: twice is not defined\n1 error, 0 warnings, 0 informations",
		"npx playwright test | tail": "  1 failed\n    [chromium] › refund.spec.ts:3:5 › twice\n  3 passed (4s)",
	} {
		scenarios["piped: "+command] = scenario{write: func(s *session) { s.Bash(command, output) }, has: []string{"Still failing", "twice"}}
	}
	run(t, scenarios)
}

func TestStateIsTrue(t *testing.T) {
	secret := "Zq8x" + strings.Repeat("K2", 4)
	commit := func(s *session) { s.Bash("git commit -am x", "[main 1a2b3c4] x") }
	run(t, map[string]scenario{
		"a push before a failure": {write: func(s *session) {
			commit(s)
			s.Fail("git push && go test ./refund", "  1..2  main -> main\n"+goFailure)
		}, lacks: []string{"No push"}},
		"a commit that was undone": {write: func(s *session) { commit(s); s.Bash("git reset --soft HEAD~1", "") }, lacks: []string{"No push"}},
		"a deed before a failure": {
			write: func(s *session) {
				s.Fail("gh pr create --fill && gh pr checks", "https://forge.example/o/r/pull/12\nno checks reported")
			},
			has: []string{"pull/12"},
		},
		"a message that the server refused": {
			write: func(s *session) {
				s.Call("mcp__chat__post_message", fields{}, fake.Result{Output: `{"ok":false,"error":"no_channel"}`})
			},
			has: []string{"no_channel"}, lacks: []string{"Already done"},
		},
		"another call of the same tool": {write: func(s *session) {
			s.Call("mcp__db__query", fields{"sql": "DELETE FROM payments WHERE id=3"}, fake.Result{Output: "permission denied", Failed: true})
			s.Call("mcp__db__query", fields{"sql": "SELECT count(*) FROM orders"}, fake.Result{})
		}, lacks: []string{"worked"}},
		"a failure in a job's output": {write: func(s *session) {
			s.Call("Bash", fields{"command": "go test ./refund/"}, fake.Result{Detail: fields{"backgroundTaskId": "b1"}})
			s.Call("TaskOutput", fields{"task_id": "b1"}, fake.Result{Output: "<status>failed</status>\n" + goFailure})
		}, has: []string{"TestRefund"}, lacks: []string{"no end seen"}},
		"two files of one name": {
			write:   func(s *session) { s.Edit("coupon/index.ts"); s.Edit("cart/index.ts") },
			summary: "Edited cart/index.ts", has: []string{"coupon/index.ts"}, lacks: []string{"cart/"},
		},
		"a stop typed mid-turn": {
			write: func(s *session) {
				s.User("Drop the staging database")
				s.Queue("enqueue", "stop")
				s.Queue("remove", "")
			},
			has: []string{"database\"\n- \"stop\""},
		},
		"an interruption": {
			write: func(s *session) { s.User("Drop the staging database"); s.User("[Request interrupted by user]") },
			has:   []string{"has stopped the agent since"},
		},
		"two rejections in the same words": {write: func(s *session) {
			s.Reject("Bash", fields{"command": "rm -rf dist"}, "never do this")
			s.Reject("Bash", fields{"command": "git reset --hard"}, "never do this")
		}, has: []string{"rm -rf dist", "reset --hard"}},
		"orders in other languages": {write: func(s *session) {
			for _, order := range []string{"ship it", "haz commit y push", "コミットしてプッシュして"} {
				s.User(order)
				commit(s)
				s.Agent("Done.")
			}
			moveOn(s)
		}, lacks: []string{"ship", "haz", "コミット"}},
		"a secret as an answer": {write: func(s *session) {
			s.Call("AskUserQuestion", fields{}, fake.Result{Detail: fields{"answers": fields{"What is the database password?": secret}}})
			s.Agent("And which token?")
			s.User(secret)
		}, has: []string{"[redacted secret]"}, lacks: []string{secret}},
	})
}
