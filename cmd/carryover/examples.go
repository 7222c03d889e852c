package main

import (
	"strings"

	"github.com/alecthomas/kong"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
)

// examplesOf returns the examples in a command's help.
func examplesOf(command *kong.Node) (list []ui.Term) {
	for _, e := range examples() {
		if e.command == command.Path() {
			list = append(list, ui.Term{Name: strings.TrimSpace(command.FullPath() + " " + e.args), Meaning: e.meaning})
		}
	}
	return list
}

type example struct{ command, args, meaning string }

// examples has lines for every command, and a test parses each of them.
func examples() []example {
	return []example{
		{"", "demo", "Try it"},
		{"", "init", "Install it"},
		{"", "recall refund rounding", "Search earlier sessions"},
		{"", "help recall", "Read about one command"},
		{"demo", "", "A lesson, a digest and a reminder"},
		{"init", "", "Show the change, then ask"},
		{"init", "--yes --import", "Install, and archive earlier sessions"},
		{"init", "--remove", "Undo it"},
		{"status", "", "The same as carryover alone"},
		{"status", "--json", "For a prompt or a script"},
		{"doctor", "", "Run it where you start Claude Code"},
		{"digest", "", "The newest compaction here"},
		{"digest", "5e55 --boundary 2", "A session's last compaction but one"},
		{"digest", "--next", "What a compaction now would get"},
		{"digest", "--explain", "Why each line is there, or is not"},
		{"retro", "", "Every session on this machine"},
		{"retro", "5e55 --table", "Measure one session's digests"},
		{"recall", "how is a refund rounded", "Plain words will do"},
		{"recall", "ECONNRESET --all -n 3", "The best three, in any project"},
		{"show", "5e551011:9c2f04d7", "A hit, with its neighbours"},
		{"show", "5e551011:9c2f04d7 -C 0", "The record alone"},
		{"show", "5e55", "A session's prompts"},
		{"resume", "", "The latest session here that did real work"},
		{"resume", "5e55", "Another one"},
		{"note", `"Prices are in cents"`, "About the project"},
		{"note", `--path cart "Round down"`, "About one folder"},
		{"note", `--run npm "Use pnpm"`, "Told when npm is run"},
		{"note", `--run "git push" --hold "Test first"`, "Stops the first push"},
		{"drop", "5d1c09ab", "A lesson that is wrong"},
		{"notes", "", "List them, with their ids"},
		{"notes", "--remove 5d1c09ab", "Erase one"},
		{"pending", "", "List the items, with their ids"},
		{"pending", "--done 7be20c41", "Close one that needs no note"},
		{"reconcile", "", "Now, without waiting for a hook"},
		{"link", "", "In a second clone; it asks first"},
		{"link", "~/src/shop ~/src/store", "After a rename, with no remote"},
		{"cues", "init", "Start using cues here"},
		{"cues", "explain cart --answers", "What an agent is told in cart/"},
		{"cues init", "", "For the project that you are in"},
		{"cues validate", "--all", "Every file of the project"},
		{"cues validate", "--format sarif", "For code scanning"},
		{"cues explain", "cart", "Its own cues and those above it"},
		{"cues explain", "cart --answers", "With their answers"},
		{"cues note", `--query "Why cents?"`, "Ask it in this folder"},
		{"cues remove", `--query "Why cents?"`, "Stop asking it"},
		{"cues prune", "--all --dry-run", "See what would go"},
		{"cues event", "< call.json", "As a hook of another runtime"},
		{"cues handoff", "< session.json", "As a hook of another runtime"},
		{"sessions", "--here -n 10", "This project's latest ten"},
		{"sessions", "5e55", "One session's files and generations"},
		{"restore", "5e55", "Then: claude --resume"},
		{"restore", "5e55 --to copy.jsonl", "Into a file of your own"},
		{"verify", "", "Exits 1 if anything is damaged"},
		{"forget", "5e55", "Say what would go, then ask"},
		{"redact", "", "Ask for the secret, say where it is, then ask"},
		{"redact", "--scan", "List what looks like a secret"},
		{"sync", "init git@host:me/history", "Once, with an empty repository"},
		{"sync", "", "Receive, then send"},
		{"sync", "--replace-history", "After a forget or a redact"},
		{"sync now", "--json", "For a script"},
		{"sync init", "git@host:me/history", "On the first machine; it makes sync.key"},
		{"sync init", "REMOTE --key sync.key", "On each further machine"},
		{"watch", "--once", "Archive what there is, and exit"},
		{"watch", "", "Keep watching until interrupted"},
		{"service", "print", "Read what would be installed"},
		{"service install", "", "Run it again after an upgrade"},
		{"service remove", "", "The archive stays"},
		{"service print", "--for launchd", "The agent for macOS"},
		{"completion", "bash >> ~/.bashrc", "Then start a new shell"},
		{"completion", "zsh >> ~/.zshrc", "It must come after compinit"},
		{"completion", "fish > ~/.config/fish/completions/carryover.fish", "It works at once"},
		{"hook", "Stop < payload.json", "Replay a payload"},
		{"mcp", "", "What init registers as the server carryover"},
		{"help", "cues explain", "The same as --help after it"},
	}
}
