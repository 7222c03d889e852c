package main

type setupCommands struct {
	Version versionFlag `help:"Print the version."`

	Init    initCommand    `cmd:"" help:"Register the hooks with Claude Code, or remove them."`
	Service serviceCommand `cmd:"" help:"Keep the watcher running under systemd or launchd."`
}
