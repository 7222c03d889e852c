package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/transcript/store"
)

func TestTheREADMEShowsARealDemo(t *testing.T) {
	var out strings.Builder
	if err := new(demoCmd).Run(&app{out: ui.Plain(&out), getenv: func(string) string { return "" }, now: time.Now}); err != nil {
		t.Fatal(err)
	}
	_, shown, found := strings.Cut(readFile(t, "../../README.md"), "$ carryover demo\n")
	if shown, _, _ = strings.Cut(shown, "```"); !found {
		t.Fatal("the README shows no demo")
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for part := range strings.SplitSeq(shown, "[…]") {
		if !strings.Contains(oneLine(out.String()), oneLine(part)) {
			t.Errorf("demo does not print\n%s\nbut\n%s", part, &out)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	link, heading, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	if len(pages) == 0 {
		t.Fatal("there is no manual")
	}
	for _, page := range append(pages, "../../README.md") {
		for _, m := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			_, err := os.Stat(target)
			found := err == nil && m[2] == ""
			if err == nil && m[2] != "" {
				for _, h := range heading.FindAllStringSubmatch(readFile(t, target), -1) {
					found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == m[2]
				}
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), m[0])
			}
		}
	}
}

func TestManualListsEveryCommandAndFlag(t *testing.T) {
	manual := readFile(t, "../../docs/commands.md")
	_, section, _ := strings.Cut(manual, "## Commands\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, command := range withDescendants(newParser(t).Model.Node) {
		if !command.Leaf() {
			continue
		}
		row := regexp.MustCompile("(?m)^\\| `" + command.Path() + "( [^`]*)?` \\|(\\\\\\||[^|])*").FindString(section)
		if row == "" {
			t.Errorf("docs/commands.md has no row for %s", command.Path())
			continue
		}
		var want []string
		for _, f := range command.Flags {
			want = append(want, strings.Fields(strings.ReplaceAll(flagUsage(f), ",", ""))...)
		}
		want = slices.DeleteFunc(want, func(word string) bool { return !strings.HasPrefix(word, "-") })
		got := regexp.MustCompile(`-[-\w\[\]]+`).FindAllString(row, -1)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("docs/commands.md gives %s the flags %v, want %v", command.Path(), got, want)
		}
	}
}

func TestManualListsEveryConfigKey(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	if err := os.WriteFile(s.ConfigPath(), []byte("unheard-of: 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := s.Config()
	keys, ok := strings.CutPrefix(hintOf(err), "the keys are ")
	if !ok {
		t.Fatalf("the hint lists no keys: %v", err)
	}
	manual := readFile(t, "../../docs/commands.md")
	for key := range strings.SplitSeq(keys, ", ") {
		if !strings.Contains(manual, "| `"+key+"` |") {
			t.Errorf("docs/commands.md has no row for %s", key)
		}
	}
}
