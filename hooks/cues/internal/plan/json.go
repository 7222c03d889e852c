package plan

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// Version names the plan's JSON format.
const Version = "memhooks/plan-v1"

// maxRepeated bounds the cues that effective queries repeat. Each carries all
// of its folder's, so a small file can describe a plan of gigabytes.
const maxRepeated = 8 << 20

// JSON returns the plan as memhooks/plan-v1.
func (p *Plan) JSON() ([]byte, error) {
	v, err := p.Value()
	if err != nil {
		return nil, err
	}
	compact, err := v.JSON()
	if err != nil {
		return nil, fmt.Errorf("cannot write the plan: %w", err)
	}
	var out bytes.Buffer
	err = json.Indent(&out, append(compact, '\n'), "", "  ")
	return out.Bytes(), err
}

// Value returns the fields of memhooks/plan-v1, in order.
func (p *Plan) Value() (tree.Value, error) {
	effective, err := p.effective()
	item := func(s Sourced[cuefile.Item]) tree.Value { return sourced(s.Source, s.Value.Value) }
	return tree.MapOf(
		tree.Pair("plan_version", tree.Text(Version)),
		tree.Pair("omitted_queries", tree.Each(p.Omitted, func(o Omission) tree.Value {
			return tree.MapOf(tree.Pair("source", tree.Text(o.Source)), tree.Pair("query", tree.Text(o.Query)), tree.Pair("reason", tree.Text(o.Reason)))
		})),
		tree.Pair("root", tree.Text(p.Target.Root)),
		tree.Pair("target", tree.Text(p.Target.Path)),
		tree.Pair("sources", tree.Texts(p.Sources)),
		tree.Pair("scope", p.Scope),
		tree.Pair("sensitivity", p.Sensitivity),
		tree.Pair("recall_queries", tree.Each(p.Queries, func(s Sourced[cuefile.Query]) tree.Value { return sourced(s.Source, s.Value.Value) })),
		tree.Pair("entities", tree.Each(p.Entities, item)),
		tree.Pair("resources", tree.Each(p.Resources, item)),
		tree.Pair("tags", tree.Texts(p.Tags)),
		tree.Pair("exclude", tree.Texts(p.Exclude)),
		tree.Pair("backends", p.Backends),
		tree.Pair("guidance", tree.Each(p.Guidance, func(s Sourced[string]) tree.Value { return sourced(s.Source, tree.Text(s.Value)) })),
		tree.Pair("active_roles", tree.Texts(p.Roles)),
		tree.Pair("effective_queries", effective),
	), err
}

func sourced(source string, v tree.Value) tree.Value {
	return tree.MapOf(tree.Pair("source", tree.Text(source)), tree.Pair("value", v))
}

func (p *Plan) effective() (tree.Value, error) {
	entities, resources := Bare(p.Entities), Bare(p.Resources)
	shared := tree.ListOf(cuefile.Values(entities), cuefile.Values(resources), tree.Texts(p.Tags), p.Backends)
	if len(shared.Identity())*len(p.Effective) > maxRepeated {
		return tree.Value{}, fmt.Errorf("cannot write the plan: its %d queries would repeat their folder's entities, resources, tags and backends past the limit of %d MiB",
			len(p.Effective), maxRepeated>>20)
	}
	return tree.Each(p.Effective, func(s Sourced[cuefile.Query]) tree.Value {
		q := s.Value
		return tree.MapOf(
			tree.Pair("source", tree.Text(s.Source)),
			tree.Pair("query", tree.Text(q.Text)),
			tree.Pair("priority", q.Priority),
			tree.Pair("roles", tree.Texts(q.Roles)),
			tree.Pair("entities", cuefile.Values(tree.Union(entities, q.Entities, cuefile.Item.Identity))),
			tree.Pair("resources", cuefile.Values(tree.Union(resources, q.Resources, cuefile.Item.Identity))),
			tree.Pair("tags", tree.Texts(tree.UnionStrings(p.Tags, q.Tags))),
			tree.Pair("backends", tree.Merge(p.Backends, q.Backends).Sorted()),
		)
	}), nil
}
