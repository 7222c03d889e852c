// Package plan works out which cues hold in a folder, by folding the
// MEMHOOKS.md files from its root down to it.
package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// Sourced is a value with the file that it came from.
type Sourced[T any] struct {
	Source string
	Value  T
}

// Omission is a query that does not apply, and why.
type Omission struct{ Source, Query, Reason string }

// Plan is what a target's chain of files comes to.
type Plan struct {
	Target             Target
	Sources            []string
	Scope, Sensitivity tree.Value               // a string, or null if unset
	Queries            []Sourced[cuefile.Query] // whatever their roles
	Effective          []Sourced[cuefile.Query] // those for Roles
	Entities           []Sourced[cuefile.Item]
	Resources          []Sourced[cuefile.Item]
	Tags, Exclude      []string
	Backends           tree.Value
	Guidance           []Sourced[string]
	Roles              []string
	Omitted            []Omission
}

// Resolver makes plans, and reads each file once however many plans need it.
type Resolver struct {
	RootVariable *string  // MEMHOOKS_ROOT, or nil if unset
	Roles        []string // none means that every query is effective
	loaded       map[string]loaded
}

type loaded struct {
	file *cuefile.File
	err  error
}

// Resolve returns the plan for a file or folder. One error anywhere in the
// chain fails it, with that cuefile.Diagnostic.
func (r *Resolver) Resolve(ctx context.Context, path string) (*Plan, error) {
	target, err := Locate(path, r.RootVariable)
	if err != nil {
		return nil, err
	}
	var files []*cuefile.File
	for _, file := range target.Chain() {
		l := r.load(ctx, file)
		if l.err != nil {
			return nil, l.err
		}
		files = append(files, l.file)
	}
	return Fold(target, files, r.Roles), nil
}

// load stops waiting when ctx ends, since parsing cannot be interrupted and
// the largest file takes longer than a hook may.
func (r *Resolver) load(ctx context.Context, path string) loaded {
	if err := ctx.Err(); err != nil {
		return loaded{err: err}
	}
	if l, ok := r.loaded[path]; ok {
		return l
	}
	done := make(chan loaded, 1)
	go func() {
		defer func() {
			// No caller could recover from a panic on this goroutine.
			if p := recover(); p != nil {
				done <- loaded{err: cuefile.Finding(cuefile.Unreadable, path, fmt.Sprint("internal error: ", p))}
			}
		}()
		f, found := cuefile.Load(path)
		done <- loaded{f, cuefile.FirstError(found)}
	}()
	select {
	case <-ctx.Done():
		return loaded{err: ctx.Err()}
	case l := <-done:
		if r.loaded == nil {
			r.loaded = map[string]loaded{}
		}
		r.loaded[path] = l
		return l
	}
}

// Fold makes the plan of a chain of files, the root's first.
func Fold(target Target, files []*cuefile.File, roles []string) *Plan {
	p := &Plan{Backends: tree.MapOf()}
	for _, f := range files {
		if !f.Inherits {
			for _, q := range p.Queries {
				p.omit(q, "inheritance_cut")
			}
			p = &Plan{Backends: tree.MapOf(), Omitted: p.Omitted}
		}
		p.add(f)
	}
	p.Target, p.Roles = target, roles
	isActive := func(role string) bool { return slices.Contains(roles, role) }
	for _, q := range p.Queries {
		if len(roles) == 0 || len(q.Value.Roles) == 0 || slices.ContainsFunc(q.Value.Roles, isActive) {
			p.Effective = append(p.Effective, q)
		} else {
			p.omit(q, "role_mismatch")
		}
	}
	return p
}

func (p *Plan) add(f *cuefile.File) {
	p.Sources = append(p.Sources, f.Path)
	if f.Scope.Kind != tree.Null {
		p.Scope = f.Scope
	}
	if f.Sensitivity.Kind != tree.Null {
		p.Sensitivity = f.Sensitivity
	}
	p.Tags, p.Exclude = tree.UnionStrings(p.Tags, f.Tags), tree.UnionStrings(p.Exclude, f.Exclude)
	p.Backends = tree.Merge(p.Backends, f.Backends).Sorted()
	p.addQueries(f)
	p.Entities, p.Resources = addItems(p.Entities, f.Path, f.Entities), addItems(p.Resources, f.Path, f.Resources)
	if f.Guidance != "" {
		p.Guidance = append(p.Guidance, Sourced[string]{f.Path, f.Guidance})
	}
}

// addQueries appends a file's queries. One with the text of an earlier query
// takes its place, and nothing else from it.
func (p *Plan) addQueries(f *cuefile.File) {
	index := make(map[string]int, len(p.Queries))
	for i, q := range p.Queries {
		index[strings.TrimSpace(q.Value.Text)] = i
	}
	for _, q := range f.Queries {
		text, sourced := strings.TrimSpace(q.Text), Sourced[cuefile.Query]{f.Path, q}
		if i, ok := index[text]; ok {
			p.omit(p.Queries[i], "overridden")
			p.Queries[i] = sourced
		} else {
			index[text] = len(p.Queries)
			p.Queries = append(p.Queries, sourced)
		}
	}
}

func addItems(have []Sourced[cuefile.Item], source string, items []cuefile.Item) []Sourced[cuefile.Item] {
	more := make([]Sourced[cuefile.Item], len(items))
	for i, item := range items {
		more[i] = Sourced[cuefile.Item]{source, item}
	}
	return tree.Union(have, more, func(s Sourced[cuefile.Item]) string { return s.Value.Identity() })
}

func (p *Plan) omit(q Sourced[cuefile.Query], reason string) {
	p.Omitted = append(p.Omitted, Omission{q.Source, q.Value.Text, reason})
}

// Bare returns values without their sources.
func Bare[T any](sourced []Sourced[T]) []T {
	values := make([]T, len(sourced))
	for i, s := range sourced {
		values[i] = s.Value
	}
	return values
}
