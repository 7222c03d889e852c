package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/shell"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/transcript/store"
)

func newParser(t *testing.T) *kong.Kong {
	t.Helper()
	parser, err := (&app{stdout: io.Discard, stderr: io.Discard}).parser()
	if err != nil {
		t.Fatal(err)
	}
	return parser
}

// withDescendants returns a command and all below it that help lists.
func withDescendants(command *kong.Node) []*kong.Node {
	all := []*kong.Node{command}
	for _, child := range visible(command) {
		all = append(all, withDescendants(child)...)
	}
	return all
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryCommandHasHelpThatFits(t *testing.T) {
	root := newParser(t).Model.Node
	for _, command := range withDescendants(root) {
		if command.Parent == root && command.Group == nil {
			t.Errorf("%s is in no group", command.Name)
		}
		f, err := os.Create(filepath.Join(t.TempDir(), "help"))
		if err != nil {
			t.Fatal(err)
		}
		printHelp(ui.New(f, func(string) string { return "" }), command)
		f.Close()
		help := readFile(t, f.Name())
		if !strings.Contains(help, "\nExamples\n") {
			t.Errorf("%s has no example", command.FullPath())
		}
		for line := range strings.SplitSeq(help, "\n") {
			if ui.Width(line) > 80 {
				t.Errorf("help for %s is wider than 80 columns: %s", command.FullPath(), line)
			}
		}
	}
}

func TestExamplesParse(t *testing.T) {
	for _, e := range examples() {
		line := e.command + " " + regexp.MustCompile(`[<>].*`).ReplaceAllString(e.args, "")
		args, err := shell.Fields(line, func(string) string { return "" })
		if err == nil {
			_, err = newParser(t).Parse(args)
		}
		if err != nil {
			t.Errorf("carryover %s: %v", line, err)
		}
	}
}

// A command's row in the manual starts with its name, and has its flags and no others.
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
