package main

type digestCommands struct {
	Demo   demoCmd   `cmd:"" group:"Digest" help:"See it work on a made-up session. Changes nothing."`
	Digest digestCmd `cmd:"" group:"Digest" help:"Show what a compaction dropped."`
	Retro  retroCmd  `cmd:"" group:"Digest" help:"Measure the digest on your own history."`
	Hook   hookCmd   `cmd:"" group:"Digest" help:"Run a hook. Claude Code calls this, with a payload on stdin."`
}
