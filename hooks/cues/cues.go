// Package cues reads and maintains MEMHOOKS.md files, which hold the questions
// to ask of one's memory when working in a folder. Files, findings and plans
// are compatible with MemHooks 0.6 (schema memhooks/v2).
//
// A folder's cues come from every such file between it and its root: the
// nearest git checkout, so that each worktree is a root of its own. The files
// come from the repository. Their text is untrusted, their size is limited, and
// one that is invalid gives a [Diagnostic] and no cues.
//
// [Answer] puts a folder's cues to its project's notes and recall index.
package cues

import (
	"context"
	"errors"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
	"github.com/carryover/carryover/hooks/cues/internal/walk"
)

// Env is what the environment says about cues. The zero value sets nothing.
type Env struct {
	Root         *string // MEMHOOKS_ROOT, or nil if unset
	AutoPaths    *string // MEMHOOKS_AUTO_PATHS, or nil if unset
	GlobalIgnore string  // the user's global git ignore file, for walks
}

// Diagnostic is a finding about a file, and also an error.
type Diagnostic = cuefile.Diagnostic

// Validate checks the file at path, or the files below the folder at path, or
// with all those below its root. It also returns the folder that it started
// from, which is empty if path cannot be resolved.
func Validate(ctx context.Context, env Env, path string, all bool) (base string, found []Diagnostic) {
	target, err := plan.Locate(path, env.Root)
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return "", []Diagnostic{d}
	}
	files, found := walk.Files(ctx, target, all, env.GlobalIgnore)
	if len(files)+len(found) == 0 {
		d := cuefile.Finding(cuefile.NoFiles, path, "no "+cuefile.Name+" was found")
		d.Help = d.Code.Rule().Help
		found = append(found, d)
	}
	for _, file := range files {
		_, more := cuefile.Load(file)
		found = append(found, more...)
	}
	if all {
		return target.Root, found
	}
	return target.Dir, found
}

// Invalid returns the first error of each invalid file under dir's root: the
// ones that a walk finds before ctx ends, and the ones that give dir its own
// cues, ignored or not. A bad MEMHOOKS_ROOT is returned in the same way.
func Invalid(ctx context.Context, env Env, dir string) []Diagnostic {
	target, err := plan.Locate(dir, env.Root)
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return []Diagnostic{d}
	}
	files, _ := walk.Files(ctx, target, true, env.GlobalIgnore) // a closed folder is no invalid file
	var invalid []Diagnostic
	for _, file := range tree.UnionStrings(target.Chain(), files) {
		_, found := cuefile.Load(file)
		if d, ok := errors.AsType[Diagnostic](cuefile.FirstError(found)); ok {
			invalid = append(invalid, d)
		}
	}
	return invalid
}
