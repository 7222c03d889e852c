package cues

import (
	"context"

	"github.com/carryover/carryover/hooks/cues/internal/maintain"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
)

// ErrArgument is wrapped by the error for malformed input to Add or Event.
const ErrArgument = maintain.ErrArgument

// Note is a cue to add, as it is given on a command line.
type Note = maintain.Note

// Pruned counts what Prune removed.
type Pruned = maintain.Pruned

// Init gives the root of path a MEMHOOKS.md, or checks the one that it has,
// and returns its path. The other edits need that file.
func Init(env Env, path string) (string, error) {
	target, err := plan.Locate(path, env.Root)
	if err != nil {
		return "", err
	}
	return maintain.Init(target)
}

// Add puts a cue into the nearest file at or above dir, merging it with one of
// the same words, and returns the file's path.
func Add(env Env, dir string, note Note) (string, error) {
	addition, err := maintain.ParseNote(note)
	if err != nil {
		return "", err
	}
	target, err := plan.Locate(dir, env.Root)
	if err != nil {
		return "", err
	}
	return maintain.Add(target, addition)
}

// Remove takes a cue out of the nearest file at or above dir, and reports
// whether it was there.
func Remove(env Env, dir, question string, dryRun bool) (bool, error) {
	target, err := plan.Locate(dir, env.Root)
	if err != nil {
		return false, err
	}
	return maintain.Remove(target, question, dryRun)
}

// Prune drops the files that are gone from the cues that Event wrote. It
// covers the same files as Validate.
func Prune(ctx context.Context, env Env, path string, all, dryRun bool) (Pruned, error) {
	target, err := plan.Locate(path, env.Root)
	if err != nil {
		return Pruned{}, err
	}
	return maintain.Prune(ctx, target, all, dryRun, env.GlobalIgnore)
}

// Event lists the files of a post_tool_call or PostToolUse payload in their
// folders' MEMHOOKS.md files, and returns how many of those it wrote.
func Event(env Env, payload []byte) (int, error) {
	return maintain.Event(payload, env.Root, env.AutoPaths)
}
