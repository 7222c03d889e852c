package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// grammar is the whole command line, in the order in which help lists it. Each
// command has a Run(*app) method, and lines in examples.
type grammar struct {
	Version versionFlag `help:"Print the version."`

	Status   statusCmd   `cmd:"" group:"Every day" help:"Show this project on one screen. The default command."`
	Recall   recallCmd   `cmd:"" group:"Every day" help:"Search this project's sessions and notes."`
	Resume   resumeCmd   `cmd:"" group:"Every day" help:"Print what a new session needs to carry on an earlier one."`
	Sessions sessionsCmd `cmd:"" group:"Every day" help:"List the archived sessions."`
	Note     noteCmd     `cmd:"" group:"Every day" help:"Pin a fact or a rule, to be told at its moment."`
	Notes    notesCmd    `cmd:"" group:"Every day" help:"List this project's notes and lessons."`
	Drop     dropCmd     `cmd:"" group:"Every day" help:"Remove a note, a lesson or a digest's item, for good."`
	Retro    retroCmd    `cmd:"" group:"Every day" help:"See what your past sessions had to learn twice."`

	Demo       demoCmd       `cmd:"" group:"Setting up" help:"See it work on a made-up session. Changes nothing."`
	Init       initCmd       `cmd:"" group:"Setting up" help:"Register the hooks with your agent, or remove them."`
	Doctor     doctorCmd     `cmd:"" group:"Setting up" help:"Say whether carryover works, and how to mend it."`
	Link       linkCmd       `cmd:"" group:"Setting up" help:"Give a renamed folder or a second clone its history."`
	Service    serviceCmd    `cmd:"" group:"Setting up" help:"Keep the watcher running under systemd or launchd."`
	Completion completionCmd `cmd:"" group:"Setting up" help:"Print the completion script for bash, zsh or fish."`

	Show      showCmd      `cmd:"" group:"Looking closer" help:"Read a record, or the outline of a session."`
	Digest    digestCmd    `cmd:"" group:"Looking closer" help:"Show what was put back after a compaction."`
	Pending   pendingCmd   `cmd:"" group:"Looking closer" help:"List or close the memory files that no note covers."`
	Reconcile reconcileCmd `cmd:"" group:"Looking closer" help:"Read Claude Code's memory files into notes, now."`
	Cues      cuesCmd      `cmd:"" group:"Looking closer" help:"Keep MEMHOOKS.md files, which say what to recall in a folder."`
	Help      helpCmd      `cmd:"" group:"Looking closer" help:"Show a command's flags and examples."`

	Restore restoreCmd `cmd:"" group:"Archive" help:"Put an archived session back, so that it can be resumed."`
	Forget  forgetCmd  `cmd:"" group:"Archive" help:"Erase a session from the store, for good."`
	Redact  redactCmd  `cmd:"" group:"Archive" help:"Overwrite a secret everywhere in the store, or look for secrets."`
	Verify  verifyCmd  `cmd:"" group:"Archive" help:"Check every byte of the archive."`
	Watch   watchCmd   `cmd:"" group:"Archive" help:"Archive transcripts as they change, even if no hook fires."`
	Sync    syncCmd    `cmd:"" group:"Archive" help:"Share archive and notes between machines, encrypted, over git."`

	Hook hookCmd `cmd:"" group:"For hosts" help:"Run a hook. The host calls this, with a payload on stdin."`
	MCP  mcpCmd  `cmd:"" name:"mcp" group:"For hosts" help:"Serve recall, show, resume and lesson to an agent, over stdio."`

	Sweep    sweepCmd    `cmd:"" hidden:"" help:"What the hooks start in the background."`
	Complete completeCmd `cmd:"" hidden:"" passthrough:"" help:"What the completion scripts call."`
}

func (a *app) parser() (*kong.Kong, error) {
	return kong.New(&grammar{},
		kong.Name("carryover"),
		kong.Description("Brings back what you said once, and what your agent learned once: after a compaction, in the next session, at the command that it concerns."),
		kong.Writers(a.stdout, a.stderr),
		kong.Help(func(_ kong.HelpOptions, ctx *kong.Context) error {
			command, _ := descend(ctx.Model.Node, ctx.Args)
			printHelp(a.out, command)
			return nil
		}),
	)
}

func (a *app) dispatch(args []string) error {
	parser, err := a.parser()
	if err != nil {
		return err
	}
	if len(args) == 0 || args[0] == "--json" {
		args = slices.Insert(slices.Clone(args), 0, "status")
	}
	command, rest := descend(parser.Model.Node, args)
	if !command.Leaf() && command.DefaultCmd == nil && len(rest) == 0 {
		printHelp(a.aside, command)
		return exitCode(exitUsage)
	}
	ctx, err := parser.Parse(args)
	if err != nil {
		return misuse(command, rest, err)
	}
	err = ctx.Run(a)
	if _, ok := errors.AsType[usageError](err); ok && hintOf(err) == "" {
		return hinted{err, seeHelp(command)}
	}
	return err
}

// descend follows the leading words that name commands, and returns the rest.
func descend(command *kong.Node, words []string) (*kong.Node, []string) {
	for len(words) > 0 {
		i := slices.IndexFunc(command.Children, func(c *kong.Node) bool { return c.Name == words[0] })
		if i < 0 {
			break
		}
		command, words = command.Children[i], words[1:]
	}
	return command, words
}

// misuse rewords the parser's refusal of the words after a command, with its
// suggestion as the hint.
func misuse(command *kong.Node, rest []string, refusal error) error {
	if command.Name == "redact" {
		return redactMisuse()
	}
	message, suggestion, _ := strings.Cut(refusal.Error(), ", did you mean ")
	if !command.Leaf() && !strings.HasPrefix(rest[0], "-") {
		message = fmt.Sprintf("unknown command %q", strings.TrimSpace(command.Path()+" "+rest[0]))
		if ours := commonName(rest[0]); ours != "" && command.Parent == nil {
			suggestion = `"` + ours + `"?`
		}
	}
	if name, ok := strings.CutPrefix(message, `expected "<`); ok {
		name, _, _ = strings.Cut(name, ">")
		message = command.Path() + " needs " + strings.ToUpper(name)
	}
	message = strings.NewReplacer("a valid 64 bit int", "a whole number", "int value", "a whole number", "<shell>", "SHELL").Replace(message)
	hint := seeHelp(command)
	if suggestion != "" {
		hint = "did you mean " + strings.ReplaceAll(suggestion, `"`, "`")
	}
	return usageError{hinted{errors.New(message), hint}}
}

// commonName returns what does the job of a command that other tools have.
func commonName(word string) string {
	switch word {
	case "install", "setup":
		return "init"
	case "uninstall":
		return "init --remove"
	case "search", "find", "grep":
		return "recall"
	case "list", "ls":
		return "sessions"
	case "import":
		return "watch --once"
	case "version":
		return "--version"
	}
	return ""
}

func seeHelp(command *kong.Node) string {
	return "see `" + strings.TrimSpace("carryover help "+command.Path()) + "`"
}
