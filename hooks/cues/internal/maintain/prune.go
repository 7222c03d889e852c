package maintain

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
	"github.com/carryover/carryover/hooks/cues/internal/walk"
)

// autoTag marks the queries that are ours to prune.
const autoTag = "memhooks:auto"

// Pruned counts what Prune removed, or would have.
type Pruned struct {
	Files     int  `json:"hooks_changed"`
	Resources int  `json:"resources_removed"`
	Queries   int  `json:"queries_removed"`
	DryRun    bool `json:"dry_run"`
}

// Prune drops the files that are gone from generated queries, and then each
// such query that has no resources. It stops at the first invalid file.
func Prune(ctx context.Context, target plan.Target, all, dryRun bool, globalIgnore string) (Pruned, error) {
	count := Pruned{DryRun: dryRun}
	if err := requireEnabled(target); err != nil {
		return count, err
	}
	files, failures := walk.Files(ctx, target, all, globalIgnore)
	if err := cuefile.FirstError(failures); err != nil {
		return count, err
	}
	for _, path := range files {
		changed, err := edit{path: path, dryRun: dryRun, change: func(queries []tree.Value) []tree.Value {
			return count.prune(queries, roots(target.Root, path))
		}}.apply()
		if err != nil {
			return count, err
		}
		if changed {
			count.Files++
		}
	}
	return count, nil
}

// roots lists the folders that a file's resources may be named from. A file in
// a submodule may have been written from the submodule's root, and its names
// are not stale just because they mean nothing from ours.
func roots(root, path string) []string {
	if own, err := plan.Locate(filepath.Dir(path), nil); err == nil && own.Root != root && plan.Within(root, own.Root) {
		return []string{root, own.Root}
	}
	return []string{root}
}

func (count *Pruned) prune(queries []tree.Value, roots []string) []tree.Value {
	var kept []tree.Value
	for _, q := range queries {
		if !isGenerated(q) {
			kept = append(kept, q)
			continue
		}
		all := q.Get("resources").Items
		live := slices.DeleteFunc(slices.Clone(all), func(r tree.Value) bool { return isFile(r) && isStale(r.Get("name").Text, roots) })
		count.Resources += len(all) - len(live)
		if len(live) == 0 {
			count.Queries++
			continue
		}
		kept = append(kept, set(q, "resources", tree.ListOf(live...)))
	}
	return kept
}

func isGenerated(q tree.Value) bool { return slices.Contains(q.Get("tags").Strings(), autoTag) }

func isFile(resource tree.Value) bool { return resource.Get("kind").Text == "file" }

// isStale reports whether name is no file inside any root. A file that we may
// not look at is not known to be gone.
func isStale(name string, roots []string) bool {
	return !slices.ContainsFunc(roots, func(root string) bool {
		path, info, err := plan.Real(plan.From(root, name))
		return errors.Is(err, fs.ErrPermission) || err == nil && info.Mode().IsRegular() && plan.Within(root, path)
	})
}
