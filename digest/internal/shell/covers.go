package shell

import (
	"path"
	"slices"
	"strings"
)

// Covers reports whether a pass of later proves that earlier would pass: the
// same runner, in the same folder, over a scope at least as wide. A flag that
// it does not know must be on both. It uses only Words, Dir and Kind.
func Covers(later, earlier Step) bool {
	if later.Kind != earlier.Kind || len(later.Words) == 0 || len(earlier.Words) == 0 ||
		later.Words[0] != earlier.Words[0] || path.Clean(later.Dir) != path.Clean(earlier.Dir) {
		return false
	}
	if slices.Equal(later.Words, earlier.Words) {
		return true
	}
	if !later.Kind.IsCheck() || len(later.Words) > maxCompared {
		return false
	}
	wide, narrow := scopeOf(later), scopeOf(earlier)
	if !slices.Equal(wide.fixed, narrow.fixed) || len(wide.filters) > 0 && !slices.Equal(wide.filters, narrow.filters) {
		return false
	}
	if !wide.workspace && (narrow.workspace || !subset(narrow.packages, wide.packages) || len(narrow.packages) == 0 && len(wide.packages) > 0) {
		return false
	}
	if len(wide.targets) == 0 {
		return true
	}
	return len(narrow.targets) > 0 && !slices.ContainsFunc(narrow.targets, func(t string) bool {
		return !slices.ContainsFunc(wide.targets, func(w string) bool { return contains(later.Words[0], w, t) })
	})
}

// maxCompared bounds the comparison of each target with every other.
const maxCompared = 256

// A scope is a check's arguments, sorted by what they do to its reach.
type scope struct {
	fixed     []string // the subcommand, and whatever may change the result
	filters   []string // flags that select some of the tests
	targets   []string // files, folders or names; none means all
	packages  []string // members of a Cargo workspace
	workspace bool
}

// A grammar lists a runner's flags. Those that end in = take a value.
type grammar struct {
	verbs   int // leading operands that name the job; -1 if all operands do
	filters string
	neutral string // flags that leave a pass a pass
}

func grammarOf(s Step) grammar {
	const js = "-t= --testNamePattern= --testPathPattern= --testPathPatterns= --grep= -g="
	const jsNeutral = "--run --reporter= --bail --runInBand --no-coverage --coverage --no-cache"
	switch s.Words[0] {
	case "go":
		return grammar{1, "-run= -skip= -short", "-count= -timeout= -failfast -cover -coverprofile= -json -p= -parallel= -o="}
	case "pytest", "py.test":
		return grammar{0, "-k= --lf --last-failed --deselect= --ignore=", "-x -xvs -xv -xq -svx --exitfirst --maxfail= -n= --tb= -ra -rA --no-cov --durations= --timeout="}
	case "cargo":
		if arg(s.Words, 1) == "nextest" {
			return grammar{2, "-E= --lib --test= --bin=", "--no-fail-fast"}
		}
		return grammar{1, "--lib --test= --bin= --bins --tests --doc --exact --skip= --exclude=", "--no-fail-fast --test-threads= -j= --offline --locked --message-format="}
	case "jest", "vitest", "mocha":
		return grammar{0, js, jsNeutral}
	case "playwright", "deno":
		return grammar{1, js + " --project= --filter=", "--reporter= --workers="}
	case "npm", "pnpm", "yarn", "bun":
		if s.Kind == Test && (arg(s.Words, 1) == "run" || !isFlag(arg(s.Words, 1)) && arg(s.Words, 1) != "workspace") {
			return grammar{1, js, jsNeutral}
		}
	case "rspec", "phpunit", "pest", "unittest", "ctest":
		return grammar{0, "-e= --example= --filter= -k= -R= --only-failures", "--fail-fast --format= --output-on-failure"}
	case "mix", "rails", "swift", "flutter", "dart":
		return grammar{1, "--failed --stale -n= --name= --filter=", "--trace --max-failures= --seed="}
	case "dotnet":
		return grammar{1, "--filter=", "--no-restore --no-build --verbosity= -v= --logger="}
	case "mvn", "mvnw", "gradle", "gradlew":
		return grammar{-1, "-Dtest= --tests=", "-B --info --stacktrace --no-daemon --offline"}
	case "ruff", "golangci-lint", "biome":
		return grammar{verbs: 1}
	case "mypy", "pyright", "eslint", "flake8", "pylint", "rubocop", "shellcheck", "gofmt", "prettier", "black", "staticcheck":
		return grammar{}
	}
	return grammar{verbs: -1}
}

func scopeOf(step Step) scope {
	var s scope
	g, name, args := grammarOf(step), step.Words[0], step.Words[1:]
	if arg(args, 0) == "run" && in(name, "npm pnpm yarn vitest") {
		args = args[1:]
	}
	for i := 0; i < len(args); i++ {
		a := args[i]
		flag, value, joined := strings.Cut(a, "=")
		takes := func(list string) bool {
			if !isFlag(a) || !in(flag+"=", list) {
				return in(a, list)
			}
			if !joined {
				i++
				value = arg(args, i)
			}
			return true
		}
		switch {
		case a == "--", takes(g.neutral), cosmetic(name, a):
		case takes(g.filters):
			s.filters = append(s.filters, flag+"="+value)
		case name == "cargo" && takes("-p= --package="):
			s.packages = append(s.packages, value)
		case name == "cargo" && takes("--workspace --all"):
			s.workspace = true
		case takes("-tags= --features= -m= -c= --config= --target= --manifest-path= -C= -D= -W= -A="):
			s.fixed = append(s.fixed, flag+"="+value)
		case isFlag(a) || g.verbs != 0:
			if s.fixed = append(s.fixed, a); !isFlag(a) && g.verbs > 0 {
				g.verbs--
			}
		default:
			s.targets = append(s.targets, a)
		}
	}
	if name == "go" && len(s.targets) == 0 {
		s.targets = []string{"."}
	}
	return s
}

// contains reports whether a runner given the target wide also takes in narrow.
func contains(runner, wide, narrow string) bool {
	wide, narrow = path.Clean(wide), path.Clean(narrow)
	if wide == narrow {
		return true
	}
	if runner == "go" || runner == "golangci-lint" || runner == "staticcheck" {
		root, recursive := strings.CutSuffix(wide, "...")
		if !recursive {
			return false
		}
		wide = path.Clean(root)
	}
	if wide == "." {
		return !path.IsAbs(narrow) && !strings.HasPrefix(narrow, "../")
	}
	rest, ok := strings.CutPrefix(narrow, wide)
	return ok && (rest == "" || strings.IndexByte("/:[", rest[0]) >= 0)
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}
