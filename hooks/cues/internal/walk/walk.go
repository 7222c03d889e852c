// Package walk finds the MEMHOOKS.md files below a folder, leaving out what
// git would ignore. It runs no program.
package walk

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
)

// Files lists the files that a command on target covers, in path order: the
// target itself if it is a file, or else what lies below it, or with all what
// lies below its root. It enters hidden folders but not .git, and follows no
// symlink. An entry of the right name is listed whatever its type.
//
// globalIgnore is the user's global git ignore file. Each folder that could
// not be listed is a failure, and so is the end of ctx.
func Files(ctx context.Context, target plan.Target, all bool, globalIgnore string) (files []string, failures []cuefile.Diagnostic) {
	start := target.Dir
	if all {
		start = target.Root
	} else if target.Path != target.Dir {
		return []string{target.Path}, nil
	}
	w := walker{global: globalIgnore}
	var inherited rules
	for _, dir := range slices.Backward(plan.Ancestors(start)[1:]) {
		inherited = inherited.enter(dir, globalIgnore)
	}
	if err := w.visit(ctx, start, inherited); err != nil {
		w.fail(start, err)
	}
	return w.files, w.failures
}

type walker struct {
	global   string
	files    []string
	failures []cuefile.Diagnostic
}

// visit returns an error only to stop the whole walk.
func (w *walker) visit(ctx context.Context, dir string, inherited rules) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.fail(dir, err)
	}
	if slices.ContainsFunc(entries, changesRules) {
		inherited = inherited.enter(dir, w.global)
	}
	for _, entry := range entries {
		name := entry.Name()
		if name != cuefile.Name && (!entry.IsDir() || name == ".git") {
			continue
		}
		switch path := filepath.Join(dir, name); {
		case inherited.ignore(path, entry.IsDir()):
		case name == cuefile.Name:
			w.files = append(w.files, path)
		default:
			if err := w.visit(ctx, path, inherited); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walker) fail(dir string, err error) {
	w.failures = append(w.failures, cuefile.Finding(cuefile.WalkFailed, dir, "cannot search the folder: "+cuefile.Cause(err)))
}
