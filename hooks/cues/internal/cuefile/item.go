package cuefile

import (
	"fmt"
	"slices"

	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// shape is what a key of an item must hold.
type shape struct {
	key, want string
	fits      func(tree.Value) bool
}

func textShape(key string) shape { return shape{key, "a string", isString} }

func numberShape(key string) shape {
	return shape{key, "a number", func(v tree.Value) bool { _, ok := v.Float(); return ok }}
}

func listShape(key string) shape {
	return shape{key, "a list", func(v tree.Value) bool { return v.Kind == tree.List }}
}

func isString(v tree.Value) bool { return v.Kind == tree.String }

func isStrings(v tree.Value) bool {
	return v.Kind == tree.List && !slices.ContainsFunc(v.Items, func(v tree.Value) bool { return !isString(v) })
}

func isNamedMap(v tree.Value) bool {
	return v.Kind == tree.Map && !slices.ContainsFunc(v.Fields, func(f tree.Field) bool { return !isString(f.Key) })
}

func isWhen(v tree.Value) bool {
	roles, ok := v.Field("roles")
	return isNamedMap(v) && (!ok || isStrings(roles.Value))
}

func queryShapes() []shape {
	return []shape{
		textShape("query"),
		numberShape("priority"),
		{"when", "a map whose roles are a list of strings", isWhen},
		listShape("entities"),
		listShape("resources"),
		{"tags", "a list of strings", isStrings},
		{"backends", "a map of providers by name", isNamedMap},
	}
}

// QueryKeys lists a query's keys in the order in which they are written.
func QueryKeys() []string {
	var keys []string
	for _, s := range queryShapes() {
		keys = append(keys, s.key)
	}
	return keys
}

// sift splits an item into its known keys that hold the right type, in the
// order of shapes, and the leftover, sorted. A string stands for the first key.
func sift(v tree.Value, shapes []shape) (known tree.Value, leftover []tree.Field) {
	known = tree.MapOf()
	if isString(v) {
		return known.With(shapes[0].key, v), nil
	}
	for _, s := range shapes {
		if f, ok := v.Field(s.key); ok && s.fits(f.Value) {
			known.Fields = append(known.Fields, f)
			v = v.Without(s.key)
		}
	}
	return known, v.Sorted().Fields
}

// leftover reports a known key of the wrong type, or else an unknown key.
func (c *checker) leftover(f tree.Field, shapes []shape, noun string, malformed, unknown Code) {
	i := slices.IndexFunc(shapes, func(s shape) bool { return s.key == f.Key.Text })
	switch {
	case i < 0:
		c.report(unknown, f.Key, fmt.Sprintf("unknown key %s in this %s", quote(f.Key.Text), noun))
	case f.Value.Scalar():
		c.report(malformed, f.Key, mismatch(f.Key.Text, shapes[i].want, f.Value))
	default:
		c.report(malformed, f.Key, f.Key.Text+" must be "+shapes[i].want)
	}
}

func (c *checker) stringOrMap(code Code, noun string, v tree.Value) {
	if !isString(v) && v.Kind != tree.Map {
		c.report(code, v, mismatch("this "+noun, "a string or a map", v))
	}
}

// fraction checks a priority or a salience, and returns the map with it as a float.
func (c *checker) fraction(code Code, known tree.Value, key string) tree.Value {
	f, ok := known.Field(key)
	if !ok {
		return known
	}
	n, _ := f.Value.Float()
	if inRange := n >= 0 && n <= 1; !inRange { // NaN fails both comparisons
		c.report(code, f.Key, fmt.Sprintf("%s is %.60s, which is not between 0 and 1", key, f.Value.Text))
	}
	return known.With(key, tree.Number(n))
}

func (c *checker) query(v tree.Value) Query {
	shapes := queryShapes()
	known, leftover := sift(v, shapes)
	q := Query{Text: known.Get("query").Text, Tags: known.Get("tags").Strings(), Value: v, Written: v}
	if isBlank(q.Text) {
		c.report("MH003", v, "this query has no text")
	}
	c.stringOrMap("MH025", "query", v)
	known = c.fraction("MH004", known, "priority")
	q.Priority = known.Get("priority")
	for _, f := range leftover {
		if isProviderKey(f.Key.Text) {
			c.report("MH017", f.Key, f.Key.Text+" belongs to a provider; move it under this query's backends.<provider>")
		} else {
			c.leftover(f, shapes, "query", "MH025", "MH005")
		}
	}
	when := c.when(known.Get("when"))
	q.Roles = when.Get("roles").Strings()
	for _, item := range known.Get("entities").Items {
		q.Entities = append(q.Entities, c.item(entity(), item))
	}
	for _, item := range known.Get("resources").Items {
		q.Resources = append(q.Resources, c.item(resource(), item))
	}
	q.Backends = c.backends(known)
	if v.Kind == tree.Map {
		fields := slices.DeleteFunc([]tree.Field{
			tree.Pair("query", tree.Text(q.Text)),
			tree.Pair("priority", q.Priority),
			tree.Pair("when", when),
			tree.Pair("entities", Values(q.Entities)),
			tree.Pair("resources", Values(q.Resources)),
			tree.Pair("tags", tree.Texts(q.Tags)),
			tree.Pair("backends", q.Backends),
		}, func(f tree.Field) bool { return isEmpty(f.Value) })
		q.Value = tree.MapOf(append(fields, leftover...)...)
	}
	return q
}

func isEmpty(v tree.Value) bool { return v.Kind == tree.Null || !v.Scalar() && v.Len() == 0 }

// when checks a query's conditions, and returns them with the roles first.
func (c *checker) when(v tree.Value) tree.Value {
	roles, others := v.Get("roles"), v.Without("roles").Sorted().Fields
	for _, role := range roles.Items {
		if isBlank(role.Text) {
			c.report("MH006", role, "a role is blank")
		}
	}
	for _, f := range others {
		c.report("MH007", f.Key, "unknown key "+quote(f.Key.Text)+" under when, which restricts nothing; the only condition is roles")
	}
	if roles.Len() > 0 {
		others = slices.Insert(others, 0, tree.Pair("roles", roles))
	}
	return tree.MapOf(others...)
}

// itemKind is what tells entities from resources.
type itemKind struct {
	noun, class                                    string
	blank, salience, unknown, malformed, duplicate Code
}

func entity() itemKind {
	return itemKind{"entity", "type", "MH008", "MH009", "MH014", "MH026", "MH011"}
}

func resource() itemKind {
	return itemKind{"resource", "kind", "MH020", "MH021", "MH022", "MH027", "MH015"}
}

func (c *checker) item(kind itemKind, v tree.Value) Item {
	shapes := []shape{textShape("name"), textShape(kind.class), numberShape("salience")}
	known, leftover := sift(v, shapes)
	item := Item{Name: known.Get("name").Text, Value: v}
	if isBlank(item.Name) {
		c.report(kind.blank, v, "this "+kind.noun+" has no name")
	}
	c.stringOrMap(kind.malformed, kind.noun, v)
	known = c.fraction(kind.salience, known, "salience")
	for _, f := range leftover {
		c.leftover(f, shapes, kind.noun, kind.malformed, kind.unknown)
	}
	if v.Kind == tree.Map {
		item.Value = tree.MapOf(append(known.Fields, leftover...)...)
	}
	return item
}

// Entity puts an entity into the form in which it is compared and written.
// It drops nothing, so what is wrong with it is still found later.
func Entity(v tree.Value) tree.Value { return new(checker).item(entity(), v).Value }

// Resource is Entity for a resource.
func Resource(v tree.Value) tree.Value { return new(checker).item(resource(), v).Value }

// Values returns items as a list.
func Values(items []Item) tree.Value {
	return tree.Each(items, func(i Item) tree.Value { return i.Value })
}
