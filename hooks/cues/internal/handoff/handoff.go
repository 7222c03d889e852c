package handoff

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

const (
	maxFiles = 64
	maxRoles = 32
)

// Limits bound a handoff, in Unicode code points.
type Limits struct {
	Chars         int // the whole text
	GuidanceChars int // each block of guidance
}

type request struct {
	Event string   `json:"hook_event_name"`
	Cwd   string   `json:"cwd"`
	Files []string `json:"active_files"`
	Roles []string `json:"active_roles"`
}

// Context returns the text to inject for a pre_llm_call payload, which is
// empty if there is nothing to say. There can be both a text and an error:
// one folder's invalid file does not cost the others their cues.
func Context(ctx context.Context, payload []byte, rootVariable *string, limits Limits) (string, error) {
	var req request
	if err := json.Unmarshal(payload, &req); err != nil {
		return "", fmt.Errorf("standard input is not a pre_llm_call payload: %w", err)
	}
	if req.Event != "pre_llm_call" {
		return "", nil
	}
	if err := req.check(); err != nil {
		return "", err
	}
	plans, problems := req.plans(ctx, &plan.Resolver{RootVariable: rootVariable, Roles: req.Roles})
	if err := ctx.Err(); err != nil {
		return "", fmt.Errorf("resolving took too long: %w", err)
	}
	if len(plans) == 0 {
		return "", errors.Join(problems...)
	}
	body, err := describe(plans)
	if err != nil {
		return "", err
	}
	text, err := fit(body, limits)
	return text, errors.Join(append(problems, err)...)
}

func (r request) check() error {
	isBlank := func(s string) bool { return strings.TrimSpace(s) == "" }
	switch {
	case isBlank(r.Cwd):
		return errors.New("the payload has no cwd")
	case len(r.Files) > maxFiles || slices.ContainsFunc(r.Files, isBlank):
		return fmt.Errorf("active_files must hold at most %d paths, none of them blank", maxFiles)
	case len(r.Roles) > maxRoles || slices.ContainsFunc(r.Roles, isBlank):
		return fmt.Errorf("active_roles must hold at most %d roles, none of them blank", maxRoles)
	}
	return nil
}

// plans resolves the active files' folders, or the working folder if no active
// file lies in its root.
func (r request) plans(ctx context.Context, resolver *plan.Resolver) ([]*plan.Plan, []error) {
	home, err := resolver.Resolve(ctx, r.Cwd)
	if err != nil {
		return nil, []error{err}
	}
	var folders []string
	for _, file := range r.Files {
		path, info, err := plan.Real(plan.From(home.Target.Dir, file))
		if err == nil && info.Mode().IsRegular() && plan.Within(home.Target.Root, path) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	if len(folders) == 0 && len(home.Sources) > 0 {
		return []*plan.Plan{home}, nil
	}
	return resolver.Active(ctx, home.Target.Root, folders)
}

func describe(plans []*plan.Plan) (tree.Value, error) {
	var scopes []tree.Value
	for _, p := range plans {
		v, err := p.Value()
		if err != nil {
			return v, err
		}
		v = v.With("recall_queries", masked(v.Get("effective_queries"), "query")).
			With("omitted_queries", masked(v.Get("omitted_queries"), "query")).
			With("guidance", masked(v.Get("guidance"), "value"))
		scopes = append(scopes, v)
	}
	if len(scopes) == 1 {
		return pick(scopes[0], "plan_version root target sources scope sensitivity recall_queries entities resources tags exclude backends guidance omitted_queries"), nil
	}
	contexts := tree.MapOf()
	for i, scope := range scopes {
		contexts = contexts.With(strconv.Itoa(i), pick(scope, "target scope sensitivity exclude entities resources tags backends"))
	}
	return pick(scopes[0], "plan_version root").
		With("sources", union(scopes, "sources")).
		With("targets", tree.Each(scopes, func(scope tree.Value) tree.Value { return scope.Get("target") })).
		With("contexts", contexts).
		With("recall_queries", fold(scopes, "recall_queries")).
		With("guidance", fold(scopes, "guidance")).
		With("omitted_queries", union(scopes, "omitted_queries")), nil
}

// masked takes secrets and hidden characters out of one key of each item. Only
// prose gets this: an exclusion or a setting works only as it was written.
func masked(list tree.Value, key string) tree.Value {
	return tree.Each(list.Items, func(item tree.Value) tree.Value {
		return item.With(key, tree.Text(redact.Clean(item.Get(key).Text)))
	})
}

func pick(v tree.Value, keys string) tree.Value {
	picked := tree.MapOf()
	for key := range strings.FieldsSeq(keys) {
		picked = picked.With(key, v.Get(key))
	}
	return picked
}

func union(scopes []tree.Value, key string) tree.Value {
	var items []tree.Value
	for _, scope := range scopes {
		items = tree.Union(items, scope.Get(key).Items, tree.Value.Identity)
	}
	return tree.ListOf(items...)
}

// fold lists the items of every scope, each with the ids of its contexts. Equal
// items are listed once, but only where the same rules of retrieval apply.
func fold(scopes []tree.Value, key string) tree.Value {
	type identity struct{ rules, item string }
	var items []tree.Value
	index := map[identity]int{}
	for n, scope := range scopes {
		rules := pick(scope, "scope sensitivity exclude backends").Identity()
		for _, item := range scope.Get(key).Items {
			id := identity{rules, item.Identity()}
			i, ok := index[id]
			if !ok {
				i, index[id], items = len(items), len(items), append(items, item)
			}
			items[i] = items[i].With("contexts", tree.Texts(append(items[i].Get("contexts").Strings(), strconv.Itoa(n))))
		}
	}
	return tree.ListOf(items...)
}
