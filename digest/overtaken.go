package digest

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/ledger"
	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
)

// repeats reports whether later ran again any step that may have been the one
// to fail, which leaves the failure in doubt.
func repeats(later, run ledger.Run) bool {
	return later.Command == run.Command || slices.ContainsFunc(later.Steps, func(s ledger.Step) bool { return slices.ContainsFunc(run.Suspects(), s.Same) })
}

// overtaken says why a failure may be mended though its command has not run again.
func (b *builder) overtaken(run ledger.Run, later []ledger.Run) string {
	for _, r := range later {
		for _, step := range r.Steps {
			if r.Status == outcome.Failed && !slices.ContainsFunc(run.Steps, step.Covers) {
				continue
			}
			if slices.ContainsFunc(run.Suspects(), func(failed ledger.Step) bool { return b.supersedes(step, failed, run) }) {
				return "a later run of " + code(r.Command) + " stands for it"
			}
		}
	}
	edits := b.EditsSince(run.Seq)
	return when(len(edits) > 0 && b.LastChange(ledger.Commit) > edits[len(edits)-1].Seq || b.LastChange(ledger.Switch) > run.Seq,
		"the code has since been changed and committed, or the branch left")
}

func (b *builder) supersedes(later, failed ledger.Step, run ledger.Run) bool {
	if !failed.Kind.IsCheck() {
		n := min(2, len(later.Words), len(failed.Words))
		return !run.IsCheck() && slices.Equal(later.Words[:n], failed.Words[:n])
	}
	// Tests that run have been built, and a build on the JVM runs the tests.
	alike := later.Kind == failed.Kind || later.Kind == shell.Test && failed.Kind == shell.Build || later.Kind.IsCheck() && toolchain(later) == "jvm"
	formats := later.Kind == shell.Format && failed.Kind == shell.Lint && later.Words[0] == failed.Words[0]
	whole := isUnnarrowed(later) && strings.HasPrefix(failed.Dir+"/", later.Dir+"/") && (toolchain(later) == toolchain(failed) || isTaskRunner(later))
	aimed := (failed.Covers(later) || isTaskRunner(failed) && !isTaskRunner(later)) && b.EditedSince(run.Seq) && namesFailure(later, run)
	return later.Covers(failed) || formats || alike && (whole || aimed || widens(later, failed) || later.Kind != failed.Kind && toolchain(later) == toolchain(failed))
}

// isUnnarrowed reports whether a check takes in all that its runner knows of.
func isUnnarrowed(s ledger.Step) bool {
	return !slices.ContainsFunc(s.Words[1:], func(word string) bool {
		if strings.HasPrefix(word, "-") {
			return slices.ContainsFunc([]string{"-run", "-k", "-t", "-p", "-Dtest", "--test", "--lib", "--filter", "-short"}, func(flag string) bool {
				return word == flag || strings.HasPrefix(word, flag+"=")
			})
		}
		return !slices.Contains([]string{"run", "test", "tests", "nextest", "build", "check", "verify", "lint", "typecheck", "ci", "all", "test:ci", "test:all", "./...", "."}, word)
	}) && (s.Words[0] != "go" || slices.Contains(s.Words, "./..."))
}

// toolchain names the family of programs that can stand in for each other.
func toolchain(s ledger.Step) string {
	switch s.Words[0] {
	case "npm", "pnpm", "yarn", "bun", "jest", "vitest", "mocha", "tsc", "eslint":
		return "js"
	case "mvn", "mvnw", "gradle", "gradlew":
		return "jvm"
	}
	return s.Words[0]
}

// widens reports whether each argument of later starts the same argument of
// failed, as a wider filter on tests' names does.
func widens(later, failed ledger.Step) bool {
	return later.Dir == failed.Dir && len(later.Words) == len(failed.Words) &&
		slices.EqualFunc(later.Words, failed.Words, func(l, f string) bool { return l == f || strings.HasSuffix(l, ":") && strings.HasPrefix(f, l) })
}

// namesFailure reports whether a narrower run aims at what had failed.
func namesFailure(step ledger.Step, run ledger.Run) bool {
	return slices.ContainsFunc(step.Words[1:], func(word string) bool {
		word = strings.Trim(word[strings.LastIndexAny(strings.TrimRight(word, "/."), "/=:")+1:], "./^$")
		return len(word) > 4 && strings.Contains(run.Line, word)
	})
}

// isTaskRunner reports whether a step hides what it really runs.
func isTaskRunner(s ledger.Step) bool {
	return slices.Contains([]string{"make", "just", "task", "mise", "tox", "nox", "rake", "turbo", "nx"}, s.Words[0]) || strings.HasSuffix(s.Words[0], ".sh")
}
