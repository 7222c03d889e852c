package main

type setupCommands struct {
	Version versionFlag `help:"Print the version."`

	Init    initCommand    `cmd:"" help:"Register the hooks with Claude Code, or remove them."`
	Doctor  doctorCommand  `cmd:"" help:"Say whether carryover works, and how to mend it."`
	Service serviceCommand `cmd:"" help:"Keep the watcher running under systemd or launchd."`
}
