package shell

import (
	"slices"
	"strings"
)

// in reports whether word is one of the words in list, which single spaces divide.
func in(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, word) && strings.Contains(" "+list+" ", " "+word+" ")
}

// has reports whether any of args is in list, with or without an =value.
func has(args []string, list string) bool {
	return slices.ContainsFunc(args, func(a string) bool {
		name, _, _ := strings.Cut(a, "=")
		return in(name, list)
	})
}

// arg is args[i], or "".
func arg(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func tail(args []string) []string { return args[min(1, len(args)):] }

// skipFlags drops leading flags, and the value after each that is in valued.
func skipFlags(args []string, valued string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		if in(args[0], valued) {
			args = tail(args)
		}
		args = tail(args)
	}
	return args
}

// unwrap gives the command inside the wrappers that change nothing of what it
// does, and the folder that git is told to work in.
func unwrap(args []string) (words []string, dir string) {
	for inner := args; len(inner) > 0; inner = wrapped(inner) {
		args = inner
	}
	name, rest := baseName(args[0]), args[1:]
	if name == "git" {
		if arg(rest, 0) == "-C" {
			dir = arg(rest, 1)
		}
		rest = skipFlags(rest, "-C -c --git-dir --work-tree")
	}
	return append([]string{name}, rest...), dir
}

// wrapped gives the command that args[0] runs, or nothing if it is no wrapper.
func wrapped(args []string) []string {
	switch rest := args[1:]; baseName(args[0]) {
	case "env", "sudo", "doas":
		for rest = skipFlags(rest, "-u -g -C"); strings.Contains(arg(rest, 0), "="); {
			rest = rest[1:]
		}
		return rest
	case "timeout", "gtimeout":
		return tail(skipFlags(rest, "-s -k --signal --kill-after"))
	case "time", "nice", "nohup", "exec", "stdbuf", "xargs", "npx", "bunx":
		return skipFlags(rest, "-n -I -P -p")
	}
	return nil
}

// baseName is a program's name without its folder or Windows ending.
func baseName(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}
