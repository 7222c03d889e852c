package ledger

import (
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

// neverRan reports whether the client, and not the command, gave the result.
func neverRan(r transcript.Result, output string) bool {
	head := output[:min(len(output), 300)]
	return r.Detail("interrupted") == "true" || r.IsError && (strings.HasPrefix(head, "<tool_use_error>") || strings.Contains(head, "[Request interrupted") ||
		!strings.HasPrefix(head, "Exit code") && (strings.Contains(head, "denied this tool") || strings.HasPrefix(head, "Permission") ||
			strings.Contains(head, "requires approval") || strings.HasPrefix(head, "PreToolUse") || strings.HasPrefix(head, "Cancelled")))
}

// judge sets a run's outcome. An exit status counts only for the steps that
// decide it, and output only for steps that are not just showing a file or a log.
func judge(run *Run, all, work []shell.Step, e ending) {
	var verdict outcome.Verdict
	if slices.ContainsFunc(work, func(s shell.Step) bool { return s.Kind != shell.Look && s.Kind != shell.Edit && !s.Background }) {
		verdict = outcome.Judge(e.output)
	}
	showing := slices.ContainsFunc(all, shows)
	decides := slices.ContainsFunc(work, func(s shell.Step) bool { return s.Decides })
	blameless := slices.ContainsFunc(all, func(s shell.Step) bool { return s.Decides && shows(s) && len(all) > 1 })
	refused := func() bool {
		return !decides && verdict.Status == outcome.Unknown && len(e.output) < 600 && outcome.Environmental(outcome.Telling(e.output))
	}
	switch {
	case verdict.Status == outcome.Failed && !run.IsCheck() && showing:
		run.Doubtful = true
	case verdict.Status == outcome.Failed:
		run.fail(verdict.Line)
		run.Several = run.Tested && outcome.FailsSeveral(e.output)
	case e.failed && decides && !blameless, !e.failed && refused():
		run.fail(outcome.Telling(e.output))
	case !e.failed:
		run.pass(work, verdict, e)
	}
	// "No such file" may as well have come from a step that only looked.
	run.Tangled = run.Tangled || run.Setup && len(all) > len(work) && showing && !strings.Contains(run.Line, "command not found")
}

func (r *Run) fail(line string) {
	r.Status, r.Line, r.Setup = outcome.Failed, withoutGutter(Line(line, maxError)), outcome.Environmental(line)
	r.Tested = outcome.NamesTest(line)
}

// pass marks the steps that are proved to have passed, and the run if all are.
func (r *Run) pass(work []shell.Step, verdict outcome.Verdict, e ending) {
	checks := 0
	for _, s := range work {
		if s.Kind.IsCheck() {
			checks++
		}
	}
	// head and grep can show the good lines alone, unless those end in a runner's own count.
	picked := strings.Contains(e.command, "| head") || strings.Contains(e.command, "grep") && !strings.Contains(strings.ToLower(e.command), "fail")
	proved := verdict.Status == outcome.Passed && checks <= 1 && (!picked || strings.Contains(verdict.Line, " failed") || strings.Contains(verdict.Line, " passed in "))
	// A compiler says nothing when it succeeds, and head and tail hide nothing of nothing.
	mute := isBlank(e.output) && !e.byUser && strings.Count(e.command, ">") == strings.Count(e.command, "2>&1") &&
		strings.Contains(e.command, "2>&1") && !strings.Contains(e.command, "grep")
	r.Status = outcome.Passed
	for i := range r.Steps {
		s := work[i]
		r.Steps[i].Passed = s.Certain && !s.Background && !provesNothing(s, verdict, e.output) && (s.Decides && !e.byUser || proved || mute && s.Kind == shell.Build)
		if !r.Steps[i].Passed {
			r.Status = outcome.Unknown
		}
	}
	if r.Status == outcome.Passed && verdict.Status == outcome.Passed {
		r.Line = Line(verdict.Line, maxError/2)
	}
}

// provesNothing knows the checks that exit 0 without having passed.
func provesNothing(s shell.Step, verdict outcome.Verdict, output string) bool {
	return s.Kind.IsCheck() && (slices.Contains(s.Words, "--dry-run") || s.Words[0] == "gofmt" && !isBlank(output) ||
		s.Kind == shell.Test && verdict.Status == outcome.Unknown && strings.Contains(output, "no tests to run"))
}

func isBlank(output string) bool {
	return strings.TrimSpace(output) == "" || strings.HasSuffix(output, "completed with no output)")
}

// withoutGutter drops a runner's mark of failure, which the digest's own words repeat.
func withoutGutter(line string) string {
	for _, mark := range [...]string{"--- FAIL: ", "FAILED ", "E "} {
		line = strings.TrimPrefix(line, mark)
	}
	return line
}
