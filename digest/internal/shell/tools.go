package shell

import "strings"

// checker classifies the programs that have one job.
func checker(name string, args []string) (Kind, bool) {
	switch name {
	case "pytest", "py.test", "unittest", "nose2", "jest", "vitest", "mocha", "ava", "tap", "jasmine", "karma", "rspec", "cucumber",
		"phpunit", "pest", "behat", "ctest", "gotestsum", "ginkgo", "bats", "prove", "busted":
		return pick(has(args, "--collect-only --co --listTests --list"), Look, Test), true
	case "tsc", "vue-tsc", "tsgo", "svelte-check", "mypy", "pyright", "basedpyright", "ty", "py_compile", "compileall", "gcc", "g++", "cc", "c++",
		"clang", "clang++", "rustc", "javac", "kotlinc", "swiftc", "msbuild", "webpack", "esbuild", "rollup", "tsup", "sphinx-build", "srb":
		return Build, true
	case "golangci-lint", "staticcheck", "govulncheck", "revive", "eslint", "oxlint", "stylelint", "flake8", "pylint", "bandit", "shellcheck",
		"hadolint", "yamllint", "markdownlint", "markdownlint-cli2", "actionlint", "rubocop", "standardrb", "brakeman", "phpstan", "psalm", "phpcs",
		"swiftlint", "ktlint", "detekt", "clang-tidy", "cppcheck", "pre-commit", "knip", "tflint":
		if arg(args, 0) == "install" {
			return Install, true
		}
		return pick(has(args, "--fix --autocorrect --autocorrect-all") || arg(args, 0) == "fmt" || name == "rubocop" && has(args, "-a -A"), Format, Lint), true
	case "gofmt", "goimports", "gofumpt", "shfmt", "prettier", "clang-format":
		return pick(has(args, "-w --write") || name == "clang-format" && has(args, "-i"), Format, Lint), true
	case "black", "isort", "rustfmt", "swiftformat", "pint", "php-cs-fixer", "stylua":
		return formatter(args), true
	case "ruff", "biome":
		if name == "ruff" && arg(args, 0) == "format" {
			return formatter(args), true
		}
		return pick(has(args, "--fix --write --apply"), Format, Lint), true
	}
	return Run, false
}

// formatter classifies a program that rewrites files unless it is told only to check.
func formatter(args []string) Kind {
	return pick(has(args, "--check -check --check-only --diff --dry-run --lint --test --check-formatted --verify-no-changes --set-exit-if-changed"), Lint, Format)
}

// toolchain classifies the programs whose subcommand names the job.
func toolchain(name string, args []string) (Kind, bool) {
	if name == "cargo" && strings.HasPrefix(arg(args, 0), "+") {
		args = args[1:]
	}
	rest := skipFlags(args, "-C --manifest-path --color --directory --project")
	verb, next := arg(rest, 0), arg(rest, 1)
	switch name {
	case "cmake":
		return pick(has(args, "-E --install"), Run, Build), true
	case "playwright", "cypress":
		return pick(verb == "test" || verb == "run", Test, pick(verb == "install", Install, Run)), true
	case "pip", "uv", "poetry", "pipenv", "pdm", "pipx", "conda", "bundle", "gem", "apt", "apt-get", "brew", "dnf", "yum", "apk", "pod", "rustup":
		if verb == "pip" || verb == "tool" {
			verb = next
		}
		if in(verb, "sync lock update upgrade uninstall remove") || name == "bundle" && verb == "" {
			return Install, true
		}
		if verb == "push" {
			return Outside, true
		}
	case "go", "cargo", "cross", "dotnet", "mix", "rebar3", "swift", "zig", "dart", "flutter", "bazel", "bazelisk", "stack", "cabal", "dune", "meson",
		"rails", "next", "vite", "astro", "nuxt", "ng", "gleam", "hatch", "mkdocs", "forge":
	default:
		return Run, false
	}
	switch verb {
	case "test", "t", "nextest", "eunit", "runtest", "llvm-cov", "tarpaulin":
		return pick(has(args, "--no-run") || name == "go" && has(args, "-c"), Build, pick(has(args, "-list --list --list-tests"), Look, Test)), true
	case "build", "b", "check", "c", "compile", "dialyzer":
		return pick(name == "zig" && next == "test", Test, Build), true
	case "vet", "clippy", "credo", "lint", "analyze", "audit", "deny", "sobelow":
		return pick(has(args, "--fix"), Format, Lint), true
	case "fmt", "format", "fix":
		return formatter(args), true
	case "install", "add", "get", "restore", "fetch", "update", "deps.get", "deps.update", "pub":
		return Install, true
	case "mod":
		return pick(in(next, "why graph verify"), Look, Install), true
	case "version", "list", "show", "info", "freeze", "search", "tree", "metadata", "env", "doc", "outdated", "routes", "query":
		return pick(name == "cargo" && verb == "doc", Build, Look), true
	case "publish", "hex.publish":
		return pick(name == "dotnet", Build, pick(has(args, "--dry-run -n"), Run, Outside)), true
	case "nuget":
		return pick(next == "push", Outside, Run), true
	case "xtask":
		return job(next, args), true
	case "runner":
		return Inline, true
	}
	return pick(strings.HasPrefix(verb, "test:"), Test, Run), true
}

// remoteTool classifies the clients of forges, registries and clouds.
func remoteTool(name string, args []string) (Kind, bool) {
	switch name {
	case "gh", "glab":
		return forgeKind(args), true
	case "docker", "podman", "docker-compose", "kubectl", "helm", "terraform", "tofu", "pulumi", "fly", "flyctl", "vercel", "netlify", "wrangler",
		"firebase", "serverless", "cdk", "sam", "railway", "kamal", "twine", "gcloud", "systemctl":
	default:
		return Run, false
	}
	rest := operands(args, "-f --file -n --namespace --context -p --project")
	verb := arg(rest, 0)
	if in(verb, "compose buildx image container app run functions pages") && (verb != "run" || name == "gcloud") {
		verb = arg(rest, 1)
	}
	switch {
	case has(args, "--dry-run"):
		return Run, true
	case in(verb, "ps ls list images logs inspect get describe status show info top output diff"):
		return Look, true
	case verb == "build":
		return pick(has(args, "--push"), Outside, Build), true
	case verb == "validate" || verb == "lint":
		return Lint, true
	case verb == "fmt":
		return formatter(args), true
	case in(verb, "push deploy publish upload apply destroy"), name == "vercel" && has(args, "--prod"),
		in(name, "kubectl helm pulumi railway") && in(verb, "create delete patch scale install upgrade uninstall rollback up"):
		return Outside, true
	}
	return Run, true
}

func forgeKind(args []string) Kind {
	rest := operands(args, "-R --repo")
	switch noun, verb := arg(rest, 0), arg(rest, 1); {
	case noun == "api":
		return pick(apiWrites(args), Outside, Look)
	case noun == "search" || noun == "status" || in(verb, "view list ls status diff checks watch get trace"):
		return Look
	case verb == "checkout" || verb == "clone":
		return Git
	case in(noun, "pr mr issue release repo gist workflow run label secret variable") && !has(args, "--dry-run --web") &&
		in(verb, "create comment note merge close reopen edit update review approve ready delete upload run rerun cancel set fork"):
		return Outside
	}
	return Run
}

// apiWrites reports whether gh api sends a write. Fields make it POST, but
// GraphQL posts its queries too.
func apiWrites(args []string) bool {
	graphql, mutation := has(args, "graphql"), false
	for i, a := range args {
		mutation = mutation || strings.HasPrefix(a, "query=") && strings.HasPrefix(strings.TrimSpace(a[len("query="):]), "mutation")
		for _, flag := range [...]string{"-X", "--method"} {
			if method, ok := strings.CutPrefix(a, flag); ok && !graphql {
				if method == "" {
					method = arg(args, i+1)
				}
				return in(strings.ToUpper(strings.TrimPrefix(method, "=")), "POST PUT PATCH DELETE")
			}
		}
	}
	return mutation || !graphql && has(args, "-f -F --field --raw-field --input")
}

func gitKind(args []string) Kind {
	verb, rest := arg(args, 0), tail(args)
	next := arg(skipFlags(rest, ""), 0)
	switch verb {
	case "", "status", "log", "diff", "show", "blame", "grep", "ls-files", "ls-tree", "ls-remote", "rev-parse", "rev-list", "describe", "shortlog",
		"cat-file", "merge-base", "merge-tree", "for-each-ref", "show-ref", "check-ignore", "check-attr", "diff-tree", "diff-index", "name-rev",
		"count-objects", "range-diff", "cherry", "fsck", "help", "verify-commit", "show-branch":
		return Look
	case "branch", "tag":
		lists := next == "" || has(rest, "-l --list -a -r --contains --merged --no-merged --points-at --sort --format")
		return pick(lists && !has(rest, "-d -D --delete -m --unset-upstream --set-upstream-to") && (verb == "branch" || !has(rest, "-a")), Look, Git)
	case "stash":
		return pick(in(next, "list show"), Look, Git)
	case "remote", "worktree", "submodule", "notes", "reflog":
		return pick(next == "" || in(next, "list show status get-url") || verb == "reflog" && !in(next, "expire delete"), Look, Git)
	case "config", "symbolic-ref":
		return pick(len(operands(rest, "-f --file")) < 2 && !has(rest, "--unset --unset-all") || has(rest, "--get get"), Look, Git)
	}
	return pick(has(rest, "--dry-run") || verb == "apply" && has(rest, "--check") || verb == "clean" && has(rest, "-n -nd -dn"), Look, Git)
}

func jjKind(args []string) Kind {
	verb, next := arg(args, 0), arg(args, 1)
	reads := verb == "" || in(verb, "st status log diff show evolog obslog interdiff root help") || has(args, "--dry-run") ||
		in(verb, "bookmark b op operation file config workspace tag") && in(next, "list l log show get annotate diff root") ||
		verb == "git" && arg(args, 2) == "list"
	return pick(reads, Look, Git)
}
