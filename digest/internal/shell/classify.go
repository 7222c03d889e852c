package shell

import "strings"

// classify gives the kind of a command. called is its program as written, and
// fed says whether its input is a pipe or a here-document.
func classify(called string, words []string, fed bool) Kind {
	name, args := words[0], words[1:]
	if has(args, "--help --version") || len(args) == 1 && in(args[0], "-h -V -version version help") {
		return Look
	}
	if kind, ok := fileTool(name, args); ok {
		return kind
	}
	if kind, ok := checker(name, args); ok {
		return kind
	}
	if kind, ok := remoteTool(name, args); ok {
		return kind
	}
	switch name {
	case "git":
		return gitKind(args)
	case "jj":
		return jjKind(skipFlags(args, "-R --repository --at-op --color --config"))
	case "python", "py", "node", "ruby", "perl", "php", "bash", "sh", "zsh", "elixir", "tsx", "ts-node", "Rscript", "lua", "pwsh", "osascript":
		return interpreter(name, args, fed)
	case "make", "gmake", "just", "task", "rake", "mage", "ninja", "nox", "tox", "invoke", "poe", "turbo", "nx", "moon", "xtask":
		return taskRunner(name, args)
	case "mvn", "mvnw", "gradle", "gradlew", "sbt", "lein", "ant", "mill", "xcodebuild":
		return goals(name, args)
	case "npm", "pnpm", "yarn", "bun", "deno", "composer", "mise":
		return packageManager(name, args)
	}
	if kind, ok := toolchain(name, args); ok {
		return kind
	}
	// Only a script of the project is named for its job, not any program.
	if strings.Contains(called, "/") && called[0] != '/' && !strings.Contains(called, "target/") || strings.HasSuffix(name, ".sh") || strings.HasSuffix(name, ".py") {
		return script(name, args)
	}
	// A tool that we do not know still spells its checks as the others do.
	if in(arg(args, 0), "test lint clippy fmt typecheck") {
		return job(args[0], args)
	}
	return Run
}

// fileTool classifies the programs that read or change files and nothing else.
func fileTool(name string, args []string) (Kind, bool) {
	switch name {
	case "ls", "cat", "grep", "egrep", "fgrep", "rg", "ag", "fd", "echo", "printf", "sleep", "pwd", "head", "tail", "wc", "which", "type",
		"command", "file", "stat", "du", "df", "tree", "diff", "cmp", "comm", "sort", "uniq", "cut", "tr", "awk", "jq", "less", "bat", "nl",
		"date", "whoami", "id", "uname", "hostname", "env", "printenv", "ps", "pgrep", "lsof", "ss", "netstat", "free", "uptime", "nproc",
		"test", "[", "true", "false", ":", "basename", "dirname", "realpath", "readlink", "xxd", "od", "hexdump", "strings", "column", "seq",
		"md5sum", "sha256sum", "shasum", "man", "whereis", "journalctl", "dmesg", "read", "wait", "jobs", "zcat", "tac", "ldd", "nm", "cloc", "tokei",
		"source", ".", "unset":
		if (name == "source" || name == ".") && !strings.Contains(arg(args, 0), "activate") && !strings.Contains(arg(args, 0), "env") {
			return Run, true
		}
		return Look, true
	case "sed", "gsed", "yq":
		return pick(inPlace(args), Edit, Look), true
	case "find":
		for i, a := range args {
			if in(a, "-exec -execdir") && !in(arg(args, i+1), "grep rg cat ls wc head tail stat file du echo basename dirname") {
				return Run, true
			}
		}
		return pick(has(args, "-delete"), Edit, Look), true
	case "rm", "mv", "cp", "touch", "mkdir", "rmdir", "ln", "chmod", "chown", "tee", "patch", "truncate", "unlink":
		return Edit, true
	}
	return Run, false
}

func pick(cond bool, yes, no Kind) Kind {
	if cond {
		return yes
	}
	return no
}

func interpreter(name string, args []string, fed bool) Kind {
	rest := skipFlags(args, "-I -r --require --import --loader -W -X")
	flags := args[:len(args)-len(rest)]
	switch {
	case name == "perl" && inPlace(args):
		return Edit
	case has(flags, "--test"):
		return Test
	case has(flags, "--check") || in(name, "bash sh zsh") && has(flags, "-n") || name == "php" && has(flags, "-l"):
		return Lint
	case has(flags, "-c -lc -Command") || !in(name, "bash sh zsh") && has(flags, "-e -p -pe -ne --eval --print") || name == "php" && has(flags, "-r"):
		return Inline
	case arg(rest, 0) == "-" || len(rest) == 0 && fed:
		return Inline
	case len(rest) == 0:
		return Run
	}
	return script(baseName(rest[0]), rest[1:])
}

// script classifies a file by its name, or by the task that a project's front script is given.
func script(name string, args []string) Kind {
	stem, _, _ := strings.Cut(name, ".")
	if in(stem, "manage artisan x dev run do setup") {
		return job(arg(args, 0), args)
	}
	if strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") {
		return Test
	}
	// A script that prints a plan and one that ships it are named alike.
	if kind := job(stem, args); kind != Outside || stem == "deploy" || stem == "publish" {
		return kind
	}
	return Run
}

// job classifies a task by its name, such as test:unit, run-tests or lintFix.
// The first telling part decides, so build-tests builds.
func job(name string, args []string) Kind {
	parts := nameParts(name)
	if has(parts, "watch serve server dev start clean gen generate update setup seed create new report open") && !has(parts, "deploy") {
		return Run
	}
	for _, part := range parts {
		switch part {
		case "test", "tests", "spec", "specs", "e2e", "pytest", "vitest", "jest", "rspec", "unittest", "runtests", "coverage":
			return Test
		case "build", "compile", "typecheck", "tsc", "types", "type", "mypy", "pyright", "assemble", "dialyzer":
			return Build
		case "lint", "eslint", "clippy", "vet", "rubocop", "credo", "checkstyle", "ktlint", "detekt", "ruff", "analyze", "analyse":
			return pick(has(parts, "fix format") || has(args, "--fix --write"), Format, Lint)
		case "fmt", "format", "prettier", "spotless", "scalafmt":
			return pick(has(parts, "check") || has(args, "--check"), Lint, Format)
		case "install", "deps", "bootstrap":
			return Install
		case "deploy", "publish":
			return pick(has(args, "--dry-run") || has(parts, "local check dry"), Run, Outside)
		}
	}
	return pick(has(parts, "check checks verify validate ci precommit"), Lint, Run)
}

// nameParts splits a name at punctuation and at camel humps, into small letters.
func nameParts(name string) []string {
	var parts []string
	start := 0
	for i := 0; i <= len(name); i++ {
		gap := i == len(name) || strings.IndexByte(":-_./ ", name[i]) >= 0
		if gap || i > start && name[i]-'A' < 26 && name[i-1]-'a' < 26 {
			parts = append(parts, strings.ToLower(name[start:i]))
			if start = i; gap {
				start++
			}
		}
	}
	return parts
}

// strongest classifies several tasks by the one that proves or changes most.
func strongest(tasks, args []string) Kind {
	var seen [Inline + 1]bool
	for _, t := range tasks[:min(len(tasks), 32)] {
		if !strings.Contains(t, "=") {
			seen[job(t, args)] = true
		}
	}
	for _, kind := range [...]Kind{Outside, Test, Build, Lint, Format, Install} {
		if seen[kind] {
			return kind
		}
	}
	return Run
}

func taskRunner(name string, args []string) Kind {
	if has(args, "-n --dry-run --list -l --summary -T --tasks") {
		return Look
	}
	tasks := operands(args, "-C -f -d --filter --justfile --dir -p")
	switch name {
	case "tox", "nox":
		if kind := strongest(tasks, args); kind != Run {
			return kind
		}
		return Test
	case "make", "gmake", "ninja":
		for len(tasks) > 0 && (strings.Contains(tasks[0], "=") || nonZero(tasks[0]) || tasks[0] == "all") {
			tasks = tasks[1:]
		}
		if len(tasks) == 0 {
			return Build
		}
		return strongest(tasks, args)
	}
	if in(arg(tasks, 0), "run run-many affected") {
		tasks = tasks[1:]
	}
	return job(arg(tasks, 0), args)
}

// goals classifies the build tools that take a list of phases.
func goals(name string, args []string) Kind {
	tasks := operands(args, "-pl -f -p -P -x --tests -scheme -project -workspace -destination -configuration -sdk")
	if name == "mvn" || name == "mvnw" {
		if has(tasks, "package install verify") && !has(tasks, "deploy") {
			return pick(has(args, "-DskipTests -Dmaven.test.skip"), Build, Test)
		}
	}
	if has(tasks, "test-compile testClasses") || name == "xcodebuild" && len(tasks) == 0 && !has(args, "-list -showBuildSettings") {
		return Build
	}
	return strongest(tasks, args)
}

func packageManager(name string, args []string) Kind {
	rest := skipFlags(args, jsValued)
	if name == "npm" {
		rest = skipFlags(args, jsValued+" -w")
	}
	if arg(rest, 0) == "workspace" {
		rest = tail(rest[1:])
	}
	switch verb := arg(rest, 0); verb {
	case "":
		return pick(name == "yarn", Install, Run)
	case "run", "run-script", "task", "r":
		task := arg(skipFlags(rest[1:], jsValued+" -w"), 0)
		if strings.Contains(task, ".") {
			return script(baseName(task), nil)
		}
		return job(task, args)
	case "t":
		return Test
	case "i", "ci", "install", "add", "remove", "uninstall", "update", "upgrade", "require", "use":
		return Install
	case "ls", "list", "view", "info", "why", "outdated", "show", "whoami", "tasks", "which":
		return Look
	case "eval":
		return Inline
	default:
		if has(args[:len(args)-len(rest)], "-e --eval") {
			return Inline
		}
		return pick(strings.Contains(verb, "."), Run, job(verb, args))
	}
}
