package tree

import (
	"errors"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := ParseYAML(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func asJSON(t *testing.T, v Value) string {
	t.Helper()
	data, err := v.JSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestYAMLBecomesJSON(t *testing.T) {
	for yaml, want := range map[string]string{
		`[yes, no, on, true, FALSE, ~, null]`:           `["yes","no","on",true,false,null,null]`,
		`[1, +2, 0x1F, 0o17, 0b11, 0777, 1_000, 0X1]`:   `[1,2,31,15,3,"0777","1_000","0X1"]`,
		`[1., .5, 1e3, 1e16, 1e-5, 1e-6, .nan, -.inf]`:  `[1.0,0.5,1000.0,1e16,0.00001,1e-6,null,null]`,
		`[2026-01-02, inf, 1e999, 0x1p2, "1", e]`:       `["2026-01-02","inf","1e999","0x1p2","1","e"]`,
		`[Why?, {q: Is a ? b or c?? Say., ? k : "x?"}]`: `["Why?",{"q":"Is a ? b or c?? Say.","k":"x?"}]`,
		`[!!str 1, !!int "2", !!float 3]`:               `["1",2,3.0]`,
		`{b: &x {k: 1}, a: {<<: *x}, 3: true}`:          `{"b":{"k":1},"a":{"<<":{"k":1}},"3":true}`,
		`"<&> \u2028 \x01 \t \" \\ é"`:                  "\"<&> \u2028 \\u0001 \\t \\\" \\\\ é\"",
	} {
		if got := asJSON(t, parse(t, yaml).Root); got != want {
			t.Errorf("%s\n got %s\nwant %s", yaml, got, want)
		}
	}
	if _, err := parse(t, "{[a]: 1}").Root.JSON(); err == nil {
		t.Error("a list was accepted as a JSON key")
	}
}

func TestMerge(t *testing.T) {
	far := parse(t, `{z: {keep: 1, list: [a], gone: 2}, y: {a: 1}, x: 1}`).Root
	near := parse(t, `{x: {b: 2}, y: 3, z: {new: 1, gone: null, list: [b]}}`).Root
	before := asJSON(t, far)
	const want = `{"z":{"keep":1,"list":["b"],"gone":null,"new":1},"y":3,"x":{"b":2}}`
	if got := asJSON(t, Merge(far, near)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := asJSON(t, far); got != before {
		t.Errorf("Merge changed its argument to %s", got)
	}
}

func TestParseJSON(t *testing.T) {
	v, err := ParseJSON(`{"b":1,"a":[1.0,null,false,"x"],"b":2}`)
	if got, want := asJSON(t, v), `{"b":2,"a":[1.0,null,false,"x"]}`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	for _, bad := range []string{``, `{"a":}`, `{} {}`, `[1e999]`, strings.Repeat("[", 65) + strings.Repeat("]", 65)} {
		if _, err := ParseJSON(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestRewrite(t *testing.T) {
	add := func(v Value) Value { return v.With("l", ListOf(append(v.Get("l").Items, Text("new"))...)) }
	first := func(change func(Value) Value) func(Value) Value {
		return func(v Value) Value {
			items := v.Get("l").Items
			return v.With("l", ListOf(append([]Value{change(items[0])}, items[1:]...)...))
		}
	}
	setP := first(func(v Value) Value { return v.With("p", Number(1)) })
	for _, c := range []struct {
		name, text string
		change     func(Value) Value
		want       string
	}{
		{"indent is followed", "l:   # why\n    -   'a'\n\n# next\nk:  1\n", add, "l:   # why\n    -   'a'\n    - new\n\n# next\nk:  1\n"},
		{"flow list", "l: [a] # why\nk:  1\n", add, "l: # why\n- a\n- new\nk:  1\n"},
		{"flow list over lines", "l: [ # one\n  'a # b', # two\n]\n", add, "# one\n# two\nl:\n- 'a # b'\n- new\n"},
		{"question in flow", "l: [Why?] # why?\n", add, "l: # why?\n- Why?\n- new\n"},
		{"bare key", "l:\n  # - sample\nk:  1\n", add, "l:\n- new\n  # - sample\nk:  1\n"},
		{"field on the dash's line", "l:\n- p: 0 # low\n  q:  'x'\n", setP, "l:\n- p: 1.0 # low\n  q:  'x'\n"},
		{"dash on its own line", "l:\n-\n  q:  'x'\n-  b\n", setP, "l:\n-\n  q:  'x'\n  p: 1.0\n-  b\n"},
		{"block scalar", "l:\n- q: |\n    one\n\n    two\n-  b\n", setP, "l:\n- q: |\n    one\n\n    two\n  p: 1.0\n-  b\n"},
		{"first field goes", "l:\n- p: 0\n  q:  'x'\n", first(func(v Value) Value { return v.Without("p") }), "l:\n- q:  'x'\n"},
		{"item goes", "l:\n- a # gone\n\n-  b\n", func(v Value) Value { return v.With("l", ListOf(v.Get("l").Items[1])) }, "l:\n# gone\n\n-  b\n"},
		{"untouched alias", "k: &x [1]\nj: *x\nl:\n- a\n", add, "k: &x [1]\nj: *x\nl:\n- a\n- new\n"},
		{"shared by an alias", "l: &x # why\n- a\nk: *x\n", add, "# why\nl:\n- a\n- new\nk:\n- a\n"},
		{"flow document", "{l: [a]} # why\n", add, "# why\nl:\n- a\n- new\n"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			doc := parse(t, strings.ReplaceAll(c.text, "\n", eol))
			got, err := doc.Rewrite(c.change(doc.Root), eol)
			if want := strings.ReplaceAll(c.want, "\n", eol); err != nil || got != want {
				t.Errorf("%s: %v\n got %q\nwant %q", c.name, err, got, want)
			}
		}
	}
}

func TestSyntaxErrorsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]Position{
		"a:\n  - b\n  - c\n - d\n": {4, 2},
		"a: b\nc: *x\n":            {2, 4},
		"é: b\nc: d\x01\n":         {2, 5},
		"a: b\nc: d: e\n":          {2, 5},
	} {
		_, err := ParseYAML(text)
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.At != want {
			t.Errorf("%q: %#v, want a fault at %v", text, err, want)
		}
	}
}
