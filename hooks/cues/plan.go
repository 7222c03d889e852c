package cues

import (
	"context"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// Plan is the cues that hold in one folder. Its paths are absolute and free of
// symlinks, and its text is the repository's.
type Plan struct {
	Root, Folder string
	Target       string   // Folder, or the file in it that was asked about
	Sources      []string // the files that count, the root's first
	Cues         []Cue    // for the active roles, in file order and not by priority
	Exclude      []string // text that no answer to these cues may contain
	Sensitivity  string   // the nearest label, or empty
	Guidance     []Guidance
	Terms        // those of every cue here

	resolved *plan.Plan
}

// Cue is one question of a plan.
type Cue struct {
	Question string
	Priority *float64 // from 0 to 1, or nil if the file gives none
	Roles    []string // none means all
	Source   string   // the file that asks it
	Terms             // its own, which add to the plan's
}

// Terms are the names that go with a question.
type Terms struct {
	Entities, Resources, Tags []string
	Backends                  []string // the providers that have settings
}

// Guidance is the prose of one file. In a plan, the nearest file's is last.
type Guidance struct{ Source, Text string }

// Explain returns the plan for a file or folder. With no roles, every cue is in
// it. An invalid file anywhere in its chain fails it with a [Diagnostic].
func Explain(ctx context.Context, env Env, path string, roles []string) (Plan, error) {
	resolver := plan.Resolver{RootVariable: env.Root, Roles: roles}
	p, err := resolver.Resolve(ctx, path)
	if err != nil {
		return Plan{}, err
	}
	return newPlan(p), nil
}

// JSON returns a plan from Explain as memhooks/plan-v1.
func (p Plan) JSON() ([]byte, error) { return p.resolved.JSON() }

func newPlan(p *plan.Plan) Plan {
	out := Plan{
		Root: p.Target.Root, Folder: p.Target.Dir, Target: p.Target.Path,
		Sources: p.Sources, Exclude: p.Exclude, Sensitivity: p.Sensitivity.Text,
		Terms:    newTerms(plan.Bare(p.Entities), plan.Bare(p.Resources), p.Tags, p.Backends),
		resolved: p,
	}
	for _, s := range p.Effective {
		q := s.Value
		cue := Cue{Question: q.Text, Roles: q.Roles, Source: s.Source, Terms: newTerms(q.Entities, q.Resources, q.Tags, q.Backends)}
		if priority, ok := q.Priority.Float(); ok {
			cue.Priority = &priority
		}
		out.Cues = append(out.Cues, cue)
	}
	for _, g := range p.Guidance {
		out.Guidance = append(out.Guidance, Guidance{g.Source, g.Value})
	}
	return out
}

func newTerms(entities, resources []cuefile.Item, tags []string, backends tree.Value) Terms {
	t := Terms{Tags: tags}
	for _, item := range entities {
		t.Entities = append(t.Entities, item.Name)
	}
	for _, item := range resources {
		t.Resources = append(t.Resources, item.Name)
	}
	for _, provider := range backends.Fields {
		t.Backends = append(t.Backends, provider.Key.Text)
	}
	return t
}
