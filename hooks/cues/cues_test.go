package cues

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
)

// project makes a checkout. Each entry gives a folder's frontmatter after the
// schema, and may go on with --- and a body; "-" is a folder without a file.
// Every folder holds a file called code.
func project(t testing.TB, folders map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(root, ".git"), "")
	for dir, text := range folders {
		write(t, filepath.Join(root, dir, "code"), "")
		if !strings.Contains(text, "\n---\n") && text != "-" {
			text += "\n---\n"
		}
		if text != "-" {
			write(t, filepath.Join(root, dir, "MEMHOOKS.md"), "---\nschema: memhooks/v2\n"+text)
		}
	}
	return root
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func folderNames(plans []Plan) string {
	var names []string
	for _, p := range plans {
		rel, _ := filepath.Rel(p.Root, p.Folder)
		names = append(names, filepath.ToSlash(rel))
	}
	return strings.Join(names, " ")
}

func TestActivePlanHoldsWhatAnsweringNeeds(t *testing.T) {
	root := project(t, map[string]string{
		".":    "exclude: [old]\nsensitivity: private\nentities: [{name: Till}]\nrecall_queries: [Why?, {query: Review, when: {roles: [reviewer]}}]\n---\nFar",
		"cart": "exclude: [draft]\nrecall_queries: [{query: Rounding, priority: 0.5, tags: [money], when: {roles: [dev]}}]\n---\nNear",
	})
	plans, err := activePlans(t.Context(), Env{}, root, []string{"cart"}, []string{"dev"})
	if err != nil || len(plans) != 1 {
		t.Fatal(plans, err)
	}
	cart := filepath.Join(root, "cart")
	far, near := filepath.Join(root, "MEMHOOKS.md"), filepath.Join(cart, "MEMHOOKS.md")
	want := Plan{
		Root: root, Folder: cart, Target: cart, Sources: []string{far, near},
		Cues: []Cue{
			{Question: "Why?", Source: far},
			{Question: "Rounding", Priority: new(0.5), Roles: []string{"dev"}, Source: near, Terms: Terms{Tags: []string{"money"}}},
		},
		Exclude: []string{"old", "draft"}, Sensitivity: "private",
		Guidance: []Guidance{{far, "Far"}, {near, "Near"}},
		Terms:    Terms{Entities: []string{"Till"}},
		resolved: plans[0].resolved,
	}
	if !reflect.DeepEqual(plans[0], want) {
		t.Errorf(" got %+v\nwant %+v", plans[0], want)
	}
}

func TestChoosingActiveFolders(t *testing.T) {
	folders := map[string]string{".": "", "a/deep": "-", "bad": "inherits: 3", "bad/cut": "inherits: false", "module": ""}
	for i := range 10 {
		folders[fmt.Sprint(i)] = "-"
	}
	root, elsewhere := project(t, folders), project(t, map[string]string{".": ""})
	write(t, filepath.Join(root, "module", ".git"), "")
	for _, c := range []struct {
		folders, want string
		invalid       bool
	}{
		{". a 1 a/deep 1 a/../1", ". a 1 a/deep", false},
		{"9 8 7 6 5 4 3 2 1 0", "9 8 7 6 5 4 3 2", false},
		{"missing .. module 1/code 2 " + elsewhere, "2", false},
		{"bad/cut 1", "1", true},
	} {
		plans, err := activePlans(t.Context(), Env{}, root, strings.Fields(c.folders), nil)
		if _, invalid := errors.AsType[Diagnostic](err); folderNames(plans) != c.want || invalid != c.invalid {
			t.Errorf("%s: got %q, %v; want %q", c.folders, folderNames(plans), err, c.want)
		}
	}
	if plans, err := activePlans(t.Context(), Env{Root: &root}, root, []string{"module"}, nil); plans != nil {
		t.Errorf("MEMHOOKS_ROOT let in another repository: %v, %v", plans, err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if plans, err := activePlans(ended, Env{}, root, []string{"1"}, nil); plans != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("after the deadline: %v, %v", plans, err)
	}
	if _, err := Explain(ended, Env{}, root, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a file was read after the deadline: %v", err)
	}
}

func TestPresent(t *testing.T) {
	outer := project(t, map[string]string{".": "", "inner/with": "not: [yaml", "inner/with/below": "-", "inner/without": "-"})
	write(t, filepath.Join(outer, "inner", ".git"), "")
	for path, want := range map[string]bool{"inner": false, "inner/without": false, "inner/gone": false, "inner/with": true, "inner/with/below/code": true} {
		if got := Present(Env{}, filepath.Join(outer, path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
	if !Present(Env{Root: &outer}, filepath.Join(outer, "inner")) {
		t.Error("MEMHOOKS_ROOT did not widen the root")
	}
}

func TestInvalid(t *testing.T) {
	root := project(t, map[string]string{".": "warned: 1", "a": "extra: 1\nrecall_queries: ['', 3]", "here": "bank: b", "vendor": "bank: b"})
	write(t, filepath.Join(root, ".gitignore"), "here\nvendor\n")
	var got []string
	for _, d := range Invalid(t.Context(), Env{}, filepath.Join(root, "here")) {
		got = append(got, fmt.Sprint(filepath.Base(filepath.Dir(d.Path)), " ", d.Code, " ", d.Line))
	}
	if want := []string{"here MH016 3", "a MH003 4"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWritersLoseNothing(t *testing.T) {
	const writers = 12
	root := project(t, map[string]string{".": ""})
	var wg sync.WaitGroup
	for i := range writers {
		wg.Go(func() {
			if _, err := Add(Env{}, root, Note{Query: fmt.Sprint("question ", i), Backends: "{}"}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if p, err := Explain(t.Context(), Env{}, root, nil); err != nil || len(p.Cues) != writers {
		t.Errorf("%d cues of %d, %v", len(p.Cues), writers, err)
	}
}

func TestPlanThatWouldRepeatTooMuch(t *testing.T) {
	var names []string
	for i := range 3000 {
		names = append(names, fmt.Sprint("n", i))
	}
	list := "[" + strings.Join(names, ",") + "]"
	root := project(t, map[string]string{".": "recall_queries: " + list + "\nentities: " + list})
	p, err := Explain(t.Context(), Env{}, root, nil)
	if err != nil || len(p.Cues) != len(names) {
		t.Fatal(len(p.Cues), err)
	}
	if _, err := p.JSON(); err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFolder(b *testing.B) {
	const small = "recall_queries: [Why?, {query: How, priority: 1, entities: [a, b]}]"
	without := filepath.Join(project(b, map[string]string{"a/b": "-"}), "a", "b")
	with := filepath.Join(project(b, map[string]string{".": small, "a": small, "a/b": small}), "a", "b")
	b.Run("no files", func(b *testing.B) {
		for b.Loop() {
			if Present(Env{}, without) {
				b.Fatal("found a file")
			}
		}
	})
	b.Run("three files", func(b *testing.B) {
		for b.Loop() {
			if plans, err := activePlans(b.Context(), Env{}, with, []string{"."}, nil); len(plans) != 1 {
				b.Fatal(err)
			}
		}
	})
}
