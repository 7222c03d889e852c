package gitstate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/carryover/carryover/transcript/store"
)

// maxTrees bounds the processes that one digest starts.
const maxTrees = 8

// ReadAll describes the working tree that holds dir, those that hold the other
// folders, and the submodules of all. It leaves out any of which git cannot tell,
// and a tree around dir's own, such as a home folder under git.
func ReadAll(ctx context.Context, dir string, others, env []string) []State {
	var roots []string
	own, _ := findRoot(dir) // a folder above several repositories has none
	add := func(root string) {
		around := root != own && strings.HasPrefix(dir, root+string(filepath.Separator))
		if root != "" && !around && len(roots) < maxTrees && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	add(own)
	seen := map[string]bool{dir: true}
	for _, other := range others {
		if !seen[other] && ctx.Err() == nil {
			root, _ := findRoot(other)
			seen[other] = true
			add(root)
		}
	}
	for i := 0; i < len(roots); i++ {
		for _, sub := range submodules(roots[i]) {
			add(sub)
		}
	}
	states := make([]State, len(roots))
	var all sync.WaitGroup
	for i, root := range roots {
		all.Go(func() {
			defer func() { _ = recover() }()    // a panic would end a hook with status 2
			states[i], _ = Read(ctx, root, env) // the digest then says less
		})
	}
	all.Wait()
	return slices.DeleteFunc(states, func(s State) bool { return s.Root == "" })
}

// submodules returns those of a tree that are checked out. Each is asked apart,
// since git status would run the filters that a submodule configures.
func submodules(root string) (list []string) {
	data, _ := store.ReadFile(filepath.Join(root, ".gitmodules"), 1<<20) // most trees have none
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, "=")
		value = filepath.FromSlash(strings.Trim(strings.TrimSpace(value), `"`))
		if strings.TrimSpace(key) == "path" && filepath.IsLocal(value) && isRoot(filepath.Join(root, value)) {
			list = append(list, filepath.Join(root, value))
		}
	}
	return list
}
