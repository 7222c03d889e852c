package ledger

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const maxChanges = 64

// Op is what happened in version control.
type Op uint8

// The operations. Each of Commit, Switch and Settle may have taken any edit out
// of the working tree, so no edit above one is claimed to be uncommitted.
const (
	Commit Op = iota
	Push
	Switch
	Branch  // a new one, which leaves the working tree as it is
	Rewrite // of history, after which it is open what is left to push
	Settle  // a stash, a reset, a clean status, or a tool that we do not follow
	Merge   // of a pull request, which the local repository does not have until the next Pull
	Pull
)

// Change is an event in version control.
type Change struct {
	Origin
	Op     Op
	Branch string // for a Switch or a Branch, once the records name it
}

// LastChange returns the Seq of the latest change of one of these kinds, or 0.
func (l *Ledger) LastChange(ops ...Op) int64 {
	for _, c := range slices.Backward(l.Changes) {
		if slices.Contains(ops, c.Op) {
			return c.Seq
		}
	}
	return 0
}

func (l *Ledger) addChange(c Change) {
	c.Origin = l.Now
	add(&l.Changes, c, maxChanges)
}

func (l *Ledger) foldChanges(run Run, work []shell.Step, output string) {
	for _, s := range work {
		if len(s.Words) < 2 || s.Kind == shell.Look {
			continue
		}
		verb, isGit := s.Words[1], s.Words[0] == "git"
		ok := run.Status != outcome.Failed
		switch {
		case isGit && verb == "commit":
			// git's own "[branch hash]" shows a commit even in a script that failed later.
			if hasCommitLine(output) || run.Status == outcome.Passed {
				l.addChange(Change{Op: Commit})
				l.noteRecorded()
			} else if ok || len(work) > 2 {
				l.addChange(Change{Op: Settle})
			}
			if hasCommitLine(output) || ok && (!s.Filtered || isBlank(output)) {
				l.foldTrailers(append([]string{s.Input}, s.Words...))
			}
		case isGit && verb == "push" && strings.Contains(output, " -> ") && !strings.Contains(output, "rejected]"):
			l.addChange(Change{Op: Push})
			l.noteRecorded()
		case !ok:
		case isGit && (verb == "checkout" || verb == "switch") && len(s.Words) == 4 && (s.Words[2] == "-b" || s.Words[2] == "-c"):
			l.addChange(Change{Op: Branch})
		case isGit && verb == "worktree" && slices.Contains(s.Words, "remove"):
			for _, word := range s.Words[2:] {
				if dir := resolve(resolve(l.Cwd, s.Dir), word); word != "remove" && !strings.HasPrefix(word, "-") {
					add(&l.Gone, Line(dir, 400), maxChanges)
					l.forget(dir)
				}
			}
		case isGit && verb == "push", s.Words[0] == "gh" && slices.Contains(s.Words, "create") && verb == "pr":
			l.addChange(Change{Op: Push})
			l.noteRecorded()
		case isGit && (verb == "restore" && !slices.Contains(s.Words, "--staged") || verb == "checkout" && (slices.Contains(s.Words, "--") || l.namesEdit(s))):
			l.foldRestore(s)
		case isGit && (verb == "checkout" || verb == "switch"):
			l.addChange(Change{Op: Switch})
		case isGit && verb == "revert", isGit && verb == "reset" && slices.Contains(s.Words, "--hard") && l.EditedSince(l.LastChange(Commit, Switch, Settle)):
			add(&l.Reverts, Revert{Origin: l.Now, How: Line(s.Text, 100)}, maxReverts)
			l.addChange(Change{Op: Rewrite})
			l.addChange(Change{Op: Settle})
		case isGit && verb == "reset":
			l.addChange(Change{Op: Rewrite})
			l.addChange(Change{Op: Settle})
		case isGit && (verb == "stash" || verb == "rebase" || verb == "merge"),
			!isGit && (s.Kind == shell.Git || s.Kind == shell.Outside && slices.Contains(s.Words, "merge") || verb == "commit" || verb == "push"):
			l.addChange(Change{Op: Settle})
			l.noteRecorded()
		}
	}
}

func hasCommitLine(output string) bool {
	for line := range strings.Lines(output) {
		inside, _, closed := strings.Cut(line, "] ")
		hash := inside[strings.LastIndexByte(inside, ' ')+1:]
		if closed && strings.HasPrefix(inside, "[") && len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
			return true
		}
	}
	return false
}

func (l *Ledger) namesEdit(s shell.Step) bool {
	last := s.Words[len(s.Words)-1]
	return last == "." || l.touchOf(resolve(resolve(l.Cwd, s.Dir), last), true) >= 0
}

func (l *Ledger) foldRestore(s shell.Step) {
	for _, word := range s.Words[2:] {
		target := resolve(resolve(l.Cwd, s.Dir), word)
		for _, t := range l.EditsSince(l.LastChange(Commit, Switch, Settle)) {
			if within(t.Path, target) {
				add(&l.Reverts, Revert{Origin: l.Now, Path: t.Path, How: Line(s.Text, 100)}, maxReverts)
				l.Touches = slices.DeleteFunc(l.Touches, func(other Touch) bool { return other.Edited && other.Path == t.Path })
			}
		}
	}
}

// foldStatus learns from `git status` of commits and pushes made out of sight.
func (l *Ledger) foldStatus(steps []shell.Step, r transcript.Result) {
	l.foldIgnored(steps, r)
	if r.IsError || !slices.ContainsFunc(steps, func(s shell.Step) bool { return len(s.Words) > 1 && s.Words[0] == "git" && s.Words[1] == "status" }) {
		return
	}
	output := r.Output()
	if strings.Contains(output, "nothing to commit") || len(steps) == 1 && isBlank(output) {
		l.addChange(Change{Op: Settle})
	}
	if strings.Contains(output, "Your branch is up to date") && !hasCommitLine(output) {
		l.addChange(Change{Op: Push})
	}
}

// foldIgnored learns from `git check-ignore`, which prints the paths that are ignored.
func (l *Ledger) foldIgnored(steps []shell.Step, r transcript.Result) {
	for _, s := range steps[:min(len(steps), maxSteps)] {
		path := s.Words[len(s.Words)-1]
		if len(s.Words) > 2 && s.Words[0] == "git" && s.Words[1] == "check-ignore" && path != "" && slices.Contains(strings.Fields(r.Output()), path) {
			add(&l.Ignored, Line(resolve(resolve(l.Cwd, s.Dir), path), 400), maxChanges)
		}
	}
}
