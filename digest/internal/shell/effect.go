package shell

import (
	"slices"
	"strings"
)

// Effect is what a step does, as far as its words show.
type Effect uint8

// The effects.
const (
	Works Effect = iota // builds, tests, changes something, or is not known
	Looks               // changes nothing, and prints at most a few facts
	Shows               // changes nothing, and prints what a file or a server holds
)

func effectOf(words []string) Effect {
	name, args := words[0], words[1:]
	switch {
	case has(args, "--help --version") || name == "cat" && len(args) == 0 || in(name, "echo printf sleep pwd true false : test [ which type command date whoami id uname "+
		"hostname wc stat du df file ps pgrep lsof wait read basename dirname realpath readlink source . unset export Get-Location Test-Path"):
		return Looks
	case in(name, "cat head tail less more bat nl tac zcat grep egrep fgrep rg ag fd ls tree diff cmp sort uniq cut tr awk jq xxd od strings "+
		"env printenv man journalctl curl wget http xh lynx carryover Get-Content Get-ChildItem Select-String Invoke-WebRequest Invoke-RestMethod"),
		in(name, "sed yq") && !slices.ContainsFunc(args, func(a string) bool { return strings.HasPrefix(a, "-i") || a == "--in-place" }),
		name == "find" && !has(args, "-delete"),
		in(name, "git jj") && vcsReads(args),
		in(name, "gh glab") && (in(arg(args, 0), "api search status") || in(arg(args, 1), "view list diff checks status watch download trace")),
		in(name, "docker podman kubectl npm pnpm yarn pip brew") && has(args[:min(len(args), 2)], "logs ps ls list get describe inspect view info show"):
		return Shows
	}
	return Works
}

func vcsReads(args []string) bool {
	verb, rest := arg(args, 0), tail(args)
	switch {
	case in(verb, "branch tag remote config"):
		return len(skipFlags(rest, "--contains --merged --get")) == 0 || in(arg(rest, 0), "--list -l show get-url")
	case in(verb, "stash worktree submodule bookmark op file"):
		return in(arg(rest, 0), "list show status log")
	}
	return verb == "" || in(verb, "status st log diff show blame grep reflog describe shortlog ls-files ls-tree ls-remote rev-parse rev-list "+
		"cat-file merge-base for-each-ref show-ref check-ignore diff-tree")
}

// IsChore reports whether a step only moves, makes, edits or removes files, or
// ends a process. It is for one occasion, and no command of the project's.
func (s Step) IsChore() bool {
	return in(arg(s.Words, 0), "mv cp rm rmdir mkdir touch ln chmod sed find tee kill pkill killall") ||
		arg(s.Words, 0) == "git" && in(arg(s.Words, 1), "add clone mv rm checkout switch restore reset clean stash branch worktree merge rebase cherry-pick revert")
}

// Removes returns the paths that a step moves away or deletes, as written.
func (s Step) Removes() []string {
	words := s.Words
	if arg(words, 0) == "git" {
		if words = words[1:]; arg(words, 0) == "worktree" {
			words = words[1:]
		}
	}
	if !in(arg(words, 0), "mv move rm remove") {
		return nil
	}
	paths := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return word == "" || word[0] == '-' })
	if in(words[0], "mv move") && len(paths) > 0 {
		return paths[:len(paths)-1]
	}
	return paths
}
