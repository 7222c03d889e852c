package digest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
)

const (
	maxEdits = 10
	maxReads = 8
	justRead = 12 // calls
)

// edits lists the session's edits that are not committed. Without git it can
// say only that the transcript shows no commit.
func (b *builder) edits() {
	settled := b.LastChange(ledger.Commit, ledger.Switch, ledger.Settle)
	var open []ledger.Touch
	label := "Lately edited" + b.onBranch() + ", with no commit seen since"
	for _, t := range b.EditsSince(0) {
		dirty := t.Seq > settled && b.Now.Turn-t.Turn < turnsUntilOld && !b.IsIgnored(t.Path) // people also commit between turns
		if b.worktree != nil {
			dirty, label = b.worktree.dirty(t.Path), "Edited"+b.onBranch()+" and not committed"
		}
		if dirty {
			open = append(open, t)
		} else if b.Explain {
			b.offer(Candidate{Item: Item{Kind: Edit, Text: b.Short(t.Path)}}, t.Origin, "it is committed, or may have been")
		}
	}
	if slices.ContainsFunc(open, func(t ledger.Touch) bool { return b.summaryNames(t.Path) }) {
		label += " (besides files that the summary names)"
	}
	kept := 0
	for _, t := range open {
		c := Candidate{Item: Item{Kind: Edit}, Reason: "an edit in flight", label: label + ": ", part: b.Short(t.Path), priority: priorityState}
		if b.offer(c, t.Origin, when(b.summaryNames(t.Path), inSummary), when(kept >= maxEdits, noRoom)) {
			kept++
		}
	}
}

// drafts points at long texts that would otherwise be composed again.
func (b *builder) drafts() {
	for _, d := range b.Drafts {
		text := "A Write of " + b.Short(d.Path) + " was not seen to succeed. Its whole text is at" + b.address(d.Origin)
		b.offer(Candidate{Item: Item{Kind: Edit, Text: text}, Reason: "only the transcript has the text", priority: priorityState}, d.Origin,
			b.preserved(d.Origin), when(b.Now.Call-d.Call > justRead || b.Rewritten > d.Seq, "the work has moved on from it"))
	}
}

func (w *Worktree) dirty(file string) bool {
	return slices.ContainsFunc(w.state.Dirty, func(p string) bool { return filepath.ToSlash(p) == file })
}

// reads lists the files of the last window that nothing else names.
func (b *builder) reads() {
	var seen []string
	kept, wanted := 0, !b.summaryListsFiles() || slices.ContainsFunc(b.Touches, b.isOverlooked)
	for _, t := range slices.Backward(b.Touches) {
		if t.Window < b.Now.Window || slices.Contains(seen, t.Path) {
			continue
		}
		seen = append(seen, t.Path)
		short := b.Short(t.Path)
		listed := b.has(func(c *Candidate) bool { return c.Fate == Kept && c.Kind == Edit && c.part == short })
		c := Candidate{Item: Item{Kind: Read}, Reason: "recently in use", label: "Other files in use, newest first: ", part: short, priority: priorityRead}
		if b.HasEdited(t.Path) {
			c.part += " (edited)"
		}
		if b.offer(c, t.Origin, b.blind(),
			when(b.summaryNames(t.Path), inSummary),
			when(listed, "another line shows it"),
			when(!wanted, "the summary lists the files that matter"),
			when((b.Now.Call-t.Call > justRead || t.Turn < b.Now.Turn-1) && !b.returnedTo(t), "it was opened once, a while ago"),
			when(!b.InProject(t.Path) && isScratch(t.Path) || path.Base(t.Path) == "CLAUDE.md", "a scratch file, or one that the client restores"),
			when(kept >= maxReads, "newer files are more likely to be needed")) {
			kept++
		}
	}
}

// summaryNames reports whether the summary names a file: by its base name, unless
// the summary gives that to another file in use.
func (b *builder) summaryNames(file string) bool {
	base, withFolder := path.Base(file), func(p string) string { return path.Base(path.Dir(p)) + "/" + path.Base(p) }
	return b.summary.names(base) && (b.summary.names(withFolder(file)) || !slices.ContainsFunc(b.Touches, func(t ledger.Touch) bool {
		return t.Path != file && strings.HasSuffix(t.Path, "/"+base) && b.summary.names(withFolder(t.Path))
	}))
}

// summaryListsFiles reports whether the summariser chose among the window's
// files, in which case it mostly chose well.
func (b *builder) summaryListsFiles() bool {
	named := 0
	for _, t := range b.Touches {
		if t.Window == b.Now.Window && b.summaryNames(t.Path) {
			if named++; named == 3 {
				return true
			}
		}
	}
	return false
}

// isOverlooked reports whether the summary lacks a file that is plainly in use.
func (b *builder) isOverlooked(t ledger.Touch) bool {
	age := b.Now.Call - t.Call
	return t.Window == b.Now.Window && t.Turn == b.Now.Turn && (age < 3 && !b.Resting && !b.wroteSince(t.Seq) || age <= 2*justRead && t.Times >= 3) &&
		b.InProject(t.Path) && !b.summaryNames(t.Path)
}

// wroteSince reports whether the agent has gone on from reading to writing.
func (b *builder) wroteSince(seq int64) bool {
	return b.EditedSince(seq) || slices.ContainsFunc(b.Drafts, func(d ledger.Draft) bool { return d.Seq > seq })
}

// returnedTo reports whether the work kept coming back to a file, on this
// branch. Such files are several times likelier to be opened again.
func (b *builder) returnedTo(last ledger.Touch) bool {
	times, edited := 0, false
	for _, t := range b.Touches {
		if t.Path == last.Path {
			times, edited = times+t.Times, edited || t.Edited
		}
	}
	return b.InProject(last.Path) && (edited && times > 1 || times > 3) && b.LastChange(ledger.Switch) < last.Seq
}

func isScratch(p string) bool {
	return strings.Contains(p, "/tmp/") || strings.Contains(p, "/.claude/") || strings.Contains(p, "/var/folders/")
}
