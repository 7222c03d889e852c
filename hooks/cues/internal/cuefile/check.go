package cuefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// fileKeys lists the top-level keys in the order in which they are written.
func fileKeys() []string {
	return []string{"schema", "scope", "inherits", "recall_queries", "entities", "resources", "tags", "exclude", "sensitivity", "backends"}
}

// isProviderKey knows the keys that memhooks/v1 had outside of backends.
func isProviderKey(key string) bool {
	return slices.Contains([]string{"bank", "memory_types", "connection_types", "mental_models", "knowledge_pages"}, key)
}

// checkTypes finds the first top-level value of the wrong type, which is then
// the file's only finding.
func checkTypes(root tree.Value) error {
	wrong := func(what, want string, v tree.Value) error {
		return &tree.SyntaxError{At: v.At, Problem: mismatch(what, want, v)}
	}
	if root.Kind != tree.Map && !isBare(root) {
		return wrong("the frontmatter", "a map", root)
	}
	for _, f := range root.Fields {
		key, v := f.Key.Text, f.Value
		if !f.Key.Scalar() {
			return wrong("a key", "a string", f.Key)
		}
		switch key {
		case "schema", "scope", "sensitivity":
			if !v.Scalar() {
				return wrong(key, "a string", v)
			}
		case "inherits":
			if v.Kind != tree.Bool {
				return wrong(key, "true or false", v)
			}
		case "recall_queries", "entities", "resources", "tags", "exclude":
			if v.Kind != tree.List && !isBare(v) {
				return wrong(key, "a list", v)
			}
			for _, item := range v.Items {
				if (key == "tags" || key == "exclude") && !item.Scalar() {
					return wrong("an item of "+key, "a string", item)
				}
			}
		case "backends":
			if v.Kind != tree.Map && !isBare(v) {
				return wrong(key, "a map", v)
			}
			for _, provider := range v.Fields {
				if !provider.Key.Scalar() {
					return wrong("a provider's name", "a string", provider.Key)
				}
			}
		}
	}
	return nil
}

// isBare tells a key with nothing after it from one with null or ~.
func isBare(v tree.Value) bool { return v.Kind == tree.Null && v.Text == "" }

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func mismatch(what, want string, v tree.Value) string {
	got := v.Kind.String()
	if v.Scalar() && v.Kind != tree.Null {
		got += " (" + quote(v.Text) + ")"
	}
	return fmt.Sprintf("%s must be %s, not %s", what, want, got)
}

// quote makes the file's own text short and safe to print.
func quote(s string) string {
	const most = 60
	s = redact.Mask(s)
	if runes := []rune(s); len(runes) > most {
		s = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", s)
}

// checker fills in a File. The order of its checks is the order of the
// findings, which scripts rely on.
type checker struct {
	path  string
	found []Diagnostic
}

func (c *checker) report(code Code, at tree.Value, message string) {
	c.found = append(c.found, Finding(code, c.path, message).at(at.At))
}

func (c *checker) file(f *File) {
	root := f.doc.Root
	if field, ok := root.Field("schema"); !ok {
		c.report("MH001", tree.Value{}, "schema is missing; add `schema: "+schema+"`")
	} else if field.Value.Text != schema {
		c.report("MH001", field.Key, fmt.Sprintf("schema is %s, and only %s is supported", quote(field.Value.Text), schema))
	}
	for _, field := range root.Sorted().Fields {
		switch key := field.Key.Text; {
		case isProviderKey(key):
			c.report("MH016", field.Key, key+" belongs to a provider; move it under backends.<provider>")
		case !slices.Contains(fileKeys(), key):
			c.report("MH002", field.Key, "unknown key "+quote(key))
		}
	}
	f.Scope, f.Sensitivity = label(root.Get("scope")), label(root.Get("sensitivity"))
	f.Inherits = root.Get("inherits").Kind == tree.Null || root.Get("inherits").True()
	f.Tags, f.Exclude = root.Get("tags").Strings(), root.Get("exclude").Strings()
	f.Backends = c.backends(root)

	seen := map[string]int{}
	for _, v := range root.Get("recall_queries").Items {
		q := c.query(v)
		c.duplicate("MH010", "query", seen, q.Text, v)
		f.Queries = append(f.Queries, q)
	}
	f.Entities = c.distinctItems(entity(), root.Get("entities"))
	f.Resources = c.distinctItems(resource(), root.Get("resources"))

	excluded := map[string]bool{}
	for _, text := range f.Exclude {
		excluded[strings.TrimSpace(text)] = true
	}
	for _, q := range f.Queries {
		if !isBlank(q.Text) && excluded[strings.TrimSpace(q.Text)] {
			c.report("MH012", q.Written, "the query "+quote(q.Text)+" is also under exclude")
		}
	}
}

// label reads any scalar but null as text.
func label(v tree.Value) tree.Value {
	if v.Kind == tree.Null {
		return tree.Value{}
	}
	return tree.Text(v.Text)
}

func (c *checker) distinctItems(kind itemKind, list tree.Value) []Item {
	var items []Item
	seen := map[string]int{}
	for _, v := range list.Items {
		item := c.item(kind, v)
		c.duplicate(kind.duplicate, kind.noun, seen, item.Name, v)
		items = append(items, item)
	}
	return items
}

func (c *checker) duplicate(code Code, noun string, seen map[string]int, text string, at tree.Value) {
	text = strings.TrimSpace(text)
	if line, ok := seen[text]; ok {
		c.report(code, at, fmt.Sprintf("the %s %s is already on line %d", noun, quote(text), line))
	} else if text != "" {
		seen[text] = at.At.Line
	}
}

// backends checks the backends of a file or a query, and returns them as a
// map, sorted by provider.
func (c *checker) backends(owner tree.Value) tree.Value {
	field, _ := owner.Field("backends")
	providers := tree.MapOf()
	for _, p := range field.Value.Sorted().Fields {
		if isBlank(p.Key.Text) {
			c.report("MH018", field.Key, "a provider has no name")
		}
		if p.Value.Kind != tree.Map {
			c.report("MH019", p.Key, mismatch("the provider "+quote(p.Key.Text), "a map", p.Value))
		}
		providers.Fields = append(providers.Fields, tree.Pair(p.Key.Text, p.Value))
	}
	return providers
}
