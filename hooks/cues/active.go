package cues

import (
	"context"
	"errors"
	"slices"

	"github.com/carryover/carryover/hooks/cues/internal/plan"
)

// Present reports whether any MEMHOOKS.md bears on a file or folder. It costs
// a few stat calls for each name in the path, and opens nothing.
func Present(env Env, path string) bool {
	target, err := plan.Locate(path, env.Root)
	return err == nil && len(target.Chain()) > 0
}

// activePlans returns the plans of the first eight folders in use, which are
// absolute or named from cwd. It passes over a folder that is missing or not of
// cwd's project. One without a MEMHOOKS.md over it gives no plan.
//
// The plans are good even with an error, which is for the log: it joins the
// diagnostics of the folders that gave no plan and, if it ended, ctx's error.
func activePlans(ctx context.Context, env Env, cwd string, folders, roles []string) (plans []Plan, _ error) {
	home, err := plan.Locate(cwd, env.Root)
	if err != nil {
		return nil, err
	}
	checkout, resolver := plan.Checkout(home.Dir), plan.Resolver{RootVariable: env.Root, Roles: roles}
	var dirs []string
	var problems []error
	for _, folder := range folders {
		dir, ok := plan.FolderUnder(home.Root, plan.From(home.Dir, folder))
		if !ok || slices.Contains(dirs, dir) || plan.Checkout(dir) != checkout {
			continue
		}
		switch p, err := resolver.Resolve(ctx, dir); {
		case err == nil && len(p.Sources) > 0:
			plans = append(plans, withoutStrangers(newPlan(p), checkout))
		case err != nil && !slices.Contains(problems, err):
			problems = append(problems, err)
		}
		if dirs = append(dirs, dir); len(dirs) == plan.MaxFolders || ctx.Err() != nil {
			break
		}
	}
	return plans, errors.Join(problems...)
}

// withoutStrangers drops what another repository asks, which MEMHOOKS_ROOT can
// put above a checkout. Its exclusions and its sensitivity still hold.
func withoutStrangers(p Plan, checkout string) Plan {
	strangers := slices.DeleteFunc(slices.Clone(p.Sources), func(source string) bool {
		if checkout == "" || plan.Within(checkout, source) {
			return true
		}
		return plan.Checkout(source) == ""
	})
	if len(strangers) > 0 {
		p.Cues = slices.DeleteFunc(p.Cues, func(c Cue) bool { return slices.Contains(strangers, c.Source) })
		p.Guidance = slices.DeleteFunc(p.Guidance, func(g Guidance) bool { return slices.Contains(strangers, g.Source) })
		p.Terms = Terms{}
	}
	return p
}
