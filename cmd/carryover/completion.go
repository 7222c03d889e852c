package main

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/archive"
	"github.com/carryover/carryover/transcript/store"
)

// The scripts know no command or flag. They ask `carryover complete`, which
// reads the grammar, so a saved script stays right after an upgrade.
//
//go:embed shells
var shells embed.FS

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh or fish."`
}

func (cmd *completionCmd) Run(a *app) error {
	script, err := shells.ReadFile("shells/" + cmd.Shell)
	if err == nil {
		_, err = a.stdout.Write(script)
	}
	return err
}

// completeCmd takes the words after "carryover", up to the one being typed. Its
// first line is "file" or "directory" if the shell should offer those too, or
// else "none". Each further line is a word, and after a tab its meaning if any.
type completeCmd struct {
	Words []string `arg:"" optional:""`
}

func (*completeCmd) Run(a *app, ctx *kong.Context) error {
	before, typed := splitTyped(ctx.Args[1:])
	command, rest := descend(ctx.Model.Node, before)
	if command.DefaultCmd != nil && (len(rest) > 0 || strings.HasPrefix(typed, "-")) {
		command = command.DefaultCmd
	}
	value, flagsAllowed := expected(command, rest)
	var prefix string
	if name, after, ok := strings.Cut(typed, "="); ok && flagsAllowed && valueFlag(command, name) != nil {
		value, prefix, typed, flagsAllowed = valueFlag(command, name), name+"=", after, false
	}
	paths, offers := "none", []ui.Term(nil)
	switch {
	case flagsAllowed && strings.HasPrefix(typed, "-"):
		offers = flagOffers(command)
	case command.Name == "help":
		if topic, unknown := descend(ctx.Model.Node, rest); len(unknown) == 0 {
			offers = commandOffers(topic)
		}
	case value != nil:
		paths, offers = a.valueOffers(value)
	case len(rest) == 0 && !command.Leaf():
		offers = commandOffers(command)
	case flagsAllowed:
		offers = flagOffers(command)
	}
	var b strings.Builder
	for _, offer := range offers {
		if strings.HasPrefix(offer.Name, typed) {
			b.WriteString(strings.TrimSpace(prefix+offer.Name+"\t"+offer.Meaning) + "\n")
		}
	}
	_, err := fmt.Fprint(a.stdout, paths, "\n", b.String())
	return err
}

// splitTyped takes off the word being typed. Bash makes three words of
// --flag=value, and replaces only what follows the sign.
func splitTyped(words []string) (before []string, typed string) {
	if len(words) == 0 {
		return nil, ""
	}
	before = slices.DeleteFunc(slices.Clone(words[:len(words)-1]), func(word string) bool { return word == "=" })
	return before, strings.TrimPrefix(words[len(words)-1], "=")
}

// expected returns the flag's value or the argument that comes after the words
// given to a command, if there is one, and whether a flag may come instead.
func expected(command *kong.Node, given []string) (value *kong.Value, flagsAllowed bool) {
	arguments, flagsAllowed := 0, true
	for _, word := range given {
		switch {
		case value != nil:
			value = nil
		case flagsAllowed && word == "--":
			flagsAllowed = false
		case flagsAllowed && strings.HasPrefix(word, "-"):
			value = valueFlag(command, word)
		default:
			arguments++
		}
	}
	if value != nil {
		return value, false
	}
	for i, v := range command.Positional {
		if i == arguments || v.IsCumulative() {
			return v, flagsAllowed
		}
	}
	return nil, flagsAllowed
}

// valueFlag returns the value of the flag that word names, if it takes one.
func valueFlag(command *kong.Node, word string) *kong.Value {
	for _, f := range command.Flags {
		if !f.IsBool() && (word == "--"+f.Name || word == "-"+string(f.Short)) {
			return f.Value
		}
	}
	return nil
}

func commandOffers(command *kong.Node) (offers []ui.Term) {
	for _, child := range visible(command) {
		offers = append(offers, ui.Term{Name: child.Name, Meaning: firstSentence(child.Help)})
	}
	return offers
}

func flagOffers(command *kong.Node) (offers []ui.Term) {
	for _, f := range command.Flags {
		if f.Name != "help" {
			offers = append(offers, ui.Term{Name: "--" + f.Name, Meaning: firstSentence(f.Help)})
		}
		if f.Tag.Negatable != "" {
			offers = append(offers, ui.Term{Name: "--no-" + f.Name, Meaning: "The opposite of --" + f.Name})
		}
	}
	return append(offers, ui.Term{Name: "--help", Meaning: "Show flags and examples"})
}

func firstSentence(help string) string {
	first, _, _ := strings.Cut(help+" ", ". ")
	return first
}

// valueOffers goes by the name that help shows for a value.
func (a *app) valueOffers(v *kong.Value) (paths string, offers []ui.Term) {
	name := v.Name
	if v.Flag != nil {
		name = v.Flag.PlaceHolder
	}
	paths = "none"
	var words []string
	for kind := range strings.SplitSeq(strings.ToLower(name), "|") {
		switch kind {
		case "path", "file":
			paths = "file"
		case "dir":
			paths = "directory"
		case "session":
			words = a.sessionIDs()
		case "event":
			for _, e := range hooks.Events() {
				if !slices.Contains(words, e.Arg()) {
					words = append(words, e.Arg())
				}
			}
		}
	}
	if v.Enum != "" {
		words = v.EnumSlice()
	}
	for _, word := range words {
		offers = append(offers, ui.Term{Name: word})
	}
	return paths, offers
}

// sessionIDs returns the short ids of the live and archived sessions.
func (a *app) sessionIDs() (ids []string) {
	if s, err := a.store(); err == nil {
		ids, _ = archive.IDs(s) // a prompt is no place for an error
	}
	for _, f := range transcript.Sessions(a.claudeDir) {
		if f.ID == store.Name(f.ID) { // so that no shell has to quote it
			ids = append(ids, f.ID)
		}
	}
	return slices.Sorted(maps.Values(shortIDs(ids)))
}
