package cuefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carryover/carryover/hooks/cues/internal/tree"
	"github.com/carryover/carryover/transcript/store"
)

// front makes a file whose own lines start at line 3.
func front(lines ...string) string {
	return "---\nschema: memhooks/v2\n" + strings.Join(lines, "\n") + "\n---\n"
}

func codes(found []Diagnostic) string {
	var list []string
	for _, d := range found {
		list = append(list, fmt.Sprintf("%s@%d:%d", d.Code, d.Line, d.Column))
	}
	return strings.Join(list, " ")
}

func TestFindings(t *testing.T) {
	const q = "recall_queries:"
	for _, c := range []struct{ name, text, want string }{
		{"bare keys", front(q, "entities:", "resources:", "tags:", "exclude:", "backends:", "scope:"), ""},
		{"any scalar is text at the top", front("scope: 42", "tags: [1, true, ~]"), ""},
		{"byte-order mark", bom + front(), ""},
		{"padded fences", " --- \nschema: memhooks/v2\n\t---", ""},
		{"empty", "", "MH000@1:1"},
		{"no opening fence", "\n" + front(), "MH000@1:1"},
		{"no closing fence", "---\na: 1\nb: 2\n", "MH000@3:1"},
		{"a fence ends a block scalar", front("scope: |", "  a", "  ---", "[not yaml"), ""},
		{"not UTF-8", front("scope: caf\xe9"), "MH000@3:11"},
		{"bad token", front("scope: a: b"), "MH000@3:9"},
		{"bad indent", front("tags:", "  - a", " - b"), "MH000@5:2"},
		{"control character", front("scope: é\x01"), "MH000@3:9"},
		{"unknown anchor", front("scope: *a"), "MH000@3:8"},
		{"second document", front("--- {}"), "MH000@3:1"},
		{"duplicate key", front("backends: {a: {k: 1, k: 2}}"), "MH000@3:22"},
		{"not a map", "---\n- a\n---\n", "MH000@2:1"},
		{"null list", front("other: 1", "tags: ~"), "MH000@4:7"},
		{"yes is no boolean", front("inherits: yes"), "MH000@3:11"},
		{"map among tags", front("tags: [{a: 1}]"), "MH000@3:8"},
		{"no schema", "---\n---\n", "MH001@0:0"},
		{"old schema", "---\n\nschema: memhooks/v1\n---\n", "MH001@3:1"},
		{"unknown keys are sorted", front("zeta: 1", "bank: b", "alpha: 1"), "MH002@5:1 MH016@4:1 MH002@3:1"},
		{"providers", front("backends:", "  b:", "  ' ': {}"), "MH018@3:1 MH019@4:3"},
		{"blank queries", front(q, "- ' '", "- priority: 1"), "MH003@4:3 MH003@5:3"},
		{"malformed items", front(q+" [42]", "entities: [[]]", "resources: [~]"), "MH003@3:18 MH025@3:18 MH008@4:12 MH026@4:12 MH020@5:13 MH027@5:13"},
		{"strict types", front(q, "- query: 42", "  priority: '0.5'", "  tags: [1]"), "MH003@4:3 MH025@5:3 MH025@4:3 MH025@6:3"},
		{"null priority", front(q, "- {query: a, priority: null}"), "MH025@4:14"},
		{"priority is not a number", front(q, "- {query: a, priority: .nan}"), "MH004@4:14"},
		{"scalar roles", front(q, "- query: a", "  when: {roles: reviewer}"), "MH025@5:3"},
		{"order in a query", front(q, "- a", "- query: ' a'", "  backends: {p: 1}", "  resources: ['']", "  entities: ['']",
			"  when: {role: x, roles: ['']}", "  zeta: 1", "  bank: b", "  priority: 2"),
			"MH004@12:3 MH017@11:3 MH005@10:3 MH006@9:27 MH007@9:10 MH008@8:14 MH020@7:15 MH019@6:14 MH010@5:3"},
		{"entities", front("entities:", "- a", "- {name: 'a ', z: 1, type: 3, salience: 2}"), "MH009@5:31 MH026@5:22 MH014@5:16 MH011@5:3"},
		{"resources", front("resources:", "- a", "- {name: 'a ', z: 1, kind: 3, salience: 2}"), "MH021@5:31 MH027@5:22 MH022@5:16 MH015@5:3"},
		{"excluded query comes last", front(q+" [a]", "exclude: [' a']", "entities: [e, e]"), "MH011@5:15 MH012@3:18"},
		{"four ranges and keys", front("memory_types: [x]", q+" [{query: a, priority: 1.5}]", "entities: [{name: e, salience: -0.1}]", "resources: [{name: r, salience: 2}]"),
			"MH016@3:1 MH004@4:29 MH009@5:22 MH021@6:23"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			f, found := Parse(Name, strings.ReplaceAll(c.text, "\n", eol))
			if got := codes(found); got != c.want {
				t.Errorf("%s (%q):\n got %s\nwant %s", c.name, eol, got, c.want)
			}
			if (f == nil) != (FirstError(found) != nil) {
				t.Errorf("%s: file %v with findings %v", c.name, f, found)
			}
			for _, d := range found {
				if d.Code.Rule().Help == "" {
					t.Errorf("%s has no rule", d.Code)
				}
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	nested := func(depth int) string { return front("x: " + strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	bomb := []string{"a0: &a0 [x, x]"}
	for i := 1; i < 60; i++ {
		bomb = append(bomb, fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]", i, i-1))
	}
	padded := func(size int) string { return front() + strings.Repeat("x", size-len(front())) }
	for _, c := range []struct{ text, want string }{
		{padded(maxBytes), ""},
		{padded(maxBytes + 1), "limit of 256 KiB"},
		{nested(63), ""},
		{nested(64), "more than 64 levels"},
		{nested(100_000), "more than 64 levels"},
		{front("x: &x [*x]"), "more than 64 levels"},
		{front(bomb...), "aliases expand past the limit"},
		{front("x: &x "+strings.Repeat("x", 100_000), "y: ["+strings.Repeat("*x,", 11)+"]"), "aliases expand past the limit"},
		{"\xff\xfe-\x00", "UTF-16"},
		{strings.ReplaceAll(front(), "\n", "\r"), "CR alone"},
		{front("tags:", "\t- a"), "line 4 is indented with a tab"},
		{front("scope:\u00A0cart", "tags: []"), "line 3 has a no-break space"},
		{"\n", "is empty"},
		{"```yaml\n" + front(), "but is \"```yaml\""},
	} {
		_, found := Parse(Name, c.text)
		if err := FirstError(found); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestRewriteKeepsTheRest(t *testing.T) {
	const before = bom + "--- \r\n# top\r\nschema:  memhooks/v2\r\n\r\nextra: {a: 1}\r\n---\r\n\r\n\r\nBody\nmixed"
	const after = bom + "--- \r\n# top\r\nschema:  memhooks/v2\r\nrecall_queries:\r\n- \"a\\n---\"\r\n\r\nextra: {a: 1}\r\n---\r\n\r\n\r\nBody\nmixed"
	f, _ := Parse(Name, before)
	f, err := f.WithQueries([]tree.Value{tree.Text("a\n---")})
	if err != nil || f.Text() != after {
		t.Fatalf("got %+v, %v", f, err)
	}
	if f, err = f.WithQueries(nil); err != nil || f.Text() != before {
		t.Fatalf("got %+v, %v", f, err)
	}
	if _, err := f.WithQueries([]tree.Value{tree.Text(strings.Repeat("x", maxBytes))}); err == nil {
		t.Error("a file that could not be read again was accepted")
	}
}

func TestFailedSaveLeavesTheOldFile(t *testing.T) {
	for _, failing := range []string{"create", "write", "sync", "rename"} {
		dir := t.TempDir()
		path := filepath.Join(dir, Name)
		if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
			t.Fatal(err)
		}
		f, _ := Parse(path, Blank("new"))
		err := f.Save(store.Disk{Fault: func(step, _ string) error {
			if step == failing {
				return errors.New("disk full")
			}
			return nil
		}})
		data, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); err == nil || string(data) != "old" || len(entries) != 1 {
			t.Errorf("%s: error %v, content %q, entries %v", failing, err, data, entries)
		}
	}
}
