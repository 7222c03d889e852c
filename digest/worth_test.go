package digest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/carryover/carryover/testdata/fake"
)

// looks lets so many calls go by.
func looks(s *session, calls int) {
	for range calls {
		s.Bash("ls", "a.go")
	}
}

func TestWhatOnlyTheTranscriptHas(t *testing.T) {
	long := fields{"file_path": "docs/plan.md", "content": strings.Repeat("A step of the plan.\n", 200)}
	opened := func(s *session) { s.Bash("gh pr create --fill", "https://forge.example/o/r/pull/7") }
	replies := func(s *session) {
		for n := range 6 {
			s.Bash("gh api repos/o/r/pulls/7/comments/"+strconv.Itoa(9001+n)+"/replies -f body=Done", "{}")
		}
	}
	run(t, map[string]scenario{
		"a trailer in a here-document": {
			write: func(s *session) {
				s.Bash("git commit -q -F - <<'EOF'\nAdd notes\n\nChange-Set: gift-7\nEOF\ngit log -1", "1a2b3c4")
			},
			summary: "Each commit needs a Change-Set trailer.", has: []string{"`Change-Set: gift-7`"},
		},
		"a long write that failed": {
			write: func(s *session) { s.Call("Write", long, fake.Result{Output: "blocked by a hook", Failed: true}) },
			has:   []string{"A Write of docs/plan.md was not seen to succeed. Its whole text is at [5e551011:"},
		},
		"and then succeeded": {
			write: func(s *session) { s.Use("Write", long); s.Call("Write", long, fake.Result{}) },
			lacks: []string{"A Write"},
		},
		"one that was refused": {write: func(s *session) { s.Reject("Write", long, "") }, lacks: []string{"A Write"}},
		"many replies": {
			write: replies, summary: "It replied to the comments, and posted each reply.",
			has: []string{"comments/N/replies` at least for N = 9001 9002 9003 9004 9005 9006"},
		},
		"that the summary lists": {write: replies, summary: "Replied to 9001, 9002, 9003, 9004, 9005 and 9006.", lacks: []string{"Already done"}},
		"the open pull request":  {write: func(s *session) { opened(s); chat(s) }, has: []string{"pull/7"}},
		"one within a range":     {write: opened, summary: "Opened #5-#9.", lacks: []string{"pull/7"}},
		"one outside it":         {write: opened, summary: "Opened #8-#9.", has: []string{"pull/7"}},
		"a merge without a pull": {write: func(s *session) { opened(s); s.Turn("ok, merged") }, has: []string{"No pull or fetch seen"}},
		"a merge and a pull": {
			write: func(s *session) { opened(s); s.Bash("gh pr merge 7", ""); s.Bash("git pull", "Fast-forward") },
			lacks: []string{"No pull"},
		},
		"no merge yet": {write: func(s *session) {
			opened(s)
			s.Turn("it can't be merged")
			s.Turn("is it merged")
			s.Bash("gh pr merge 7 --disable-auto", "")
			s.Bash("gh pr merge 7 -sd", "")
		}, lacks: []string{"No pull"}},
		"a new branch and a pull": {write: func(s *session) {
			s.Edit("a.go")
			s.Bash("git checkout -b fix && git pull origin main", "")
			s.Extra = fields{"gitBranch": "fix"}
			s.Look("b.go")
		}, has: []string{"seen since: a.go"}},
		"the trailer of a commit that a hook refused": {
			write: func(s *session) {
				s.Bash("git commit -m 'x\n\nChange-Id: bad' 2>&1 | tail -3", "hook: that trailer is not allowed")
			},
			summary: "Mind the Change-Id.", lacks: []string{"trailers of"},
		},
	})
}

func TestWordsThatLeanOnAReply(t *testing.T) {
	run(t, map[string]scenario{
		"an option": {
			write: func(s *session) {
				s.Agent("Which failure mode do you prefer?")
				s.Turn("B. and make sure we log")
				moveOn(s)
			},
			has: []string{`asked "Which failure mode do you prefer?": "B. and make sure we log"`},
		},
		"a pronoun": {
			write: func(s *session) {
				s.Agent("Hm. The drafts folder is ignored by this repository.\n1. Move\n2. Add")
				s.Turn("on purpose, keep it that way")
				moveOn(s)
			},
			has: []string{`said "The drafts folder is ignored by this repository.": "on purpose`},
		},
	})
}

func TestLinesThatNobodyWouldThankUsFor(t *testing.T) {
	run(t, map[string]scenario{
		"a word three times": {write: func(s *session) { s.Turn("docs docs docs"); moveOn(s) }, lacks: []string{"docs docs"}},
		"a point that was made again, as a rule": {write: func(s *session) {
			s.Turn("rounding helpers exist in money package")
			s.Turn("Always reuse rounding helpers from the money package")
			moveOn(s)
		}, once: []string{"rounding helpers"}, has: []string{"Always reuse"}},
		"a request that the summary translates": {
			write:   func(s *session) { s.Turn("v2.4.0 배포 준비"); moveOn(s) },
			summary: "The user asked to prepare the v2.4.0 release.", lacks: []string{"배포"},
		},
		"a wrong id": {write: func(s *session) {
			s.Fail("gh api repos/o/r/comments/90011234/replies -f body=x", "gh: Parent comment not found (HTTP 404)")
			s.Bash("gh api repos/o/r/comments/90015678/replies -f body=x", "{}")
		}, lacks: []string{"Then this"}},
		"a slip with a team that is gone": {write: func(s *session) {
			s.Call("SendMessage", fields{"to": "*"}, fake.Result{Output: "structured messages cannot be broadcast", Failed: true})
			s.Call("TeamDelete", fields{}, fake.Result{})
		}, lacks: []string{"broadcast"}},
		"no push, where none was ever due": {
			write:   func(s *session) { s.Bash("git commit -am x", "[main 1a2b3c4] x") },
			summary: "The work was committed.", lacks: []string{"No push"},
		},
		"no push, where the summary believes in one": {
			write:   func(s *session) { s.Bash("git commit -am x", "[main 1a2b3c4] x") },
			summary: "The work was committed and pushed.", has: []string{"No push"},
		},
		"old commands beside a summary that lists its own": {
			write:   func(s *session) { s.Bash("go vet ./...", ""); looks(s, 30); s.Bash("make test", "ok  \tshop\t0.1s") },
			summary: "Tests run with make test.", lacks: []string{"go vet"},
		},
		"the same beside one that lists none": {
			write: func(s *session) { s.Bash("go vet ./...", ""); looks(s, 30); s.Bash("make test", "ok  \tshop\t0.1s") },
			has:   []string{"go vet"},
		},
		"an error that the summary abridges": {write: func(s *session) {
			for range 2 {
				s.Call("Grep", fields{"pattern": "x"}, fake.Result{Output: "ENOENT: no such file or directory, posix_spawn '/opt/tools/search/bin/finder'", Failed: true})
			}
		}, summary: "Grep fails with ENOENT ... posix_spawn '/opt/tools/search/bin/finder'", lacks: []string{"ENOENT"}},
		"a swap of flags that it has": {write: func(s *session) {
			s.Fail("gh pr diff 7 --stat", "unknown flag: --stat")
			s.Bash("gh pr diff 7 --name-only", "a.go")
		}, summary: "--stat is invalid (use --name-only)", lacks: []string{"gave:"}},
		"a ticket that it names": {write: func(s *session) {
			s.Call("mcp__tracker__create_issue", fields{"title": "Slow slips"}, fake.Result{Output: `{"url":"https://tracker.example/SHOP-9/slow"}`})
		}, summary: "Filed SHOP-9.", lacks: []string{"Already done"}},
		"a task that the summary took for done": {write: func(s *session) {
			s.Call("TodoWrite", fields{"todos": []fields{{"content": "Parse vouchers", "status": "in_progress"}, {"content": "Print gift slips", "status": "pending"}}}, fake.Result{})
		}, summary: "Pending: print gift slips", lacks: []string{"Parse"}},
		"a plan that was carried out": {write: func(s *session) {
			s.Call("ExitPlanMode", fields{}, fake.Result{Detail: fields{"plan": "# Vouchers"}})
			for range 5 {
				s.Turn("ok")
			}
		}, lacks: []string{"Vouchers"}},
		"a step that another tool took": {write: func(s *session) {
			s.Agent("Now I'll start the review agent.")
			s.Call("Agent", fields{"description": "Review"}, fake.Result{Detail: fields{"status": "teammate_spawned"}})
		}, lacks: []string{"last said"}},
		"setting up, long ago": {write: func(s *session) { s.Bash("npm ci", ""); looks(s, 101) }, lacks: []string{"npm ci"}},
		"the push of a branch that was left": {
			write: func(s *session) { s.Bash("git push -u origin fix", ""); s.Bash("git switch main", "") },
			lacks: []string{"git push"},
		},
	})
}

func TestLinesThatWouldMislead(t *testing.T) {
	run(t, map[string]scenario{
		"a pass before a subagent's work": {write: func(s *session) {
			s.Bash("go test ./...", "ok  \tshop\t0.1s")
			s.Call("Agent", fields{"description": "Add notes"}, fake.Result{Output: "Done."})
		}, has: []string{"0.1s, before a subagent worked"}},
		"a list that a commit has overtaken": {write: func(s *session) {
			s.Call("TodoWrite", fields{"todos": []fields{{"content": "Parse vouchers", "status": "pending"}}}, fake.Result{})
			looks(s, 21)
			s.Bash("git commit -am x", "[main 1a2b3c4] x")
		}, lacks: []string{"Parse"}},
		"a question that is being worked on": {
			write: func(s *session) { s.User("is the new constant used everywhere?"); s.Agent("Not yet."); s.Edit("a.go") },
			has:   []string{`Current request: "is the new constant used everywhere?"`},
		},
		"an old message": {
			write: func(s *session) { s.Turn("collapse both loaders into one function"); s.Turn("ok"); moveOn(s) },
			has:   []string{`one function" (2 prompts ago)`},
		},
		"two words of an answer": {
			write: func(s *session) { s.Agent("Shall I skip the checks?"); s.Turn("No verify"); moveOn(s) },
			has:   []string{`asked "Shall I skip the checks?": "No verify"`},
		},
		"a slip with git": {
			write: func(s *session) {
				s.Fail("git rm --cached shop", "fatal: pathspec 'shop' did not match any files")
				s.Turn("ok")
			},
			lacks: []string{"failed"},
		},
		"a report of a bug that was mended": {write: func(s *session) {
			s.Turn("it looks like we only list the first page")
			s.Bash("git commit -am x", "[main 1a2b3c4] x")
			moveOn(s)
		}, lacks: []string{"first page"}},
		"an ignored file": {
			write: func(s *session) { s.Edit("plans/a.md"); s.Edit("b.go"); s.Bash("git check-ignore plans", "plans") },
			has:   []string{"seen since: b.go\n", "plans/a.md (edited)"},
		},
		"one failing test of two": {
			write: func(s *session) { s.Fail("go test ./...", "--- FAIL: TestA (0.00s)\n--- FAIL: TestB (0.00s)\nFAIL") },
			has:   []string{"TestA (0.00s) (and other tests)"},
		},
		"a read of another file of that name": {write: func(s *session) {
			s.Call("Read", fields{"file_path": "/srv/copy/init.rs"}, fake.Result{Output: "File content exceeds maximum allowed tokens", Failed: true})
			s.Look("init.rs")
		}, lacks: []string{"Then this"}},
		"a piece from between pastes": {
			write: func(s *session) {
				s.User("Split this sum.\n```\na := 1\n```\nthe old formula\n```\nb := 2\n```\nThanks a lot for that.")
			},
			has: []string{"Split this sum."}, lacks: []string{"formula"},
		},
		"a warning": {
			write: func(s *session) {
				s.Bash("pnpm install | tail -2", " WARN  Failed to create bin. ENOENT: no such file\nDone in 2.8s")
			},
			lacks: []string{"ENOENT"},
		},
		"paths after a change of folder": {
			write: func(s *session) { s.Look("a.go"); s.Cwd += "/cli"; s.Look("a.go"); s.Edit("b.go") },
			has:   []string{"/cli`.\n", "since: b.go"},
		},
		"a summary's pass, and an edit that it lacks": {
			write:   func(s *session) { s.Bash("go test ./cart/", "ok  \tshop/cart\t0.1s"); s.Edit("a.go") },
			summary: "Ran go test ./cart/ and it passed.", has: []string{"before a.go changed"},
		},
		"an urgent request": {write: func(s *session) { s.User("revert revert revert") }, has: []string{`Current request: "revert revert revert"`}},
		"a password, asked for with a line end": {
			write: func(s *session) { s.Agent("What is the database password?\r\n"); s.User("Xy1" + "2345!z") },
			lacks: []string{"2345"},
		},
		"a password in another language": {write: func(s *session) { s.User("senha_db=Xy1" + "2345!z") }, lacks: []string{"2345"}},
		"a key far down a long report": {write: func(s *session) {
			key := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat("Comment: made for the tests of the shop, by its own build\n", 2) + strings.Repeat(strings.Repeat("Zq8x", 16)+"\n", 30) + "-----END " + "PRIVATE KEY-----\n"
			s.Call("Agent", fields{"description": "Find"}, fake.Result{Output: "It is\n" + key + "and unused."})
		}, has: []string{"It is [redacted private key] and unused."}},
	})
}
