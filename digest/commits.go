package digest

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
)

// commits states the branch, and the commits that are not pushed.
func (b *builder) commits() {
	branch, at := b.branch(), b.Now
	unpushed := 0
	for _, c := range slices.Backward(b.Changes) {
		if c.Op == ledger.Push || c.Op == ledger.Switch || c.Op == ledger.Rewrite {
			break
		}
		if c.Op == ledger.Commit {
			if unpushed++; unpushed == 1 {
				at = c.Origin
			}
		}
	}
	on := b.onBranch()
	offer := func(text, reason string, objections ...string) bool {
		return b.offer(Candidate{Item: Item{Kind: Git, Text: text}, Reason: reason, priority: priorityState}, at, objections...)
	}
	told := false
	switch w := b.worktree; {
	case w != nil && w.state.Ahead > 0 && b.LastChange(ledger.Commit) > 0:
		told = offer("Not pushed: "+count(w.state.Ahead, "commit")+on+".", "git says so")
	case w == nil && unpushed > 0:
		told = offer("No push seen since the last commit"+on+".", "the transcript shows no push",
			when(b.Now.Turn-at.Turn > 1, "the user may have pushed since"),
			when(slices.ContainsFunc([]string{"not pushed", "unpushed", "not yet pushed", "not been pushed"}, b.summary.names), inSummary),
			when(b.LastChange(ledger.Push) == 0 && b.summary.lower.Contains("commit") && !b.summary.lower.Contains("push"), "nothing suggests that a push was made or is due"))
	}
	if switched := b.LastChange(ledger.Switch, ledger.Branch); branch != "" && !told {
		offer("Branch: "+code(branch)+".", "the session changed branch", b.blind(),
			when(branch == "main" || branch == "master" || switched <= b.WindowStart, "the client tells the agent so"),
			when(b.summaryListsFiles() && b.LastChange(ledger.Commit) < switched, "nothing has been committed on it"),
			when(b.shows(branch), "another line shows it"),
			when(b.summary.names(branch), inSummary))
	}
}

// merge warns that the local repository may lack work that counts as merged.
func (b *builder) merge() {
	for _, c := range slices.Backward(b.Changes) {
		if c.Op == ledger.Pull {
			return
		}
		if c.Op == ledger.Merge {
			item := Item{Kind: Git, Text: "No pull or fetch seen since the pull request was merged, so the local branches may lack it."}
			b.offer(Candidate{Item: item, Reason: "the transcript shows no pull", priority: priorityState}, c.Origin,
				when(b.Now.Turn-c.Turn > turnsUntilOld, "the user may have pulled since"), when(b.summary.names("git pull"), inSummary))
			return
		}
	}
}

func (b *builder) onBranch() string {
	if branch := b.branch(); branch != "" {
		return " on " + code(branch)
	}
	return ""
}

// branch returns the current branch, or "" if that is in doubt.
func (b *builder) branch() string {
	if b.worktree != nil {
		return ledger.Line(b.worktree.state.Branch, 100)
	}
	for _, c := range slices.Backward(b.Changes) {
		if c.Op == ledger.Switch || c.Op == ledger.Branch {
			if c.Branch == "" {
				return "" // a command switched, and the client's records have not followed
			}
			break
		}
	}
	if b.Branch == "HEAD" {
		return ""
	}
	return ledger.Line(b.Branch, 100)
}

// trailers gives the lines that keep recurring in this session's commit messages,
// which a project may check for and which no summary keeps.
func (b *builder) trailers() {
	for _, t := range b.Trailers {
		c := Candidate{Item: Item{Kind: Lesson}, Reason: "the next commit may need it", priority: priorityCommand}
		c.label, c.part = "Among the trailers of recent commits: ", code(t.Line)
		key, value, _ := strings.Cut(t.Line, ": ")
		b.offer(c, t.Origin, when(t.Times < 2 && !b.summary.names(key), "only one commit has it"), when(b.summary.names(key) && b.summary.quotes(value), inSummary))
	}
}
