package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/shell"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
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
