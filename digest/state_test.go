package digest

import (
	"strings"
	"testing"

	"github.com/carryover/carryover/digest/internal/gitstate"
	"github.com/carryover/carryover/testdata/fake"
)

func TestEditsAndCommits(t *testing.T) {
	after := func(command, output string) func(*session) {
		return func(s *session) { s.Edit("old.go"); s.Bash(command, output); s.Edit("new.go") }
	}
	onlyNew := []string{"no commit seen since: new.go\n"}
	run(t, map[string]scenario{
		"a commit":          {write: after("git commit -am x", "[main 1a2b3c4] x"), has: append(onlyNew, "No push seen since")},
		"a commit and push": {write: after("git commit -qam x && git push", ""), has: onlyNew, lacks: []string{"No push"}},
		"a clean status":    {write: after("git status", "nothing to commit, working tree clean"), has: onlyNew},
		"a stash":           {write: after("git stash", "Saved"), has: onlyNew},
		"a removal":         {write: after("rm old.go", ""), has: onlyNew, lacks: []string{"old.go"}},
		"a failed commit": {
			write: func(s *session) { s.Edit("old.go"); s.Fail("git commit -am x", "error: gpg failed to sign the data") },
			has:   []string{"no commit seen since: old.go", "gpg failed"}, lacks: []string{"No push"},
		},
		"the user's own commit": {write: func(s *session) {
			s.Edit("old.go")
			s.User("<bash-input>git commit -am x</bash-input>")
			s.User("<bash-stdout>[main 1a2b3c4] x</bash-stdout><bash-stderr></bash-stderr>")
		}, lacks: []string{"no commit seen"}},
		"only edits that were applied": {write: func(s *session) {
			s.Reject("Edit", fields{"file_path": "refused.go"}, "")
			s.Use("Edit", fields{"file_path": "unanswered.go"})
			s.Call("Write", fields{"file_path": "/tmp/scratch.go"}, fake.Result{})
			s.Call("mcp__fs__write_file", fields{"path": "mcp.go"}, fake.Result{})
			s.Bash("sed -i s/a/b/ sed.go", "")
			s.Bash("go test ./... > out.log", "")
		}, has: []string{"since: sed.go, mcp.go\n"}, lacks: []string{"refused", "unanswered", "scratch"}},
		"files that the summary names": {
			write:   func(s *session) { s.Look("tax.go"); s.Look("vat.go"); s.Edit("old.go"); s.Edit("new.go") },
			summary: "Edited old.go, and read tax.go and old_vat.go.",
			has:     []string{"the summary names): new.go\n", "first: vat.go\n"}, lacks: []string{"old.go", "tax.go"},
		},
		"a summary that chose among the files": {
			write:   func(s *session) { s.Look("glance.go"); s.Edit("a.go"); s.Edit("b.go"); s.Edit("c.go") },
			summary: "Edited a.go, b.go and c.go.", lacks: []string{"glance"},
		},
		"and overlooked the one in hand": {
			write:   func(s *session) { s.Edit("a.go"); s.Edit("b.go"); s.Edit("c.go"); s.Look("open.go") },
			summary: "Edited a.go, b.go and c.go.", has: []string{"open.go"},
		},
		"a switch that the records have not followed":          {write: after("git checkout -b fix", ""), lacks: []string{"`main`"}},
		"edits of long ago, which the user may have committed": {write: func(s *session) { s.Edit("old.go"); chat(s) }, has: []string{"seen since: cart/total.go\n"}},
		"a new branch": {
			write: func(s *session) { s.Look("a.go"); s.Extra = fields{"gitBranch": "gift-note"}; s.Look("a.go") },
			has:   []string{"Branch: `gift-note`"},
		},
	})
}

func TestGitHasTheLastWord(t *testing.T) {
	s := fake.New("s1")
	s.Edit("left-out.go")
	s.Bash("git commit -m x other.go", "[main 1a2b3c4] x")
	s.Edit("committed-by-hand.go")
	w := &Worktree{gitstate.State{Branch: "fix", Ahead: 2, Dirty: []string{s.Cwd + "/left-out.go", s.Cwd + "/not-ours.go"}}}
	text := fold(t, s).Digest(Options{Summary: fake.Vague, Worktree: func() *Worktree { return w }}).Text
	if !strings.Contains(text, "Edited on `fix` and not committed: left-out.go\n") || !strings.Contains(text, "Not pushed: 2 commits on `fix`") {
		t.Errorf("got\n%s", text)
	}
}

func TestWorkInFlight(t *testing.T) {
	task := func(s *session, id, subject string) {
		s.Call("TaskCreate", fields{"subject": subject}, fake.Result{Output: "Task #" + id + " created successfully"})
	}
	job := func(s *session, id, command string) {
		s.Call("Bash", fields{"command": command, "run_in_background": true}, fake.Result{Output: "Command running in background with ID: " + id + ". Output…"})
	}
	report := func(s *session) {
		s.Call("Agent", fields{"description": "Find callers"}, fake.Result{Output: "Total has three callers.", Detail: fields{"status": "completed"}})
	}
	run(t, map[string]scenario{
		"tasks": {write: func(s *session) {
			task(s, "1", "Parse vouchers")
			task(s, "2", "Print vouchers")
			task(s, "3", "Hand over")
			s.Call("TaskUpdate", fields{"taskId": "1", "status": "completed"}, fake.Result{})
			s.Call("TaskUpdate", fields{"taskId": "2", "status": "in_progress"}, fake.Result{})
			s.Call("TaskUpdate", fields{"taskId": "3", "owner": "qa"}, fake.Result{})
		}, has: []string{`"Print vouchers" (marked as in progress)`}, lacks: []string{"Parse", "Hand over"}},
		"todos": {write: func(s *session) {
			s.Call("TodoWrite", fields{"todos": []fields{{"content": "Parse", "status": "completed"}, {"content": "Print", "status": "pending"}}}, fake.Result{})
		}, has: []string{`task list: "Print"`}, lacks: []string{"Parse"}},
		"a list that was left behind": {write: func(s *session) { task(s, "1", "Parse vouchers"); chat(s) }, lacks: []string{"Parse"}},
		"plans": {write: func(s *session) {
			s.Call("ExitPlanMode", fields{}, fake.Result{Detail: fields{"plan": "# Vouchers\n\nStore them hashed."}})
			s.Reject("ExitPlanMode", fields{"plan": "# Coupons"}, "")
		}, has: []string{`approved the plan "Vouchers": Store them hashed.`}, lacks: []string{"Coupons"}},
		"jobs": {write: func(s *session) {
			job(s, "b1", "npm run dev")
			job(s, "b2", "npm run e2e")
			job(s, "b3", "npm run docs")
			s.User("<task-notification><task-id>b2</task-id><status>completed</status></task-notification>")
			s.Call("KillShell", fields{"shell_id": "b3"}, fake.Result{})
		}, has: []string{"`npm run dev` (b1)"}, lacks: []string{"e2e", "docs"}},
		"outside actions": {write: func(s *session) {
			s.Bash("gh pr create --title 'Gift notes' --body x", "https://forge.example/o/r/pull/7")
			s.Raw(fields{"type": "pr-link", "prUrl": "https://forge.example/o/r/pull/7"})
			s.Bash("gh api repos/o/r/pulls/7/comments/11/replies -f body=a", "{}")
			s.Bash("gh api repos/o/r/pulls/7/comments/12/replies -f body=b", "{}")
			s.Fail("gh pr merge 7", "not mergeable")
			s.Call("mcp__tracker__create_issue", fields{"title": "Slow slips"}, fake.Result{Output: `{"url":"https://tracker.example/S-9"}`})
		}, once: []string{"pull/7", "12/replies` and 1 more like it", "Slow slips` (https://tracker.example/S-9)"}, lacks: []string{"done: `gh pr merge"}},
		"a report":               {write: report, has: []string{`"Find callers" has just reported: "Total has three callers."`}},
		"a report that was used": {write: func(s *session) { report(s); s.Edit("a.go") }, lacks: []string{"three callers"}},
		"the next step": {
			write: func(s *session) {
				s.Agent("Parsing works. Next I'll wire the voucher field into checkout.")
				s.Look("a.go")
			},
			has: []string{`"Next I'll wire the voucher field into checkout."`},
		},
		"a step that was taken":  {write: func(s *session) { s.Agent("Now I'll rename the voucher field."); s.Edit("a.go") }, lacks: []string{"rename"}},
		"a step that was a look": {write: func(s *session) { s.Agent("Let me check what happened there:"); s.Look("a.go") }, lacks: []string{"happened"}},
	})
}
