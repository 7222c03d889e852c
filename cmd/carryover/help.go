package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
)

// The widest names that help still puts beside their meanings.
const (
	flagWidth    = 26
	exampleWidth = 42
)

type helpCmd struct {
	Command []string `arg:"" optional:"" help:"A command, such as init or cues explain."`
}

func (cmd *helpCmd) Run(a *app, ctx *kong.Context) error {
	command, rest := descend(ctx.Model.Node, cmd.Command)
	if !command.Leaf() && len(rest) > 0 {
		traced, err := kong.Trace(ctx.Kong, cmd.Command) // for its suggestion
		if err == nil {
			err = cmp.Or(traced.Error, fmt.Errorf("unknown command %q", rest[0]))
		}
		return misuse(command, rest, err)
	}
	printHelp(a.out, command)
	return nil
}

func printHelp(p *ui.Printer, command *kong.Node) {
	p = p.Wrapping()
	p.Wrapped("", command.Help)
	p.Line()
	p.Wrapped(p.Bold("Usage:")+" ", synopsis(command))
	section := func(title string, terms []ui.Term, width int) {
		if len(terms) > 0 {
			p.Line()
			p.Line(p.Bold(title))
			p.Terms(terms, width)
		}
	}
	var commands, arguments, flags []ui.Term
	children := visible(command)
	for i, child := range children {
		commands = append(commands, ui.Term{Name: fmt.Sprintf("%-10s", child.Name), Meaning: child.Help})
		if i+1 == len(children) || groupOf(children[i+1]) != groupOf(child) {
			section(groupOf(child), commands, flagWidth)
			commands = nil
		}
	}
	for _, v := range command.Positional {
		arguments = append(arguments, ui.Term{Name: strings.ToUpper(v.Name), Meaning: meaning(v)})
	}
	for _, f := range command.Flags {
		if f.Name != "help" {
			flags = append(flags, ui.Term{Name: flagUsage(f), Meaning: meaning(f.Value)})
		}
	}
	section("Arguments", arguments, flagWidth)
	section("Flags", flags, flagWidth)
	section("Examples", examplesOf(command), exampleWidth)
}

// visible returns the subcommands that are for people.
func visible(command *kong.Node) []*kong.Node {
	return slices.DeleteFunc(slices.Clone(command.Children), func(c *kong.Node) bool { return c.Hidden })
}

func groupOf(command *kong.Node) string {
	if command.Group == nil {
		return "Commands"
	}
	return command.Group.Title
}

func synopsis(command *kong.Node) string {
	words := []string{command.FullPath()}
	switch {
	case command.Parent == nil || command.DefaultCmd != nil:
		words = append(words, "[COMMAND]")
	case !command.Leaf():
		words = append(words, "COMMAND")
	}
	for _, v := range command.Positional {
		name := strings.ToUpper(v.Name)
		if v.IsCumulative() {
			name += "..."
		}
		if !v.Required {
			name = "[" + name + "]"
		}
		words = append(words, name)
	}
	for _, f := range command.Flags {
		if f.Required {
			words = append(words, flagUsage(f))
		}
	}
	if slices.ContainsFunc(command.Flags, func(f *kong.Flag) bool { return !f.Required }) {
		words = append(words, "[flags]")
	}
	return strings.Join(words, " ")
}

func flagUsage(f *kong.Flag) string {
	usage := "--" + f.Name
	if f.Tag.Negatable != "" {
		usage = "--[no-]" + f.Name
	}
	if f.Short != 0 {
		usage = "-" + string(f.Short) + ", " + usage
	}
	if !f.IsBool() {
		usage += " " + cmp.Or(f.PlaceHolder, strings.ToUpper(f.Name))
	}
	return usage
}

func meaning(v *kong.Value) string {
	switch {
	case v.Default == "" || v.IsBool():
		return v.Help
	case v.Default == ".":
		return v.Help + " Default: the working folder."
	}
	return v.Help + " Default: " + v.Default + "."
}
