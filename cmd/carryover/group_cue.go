package main

type cueCommands struct {
	Cues cuesCmd `cmd:"" help:"Keep MEMHOOKS.md files, which say what to recall in a folder."`
}
