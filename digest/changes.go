package digest

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/digest/internal/gitstate"
	"github.com/carryover/carryover/digest/internal/ledger"
)

const (
	maxEdits = 8 // of one repository
	maxPath  = 120
)

// Worktree is what git says of some working trees now.
type Worktree struct{ states []gitstate.State }

// ReadWorktree asks the git on env's PATH about the repository of dir and its
// submodules, and runs nothing that they configure. It returns nil if git cannot
// answer before ctx ends.
func ReadWorktree(ctx context.Context, dir string, env []string) *Worktree {
	return ReadWorktrees(ctx, []string{dir}, env)
}

// ReadWorktrees is ReadWorktree for the working folder, and others after it.
func ReadWorktrees(ctx context.Context, dirs, env []string) *Worktree {
	if len(dirs) > 0 {
		if states := gitstate.ReadAll(ctx, dirs[0], dirs[1:], env); len(states) > 0 {
			return &Worktree{states}
		}
	}
	return nil
}

// Worked returns the folders in which the session has edited a file or run a
// command, the latest of each first.
func (l *Ledger) Worked() (dirs []string) {
	for _, f := range slices.Backward(l.facts.Files) {
		if f.Edited > 0 {
			dirs = append(dirs, filepath.FromSlash(path.Dir(f.Path)))
		}
	}
	for _, run := range slices.Backward(l.facts.Runs) {
		dirs = append(dirs, filepath.FromSlash(run.Dir))
	}
	return slices.Compact(dirs)
}

// changes offers what git reports and, of files that git does not cover, that they were edited.
func (b *builder) changes() {
	var states []gitstate.State
	if b.Worktree != nil && b.Acted { // or else the changes are somebody else's
		if w := b.Worktree(); w != nil {
			states = w.states
		}
	}
	for _, s := range states {
		b.repository(s)
	}
	var edited []ledger.File
	for _, f := range b.Files {
		covered := slices.ContainsFunc(states, func(s gitstate.State) bool { return ledger.Within(filepath.ToSlash(s.Root), f.Path) })
		if f.Edited > 0 && !covered && b.InProject(f.Path) {
			edited = append(edited, f)
		}
	}
	slices.SortFunc(edited, func(x, y ledger.File) int { return cmp.Compare(y.Edited, x.Edited) })
	b.files("Edited in this session, latest first", edited)
}

func (b *builder) repository(s gitstate.State) {
	root, where := filepath.ToSlash(s.Root), ""
	if root != b.Cwd && !ledger.Within(root, b.Cwd) {
		where = " in " + ledger.Line(b.Short(root), maxPath)
	}
	used := map[string]ledger.File{}
	for _, f := range b.Files {
		used[f.Path] = f
	}
	dirty := make([]ledger.File, len(s.Dirty))
	for i, name := range s.Dirty {
		name = filepath.ToSlash(name)
		dirty[i] = ledger.File{Path: name, Edited: used[name].Edited, Origin: ledger.Origin{UUID: cmp.Or(used[name].UUID, b.Now.UUID), Offset: b.Now.Offset}}
	}
	slices.SortStableFunc(dirty, func(x, y ledger.File) int { return cmp.Compare(y.Edited, x.Edited) })
	b.files("Uncommitted"+where+", by git", dirty)
	if s.Ahead > 0 {
		text := "Not pushed" + where + ", by git: " + count(s.Ahead, "commit") + " on " + code(ledger.Line(cmp.Or(s.Branch, "a detached HEAD"), maxPath))
		b.offer(Candidate{Item: Item{Kind: Git, Text: text, Record: b.Now.Record()}, rank: rankChange}, root+"\x00"+s.Branch)
	}
}

// files offers the first few that the summary does not name, for one line.
func (b *builder) files(label string, list []ledger.File) {
	const looked = 200 // of a tree that may have many thousands
	first, shown, named := len(b.candidates), 0, false
	for _, f := range list[:min(len(list), looked)] {
		c := Candidate{Item: Item{Kind: Edit, Text: ledger.Line(b.Short(f.Path), maxPath), Record: f.Record()}, rank: rankChange}
		known := b.summary.names(path.Base(f.Path))
		if named = named || known; b.offer(c, f.Path, b.present(f.Origin), inSummary.when(known), noRoom.when(shown == maxEdits)) {
			shown++
		}
	}
	b.unlisted += max(0, len(list)-looked)
	if named {
		label += " (besides those that the summary names)"
	}
	for i := first; i < len(b.candidates); i++ {
		b.candidates[i].label = label + ": "
	}
}
