package plan

import (
	"encoding/json"
	"testing"

	"github.com/carryover/carryover/hooks/cues/internal/cuefile"
	"github.com/carryover/carryover/hooks/cues/internal/tree"
)

// FuzzResolve parses a parent and a child, folds those that are valid, and
// rewrites them.
func FuzzResolve(f *testing.F) {
	const head = "---\nschema: memhooks/v2\n"
	seeds := []string{
		head + "recall_queries:\n  - a # why\n  - query: |\n      b\n    priority: 1\n    when: {roles: [r]}\n    entities: [{name: e, salience: 0.5}]\n---\nBody\n",
		head + "inherits: false\nscope: s\nrecall_queries: [' a', {query: c, backends: {p: {k: ~}}}]\nexclude: [x]\n---\n",
		head + "x: &q {query: a, tags: [t]}\nrecall_queries: &l\n-\n  *q\n- ? query\n  : b\ny: *l\nbackends:\n  p: {k: [1, 0x2, .inf], 3: !t v}\n---\n",
		"\uFEFF---\r\n{schema: memhooks/v2, resources: [r, {name: r, kind: file}]}\r\n---\r\n",
	}
	for i, seed := range seeds {
		f.Add(seed, seeds[(i+1)%len(seeds)], "r")
	}
	f.Fuzz(func(t *testing.T, parent, child, role string) {
		var files []*cuefile.File
		queries := 0
		for _, text := range []string{parent, child} {
			file, found := cuefile.Parse(cuefile.Name, text)
			if (file == nil) != (cuefile.FirstError(found) != nil) {
				t.Fatalf("file %v with findings %v", file, found)
			}
			if file != nil {
				checkRewrite(t, file, text)
				files, queries = append(files, file), queries+len(file.Queries)
			}
		}
		p := Fold(Target{}, files, []string{role})
		if got := len(p.Effective) + len(p.Omitted); got != queries {
			t.Errorf("%d queries are effective or omitted, of %d", got, queries)
		}
		if v, err := p.Value(); err == nil {
			if data, err := v.JSON(); err == nil && !json.Valid(data) {
				t.Errorf("not JSON: %s", data)
			}
		}
	})
}

// checkRewrite drops the first query, changes the others and adds one.
func checkRewrite(t *testing.T, file *cuefile.File, text string) {
	if file.Text() != text {
		t.Fatalf("read %q as %q", text, file.Text())
	}
	queries := file.Written()[min(len(file.Queries), 1):]
	for i, q := range queries {
		if q.Kind == tree.Map {
			queries[i] = q.With("priority", tree.Number(0.25), cuefile.QueryKeys()...)
		}
	}
	queries = append(queries, tree.Text("added: # ---"))
	changed, err := file.WithQueries(queries)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := tree.ListOf(changed.Written()...).Identity(), tree.ListOf(queries...).Identity(); got != want || changed.Guidance != file.Guidance {
		t.Errorf("wrote %s as %s in\n%s", want, got, changed.Text())
	}
}
