package shell

import "strings"

// unwrap gives the command inside any wrappers, and whether it runs in a container.
func unwrap(args []string) (words []string, contained bool) {
	for range 16 {
		inner := wrapped(args)
		if len(inner) == 0 {
			break
		}
		contained = contained || in(baseName(args[0]), "docker podman docker-compose")
		args = inner
	}
	return args, contained
}

const (
	uvValued = "--with --extra --group --python -p --project --directory --package --env-file --from --with-requirements --with-editable --only-group --no-group --index"
	jsValued = "--filter -F -C --dir --prefix --cwd --workspace -p --package"
)

// wrapped gives the command that args[0] runs, or nothing if it is no wrapper.
func wrapped(args []string) []string {
	rest := args[1:]
	switch name := baseName(args[0]); name {
	case "env", "cross-env":
		return skipAssignments(skipFlags(rest, "-u --unset -C"))
	case "sudo", "doas":
		return skipAssignments(skipFlags(rest, "-u -g -C"))
	case "timeout", "gtimeout":
		return tail(skipFlags(rest, "-s -k --signal --kill-after"))
	case "time", "nice", "nohup", "exec", "stdbuf", "setsid", "caffeinate", "xvfb-run", "xcrun":
		return skipFlags(rest, "-n -f -o --sdk")
	case "command":
		if !isFlag(arg(rest, 0)) {
			return rest
		}
	case "xargs":
		return skipFlags(rest, "-n -I -P -L -d -a")
	case "npx", "bunx", "pnpx":
		return skipFlags(rest, "-p --package")
	case "uvx":
		return skipFlags(rest, uvValued)
	case "uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx", "conda", "mamba", "micromamba", "devbox", "coverage":
		if rest = skipFlags(rest, uvValued); arg(rest, 0) == "tool" {
			rest = rest[1:]
		}
		return after(rest, "run", uvValued+" -n -e --name")
	case "npm", "pnpm", "yarn", "bun":
		rest = skipFlags(rest, jsValued)
		if name != "npm" && in(arg(rest, 0), "tsc vitest jest eslint prettier biome playwright mocha") {
			return rest
		}
		return after(rest, "exec dlx x", jsValued)
	case "bundle", "composer", "asdf", "rbenv", "pyenv":
		return after(rest, "exec", "")
	case "direnv", "rustup":
		return tail(after(rest, "exec run", ""))
	case "mise", "nix", "op", "doppler", "dotenv", "dotenvx", "opam":
		if name == "mise" && !in(arg(rest, 0), "exec x") {
			return nil
		}
		for i, a := range rest {
			if a == "--" || name == "nix" && (a == "-c" || a == "--command") {
				return rest[i+1:]
			}
		}
	case "python", "py":
		if rest = skipUntil(rest, "-m"); len(rest) > 0 {
			return rest[1:]
		}
	case "go":
		if arg(rest, 0) == "tool" && in(arg(rest, 1), "golangci-lint staticcheck gotestsum goimports gofumpt govulncheck") {
			return rest[1:]
		}
	case "docker", "podman", "docker-compose":
		if arg(rest, 0) == "compose" {
			rest = rest[1:]
		} else if name != "docker-compose" && arg(rest, 0) != "exec" {
			return nil // the flags of docker run are too many to tell from its image
		}
		return tail(after(skipFlags(rest, "-f --file -p --profile --env-file"), "exec run", "-e --env -u --user -w --workdir -v --volume -p --name --entrypoint"))
	}
	return nil
}

// after gives the command after a subcommand in verbs and its flags.
func after(args []string, verbs, valued string) []string {
	if !in(arg(args, 0), verbs) {
		return nil
	}
	return skipFlags(args[1:], valued)
}

// skipUntil gives args from flag on, if only flags come before it.
func skipUntil(args []string, flag string) []string {
	for i := 0; isFlag(arg(args, i)); i++ {
		if args[i] == flag {
			return args[i:]
		}
	}
	return nil
}

func tail(args []string) []string { return args[min(1, len(args)):] }

func skipAssignments(args []string) []string {
	for strings.Contains(arg(args, 0), "=") {
		args = args[1:]
	}
	return args
}

// baseName is a program's name without its folder, version or Windows ending.
func baseName(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if bare := strings.TrimRight(name, "0123456789."); bare == "python" || bare == "pip" {
		return bare
	}
	return name
}

// gitWords drops the options before git's subcommand, and applies -C to dir.
func gitWords(words []string, dir string) ([]string, string) {
	rest := skipFlags(words[1:], "-C -c --git-dir --work-tree")
	if len(rest) == 0 || len(rest) == len(words)-1 {
		return words, dir
	}
	for i := range len(words) - len(rest) {
		if words[i] == "-C" {
			dir = joinDir(dir, words[i+1])
		}
	}
	return append([]string{"git"}, rest...), dir
}

// written gives the files that a command's arguments say it changes.
func written(words []string) []string {
	name, args := words[0], words[1:]
	if name == "git" && in(arg(args, 0), "rm mv") && !has(args, "--cached -n --dry-run") {
		name, args = args[0], args[1:]
	}
	var paths []string
	switch name {
	case "rm", "tee", "unlink", "truncate", "touch":
		valued := ""
		if name == "touch" || name == "truncate" {
			valued = "-s -d -t -r"
		}
		paths = operands(args, valued)
	case "mv":
		paths = operands(args, "")
	case "cp", "ln":
		if paths = operands(args, ""); len(paths) < 2 || has(args, "-t --target-directory") {
			return nil
		}
		paths = paths[len(paths)-1:]
	case "sed", "gsed", "perl":
		if !inPlace(args) {
			return nil
		}
		const script = "-e -f --expression -pe -ne -pie"
		for _, a := range operands(args, script) {
			if a != "" { // BSD sed takes an empty suffix after -i
				paths = append(paths, a)
			}
		}
		if !has(args, script) {
			paths = tail(paths)
		}
	}
	var files []string
	for _, p := range paths {
		if isFile(p) {
			files = append(files, p)
		}
	}
	return files
}

// inPlace reports whether sed or perl is told to rewrite its files.
func inPlace(args []string) bool {
	for _, a := range args {
		if isFlag(a) && (strings.HasPrefix(strings.TrimLeft(a[1:], "0Ernpl"), "i") || strings.HasPrefix(a, "--in-place")) {
			return true
		}
	}
	return false
}

// isFile reports whether p names one file, with nothing left to expand.
func isFile(p string) bool {
	return p != "" && p != "-" && !strings.HasPrefix(p, "/dev/") && !strings.EqualFold(p, "nul") &&
		!strings.ContainsAny(p, "$`*?{\n") && !strings.HasPrefix(p, ">(")
}
