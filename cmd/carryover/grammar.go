package main

import (
	"github.com/alecthomas/kong"
)

// grammar is the whole command line. Each command has a Run(*app) method.
type grammar struct {
	setupCommands
	digestCommands
	recallCommands
	archiveCommands
	noteCommands
	cueCommands
}

func (a *app) dispatch(args []string) error {
	parser, err := kong.New(&grammar{},
		kong.Name("carryover"),
		kong.Description("Puts back what Claude Code's summary drops when it compacts a conversation."),
		kong.Writers(a.stdout, a.stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)
	if err != nil {
		return err
	}
	ctx, err := parser.Parse(args)
	if err != nil {
		return usageError{hinted{err, "see `carryover --help`"}}
	}
	return ctx.Run(a)
}
