package plan

import (
	"context"
	"slices"
)

// MaxFolders is how many folders Active resolves.
const MaxFolders = 8

// Active returns the plans of the folders in use under root, in the order
// given. It skips a folder that is missing, outside root or above another of
// them, and takes the first MaxFolders of the rest. Of those, one without
// files, with a root of its own or with an invalid file gives no plan.
//
// The errors of the last kind are returned beside the plans. So is ctx's error,
// once it ends the work.
func (r *Resolver) Active(ctx context.Context, root string, folders []string) (plans []*Plan, problems []error) {
	var inside []string
	for _, folder := range folders {
		if err := ctx.Err(); err != nil {
			return nil, []error{err}
		}
		if dir, ok := FolderUnder(root, folder); ok && !slices.Contains(inside, dir) {
			inside = append(inside, dir)
		}
	}
	for _, dir := range deepest(inside) {
		p, err := r.Resolve(ctx, dir)
		switch {
		case err != nil && ctx.Err() != nil:
			return plans, append(problems, ctx.Err())
		case err != nil:
			if !slices.Contains(problems, err) {
				problems = append(problems, err)
			}
		case p.Target.Root == root && len(p.Sources) > 0:
			plans = append(plans, p)
		}
	}
	return plans, problems
}

// deepest keeps the first folders that have none of the others below them.
func deepest(dirs []string) []string {
	above := map[string]bool{}
	for _, dir := range dirs {
		for _, parent := range Ancestors(dir)[1:] {
			above[parent] = true
		}
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return above[dir] })
	return dirs[:min(len(dirs), MaxFolders)]
}
