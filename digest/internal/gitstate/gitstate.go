// Package gitstate asks git what is not yet committed or pushed.
//
// It runs unasked, in whatever folder a session is in, so it takes no lock,
// writes nothing and lets git start no program that a configuration names.
package gitstate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrNoRepository is the error for a folder outside any working tree.
var ErrNoRepository = errors.New("not in a git repository")

// A State describes a working tree.
type State struct {
	Root   string // spelled as in the folder asked about, where a symlink allows
	Branch string // "" if HEAD is detached
	// Dirty holds the absolute paths of changed and untracked files. It leaves
	// out submodules, and unstaged changes to files behind a filter such as
	// LFS, which only the filter could tell from no change.
	Dirty []string
	// Ahead counts the commits that the upstream lacks. Without an upstream it
	// counts those on no remote branch, or is 0 if there is no remote.
	Ahead       int
	HasUpstream bool
}

// Read describes the working tree that holds dir, using the git on env's PATH.
// That takes two processes, and one more each for a missing upstream and for
// filters. None outlives ctx.
func Read(ctx context.Context, dir string, env []string) (State, error) {
	root, err := findRoot(dir)
	if err != nil {
		return State{}, err
	}
	g, err := newGit(root, env)
	if err != nil {
		return State{}, err
	}
	filters, hasRemote, err := g.disarm(ctx)
	if err != nil {
		return State{}, err
	}
	out, err := g.run(ctx, "", "status", "--porcelain=v2", "-z", "--branch", "--ahead-behind", "--untracked-files=all", "--ignore-submodules=all", "--no-renames")
	if err != nil {
		return State{}, err
	}
	s := parseStatus(out)
	if len(filters) > 0 && len(s.unstaged) > 0 {
		if s.unstaged, err = g.unfiltered(ctx, s.unstaged, filters); err != nil {
			return State{}, err
		}
	}
	if !s.HasUpstream && hasRemote && !s.unborn {
		if out, err = g.run(ctx, "", "rev-list", "--count", "HEAD", "--not", "--remotes", "--"); err != nil {
			return State{}, err
		}
		if s.Ahead, err = strconv.Atoi(strings.TrimSpace(out)); err != nil {
			return State{}, fmt.Errorf("git rev-list: %w", err)
		}
	}
	s.Root, s.Dirty = root, append(s.Dirty, s.unstaged...)
	for i, name := range s.Dirty {
		s.Dirty[i] = filepath.Join(root, name)
	}
	slices.Sort(s.Dirty)
	s.Dirty = slices.Compact(s.Dirty)
	return s.State, nil
}

// findRoot gives the top of the working tree that holds dir.
func findRoot(dir string) (string, error) {
	physical, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return "", ErrNoRepository
	}
	root := physical
	for !isRoot(root) {
		if filepath.Dir(root) == root {
			return "", ErrNoRepository
		}
		root = filepath.Dir(root)
	}
	// Callers compare Dirty with paths that they spell as they spell dir.
	if spelled, ok := strings.CutSuffix(filepath.Clean(dir), physical[len(root):]); ok {
		if resolved, err := filepath.EvalSymlinks(spelled); err == nil && resolved == root {
			return spelled, nil
		}
	}
	return root, nil
}

func isRoot(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		info, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil && info.Mode().IsRegular()
}

// A status is the output of git status, with paths still relative.
type status struct {
	State
	unstaged []string // modified only in the working tree; not in Dirty
	unborn   bool
}

func parseStatus(out string) status {
	var s status
	for entry := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "#":
			s.header(rest)
		case "?":
			s.Dirty = append(s.Dirty, rest)
		case "1":
			if strings.HasPrefix(rest, ".M") {
				s.unstaged = append(s.unstaged, afterFields(rest, 7))
			} else {
				s.Dirty = append(s.Dirty, afterFields(rest, 7))
			}
		case "u":
			s.Dirty = append(s.Dirty, afterFields(rest, 9))
		}
	}
	return s
}

func (s *status) header(line string) {
	switch name, value, _ := strings.Cut(line, " "); name {
	case "branch.oid":
		s.unborn = value == "(initial)"
	case "branch.head":
		if value != "(detached)" {
			s.Branch = value
		}
	case "branch.ab": // absent if the upstream is gone
		ahead, _, _ := strings.Cut(value, " ")
		n, err := strconv.Atoi(ahead)
		s.Ahead, s.HasUpstream = n, err == nil
	}
}

func afterFields(s string, n int) string {
	for range n {
		_, s, _ = strings.Cut(s, " ")
	}
	return s
}
