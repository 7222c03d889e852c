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

	Demo   demoCmd   `cmd:"" group:"Get started" help:"See it work on a made-up session. Changes nothing."`
	Init   initCmd   `cmd:"" group:"Get started" help:"Register the hooks with Claude Code, or remove them."`
	Status statusCmd `cmd:"" group:"Get started" help:"Show this project on one screen. The default command."`
	Doctor doctorCmd `cmd:"" group:"Get started" help:"Say whether carryover works, and how to mend it."`

	Digest digestCmd `cmd:"" group:"Look back" help:"Show what a compaction dropped."`
	Retro  retroCmd  `cmd:"" group:"Look back" help:"Measure the digest on your own history."`
	Recall recallCmd `cmd:"" group:"Look back" help:"Search this project's sessions and notes."`
	Show   showCmd   `cmd:"" group:"Look back" help:"Read a record, and those around it."`
	Resume resumeCmd `cmd:"" group:"Look back" help:"Print what a new session needs to carry on an earlier one."`

	Note      noteCmd      `cmd:"" group:"Notes" help:"Record a lasting fact about this project or one of its folders."`
	Notes     notesCmd     `cmd:"" group:"Notes" help:"List this project's notes, or erase one."`
	Drop      dropCmd      `cmd:"" group:"Notes" help:"Remove a note or a digest's item, for good."`
	Pending   pendingCmd   `cmd:"" group:"Notes" help:"List or close the memory files that no note covers."`
	Reconcile reconcileCmd `cmd:"" group:"Notes" help:"Read Claude Code's auto-memory files into notes and pending items."`
	Link      linkCmd      `cmd:"" group:"Notes" help:"Give a renamed folder or a second clone its project's notes and history."`
	Cues      cuesCmd      `cmd:"" group:"Notes" help:"Keep MEMHOOKS.md files, which say what to recall in a folder."`

	Sessions sessionsCmd `cmd:"" group:"Archive" help:"List the archived sessions."`
	Restore  restoreCmd  `cmd:"" group:"Archive" help:"Put an archived session back, so that it can be resumed."`
	Verify   verifyCmd   `cmd:"" group:"Archive" help:"Check every byte of the archive."`
	Forget   forgetCmd   `cmd:"" group:"Archive" help:"Erase a session from the store, for good."`
	Redact   redactCmd   `cmd:"" group:"Archive" help:"Overwrite a secret everywhere in the store, or look for secrets."`
	Sync     syncCmd     `cmd:"" group:"Archive" help:"Exchange archive and notes with your other machines, encrypted, over git."`
	Watch    watchCmd    `cmd:"" group:"Archive" help:"Archive transcripts as they change, whether or not hooks fire."`
	Service  serviceCmd  `cmd:"" group:"Archive" help:"Keep the watcher running under systemd or launchd."`

	Completion completionCmd `cmd:"" group:"Other" help:"Print the completion script for bash, zsh or fish."`
	Hook       hookCmd       `cmd:"" group:"Other" help:"Run a hook. Claude Code calls this, with a payload on stdin."`
	MCP        mcpCmd        `cmd:"" name:"mcp" group:"Other" help:"Serve recall, show, resume and lesson to an agent, over stdio."`
	Help       helpCmd       `cmd:"" group:"Other" help:"Show a command's flags and examples."`

	Sweep    sweepCmd    `cmd:"" hidden:"" help:"What the hooks start in the background."`
	Complete completeCmd `cmd:"" hidden:"" passthrough:"" help:"What the completion scripts call."`
}

func (a *app) parser() (*kong.Kong, error) {
	return kong.New(&grammar{},
		kong.Name("carryover"),
		kong.Description("Puts back what Claude Code's summary drops when it compacts a conversation."),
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
