package maintain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/plan"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// ErrArgument is wrapped by the error for input that makes no sense whatever
// is on disk.
const ErrArgument = constantError("malformed argument")

// constantError needs no initialising when a hook starts.
type constantError string

func (e constantError) Error() string { return string(e) }

// Note is a cue to add, as it is given on a command line.
type Note struct {
	Query     string
	Priority  *float64
	Roles     []string
	Entities  []string // each a name or a JSON object
	Resources []string // likewise
	Tags      []string
	Backends  string // a JSON object
}

// Addition is a Note whose arguments have been read.
type Addition struct {
	text                             string
	priority, backends               tree.Value
	roles, entities, resources, tags []tree.Value
}

// ParseNote checks what can be checked without a file.
func ParseNote(n Note) (a Addition, err error) {
	a.text = collapse(n.Query)
	if p := n.Priority; p != nil {
		if inRange := *p >= 0 && *p <= 1; !inRange { // NaN fails both comparisons
			return a, fmt.Errorf("%w: --priority is %v, which is not between 0 and 1", ErrArgument, *p)
		}
		a.priority = tree.Number(*p)
	}
	if a.entities, err = parseItems("--entity", n.Entities, cuefile.Entity); err != nil {
		return a, err
	}
	if a.resources, err = parseItems("--resource", n.Resources, cuefile.Resource); err != nil {
		return a, err
	}
	if a.backends, err = tree.ParseJSON(n.Backends); err != nil {
		return a, fmt.Errorf("%w: --backends is not JSON: %w", ErrArgument, err)
	}
	if a.backends.Kind != tree.Map {
		return a, fmt.Errorf("%w: --backends is %s, and must be a JSON object", ErrArgument, a.backends.Kind)
	}
	collapsed := func(s string) tree.Value { return tree.Text(collapse(s)) }
	a.roles, a.tags = tree.Each(n.Roles, collapsed).Items, tree.Each(n.Tags, collapsed).Items
	return a, nil
}

func parseItems(flag string, args []string, normal func(tree.Value) tree.Value) ([]tree.Value, error) {
	var items []tree.Value
	for _, arg := range args {
		v := tree.Text(strings.TrimSpace(arg))
		if strings.HasPrefix(v.Text, "{") {
			var err error
			if v, err = tree.ParseJSON(v.Text); err != nil {
				return nil, fmt.Errorf("%w: %s starts with { but is not JSON: %w", ErrArgument, flag, err)
			}
		}
		items = append(items, normal(v))
	}
	return items, nil
}

func collapse(s string) string { return strings.Join(strings.Fields(s), " ") }

// Add puts a cue into the nearest file at or above the target, or merges it
// into the query there with the same words, and returns the file's path.
func Add(target plan.Target, a Addition) (string, error) {
	path, err := nearest(target)
	if err != nil {
		return "", err
	}
	if a.text == "" {
		return "", errors.New("--query is blank; give the question to ask")
	}
	_, err = edit{path: path, change: func(queries []tree.Value) []tree.Value {
		i := slices.IndexFunc(queries, func(q tree.Value) bool { return collapse(queryText(q)) == a.text })
		if i < 0 {
			return append(queries, a.mergeInto(tree.Text(a.text)))
		}
		queries[i] = a.mergeInto(queries[i])
		return queries
	}}.apply()
	return path, err
}

func (a Addition) mergeInto(q tree.Value) tree.Value {
	if q.Kind != tree.Map {
		text := q
		q = tree.MapOf(tree.Pair("query", text))
		q.At = text.At // still the same item, so its comments stay with it
	}
	if a.priority.Kind != tree.Null {
		q = set(q, "priority", a.priority)
	}
	if len(a.roles) > 0 {
		when := tree.MapOf(q.Get("when").Fields...)
		roles := tree.Union(when.Get("roles").Items, a.roles, tree.Value.Identity)
		q = set(q, "when", when.With("roles", tree.ListOf(roles...), "roles"))
	}
	extend := func(key string, more []tree.Value, identity func(tree.Value) string) {
		if len(more) > 0 {
			q = set(q, key, tree.ListOf(tree.Union(q.Get(key).Items, more, identity)...))
		}
	}
	extend("entities", a.entities, func(v tree.Value) string { return cuefile.Entity(v).Identity() })
	extend("resources", a.resources, func(v tree.Value) string { return cuefile.Resource(v).Identity() })
	extend("tags", a.tags, tree.Value.Identity)
	if a.backends.Len() > 0 {
		q = set(q, "backends", tree.Merge(q.Get("backends"), a.backends.Sorted()))
	}
	return q
}

// Remove takes every query with these words out of the nearest file, and
// reports whether there was one.
func Remove(target plan.Target, query string, dryRun bool) (bool, error) {
	path, err := nearest(target)
	if err != nil {
		return false, err
	}
	query = collapse(query)
	return edit{path: path, dryRun: dryRun, change: func(queries []tree.Value) []tree.Value {
		return slices.DeleteFunc(queries, func(q tree.Value) bool { return collapse(queryText(q)) == query })
	}}.apply()
}
