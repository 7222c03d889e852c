package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/transcript"
)

const (
	maxRuns    = 256
	maxCommand = 200
	maxError   = 200
	maxSteps   = 8
	maxWords   = 24
)

// Run is one shell command and how it ended.
type Run struct {
	Origin
	Script  string // as it was typed, on one line, and perhaps cut
	Command string // the same if it is Whole; otherwise just the steps that matter
	Whole   bool
	Tangled bool // its outcome cannot be laid at the door of one command
	// Doubtful says that its output shows a failure, which may be that of a log.
	Doubtful bool
	Dir      string
	Steps    []Step // what it did besides looking
	Status   outcome.Status
	Line     string // the telling error, or the tally of a pass
	// Setup says that it failed for how or where it was called, and not for the code under test.
	Setup bool
}

// Step is one simple command of a Run.
type Step struct {
	Text   string
	Key    string
	Kind   shell.Kind
	Dir    string
	Words  []string
	Passed bool
}

// Same reports whether two steps are the same command in the same folder.
func (s Step) Same(other Step) bool { return s.Key == other.Key && s.Dir == other.Dir }

// Covers reports whether a pass of s proves that other would pass.
func (s Step) Covers(other Step) bool {
	return shell.Covers(shell.Step{Words: s.Words, Dir: s.Dir, Kind: s.Kind}, shell.Step{Words: other.Words, Dir: other.Dir, Kind: other.Kind})
}

// IsCheck reports whether the run tests, builds or lints.
func (r Run) IsCheck() bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Kind.IsCheck() })
}

// IsThrowaway reports whether the run was an experiment, or tangled.
func (r Run) IsThrowaway() bool {
	return r.Tangled || slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Kind == shell.Inline || s.Kind == shell.Edit && !r.IsCheck() })
}

func (l *Ledger) foldRun(r transcript.Result) {
	command := r.Call.Arg("command")
	script := shell.Parse(command)
	work := slices.DeleteFunc(slices.Clone(script.Steps), isChatter)
	if job := r.Detail("backgroundTaskId"); job != "" || r.Call.Arg("run_in_background") == "true" {
		if !r.IsError {
			l.startJob(cmp.Or(job, jobIn(r.Output())), script.Core, false)
			l.addRun(l.newRun(script, work)) // whatever it gave before is no longer its last state
		}
		return
	}
	if len(work) == 0 && !r.IsError {
		l.foldStatus(script.Steps, r)
		return
	}
	output := r.Output()
	if r.IsError && strings.Contains(firstLine(output), `\n\n`) { // a hook's message can be escaped twice
		output = strings.ReplaceAll(output, `\n`, "\n")
	}
	if neverRan(r, output) {
		return
	}
	if len(work) == 0 {
		if work = script.Steps; len(work) != 1 || !strings.Contains(output, "command not found") {
			return
		}
	}
	run := l.newRun(script, work)
	judge(&run, script.Steps, work, r, output)
	run.Line = withoutGutter(run.Line)
	// "No such file" may as well have come from a step that only looked.
	run.Tangled = run.Tangled || run.Setup && len(script.Steps) > len(work) && slices.ContainsFunc(script.Steps, shows) && !strings.Contains(run.Line, "command not found")
	l.foldWrites(run, work)
	l.foldChanges(run, work, output)
	l.foldStatus(script.Steps, r)
	l.foldShellDeeds(run, work, output)
	l.foldHabit(run)
	l.foldLesson(run)
	l.addRun(run)
}

// isChatter reports whether a step only looks, with a tool that every agent
// knows. Looking with a project's own tool can be worth remembering.
func isChatter(s shell.Step) bool {
	if s.Kind != shell.Look {
		return false
	}
	return !slices.Contains([]string{"gh", "glab", "kubectl", "docker", "aws", "gcloud", "az"}, s.Words[0]) &&
		!slices.Contains(s.Words, "--help") && !slices.Contains(s.Words, "--version")
}

// neverRan reports whether the client, and not the command, gave the result.
func neverRan(r transcript.Result, output string) bool {
	head := output[:min(len(output), 300)]
	return r.Detail("interrupted") == "true" || r.IsError && (strings.HasPrefix(head, "<tool_use_error>") || strings.Contains(head, "[Request interrupted") ||
		!strings.HasPrefix(head, "Exit code") && (strings.Contains(head, "denied this tool") || strings.HasPrefix(head, "Permission") ||
			strings.Contains(head, "requires approval") || strings.HasPrefix(head, "PreToolUse") || strings.HasPrefix(head, "Cancelled")))
}

func (l *Ledger) newRun(script shell.Script, work []shell.Step) Run {
	run := Run{Origin: l.Now, Dir: l.Cwd, Script: Line(script.Core, maxCommand)}
	const brief = 64 // so short that an echo or a pipe in it does no harm
	run.Whole = !strings.Contains(script.Core, "\n") && !strings.HasSuffix(run.Script, "…") &&
		(len(script.Steps) == 1 || !strings.Contains(script.Core, ";") && (len(script.Core) <= brief || len(work) == len(script.Steps) && !strings.Contains(script.Core, "|")))
	if run.Command = run.Script; !run.Whole {
		run.Command = gist(work)
		run.Tangled = isTangled(script.Steps, work)
	}
	if len(script.Steps) > 0 {
		run.Dir = resolve(l.Cwd, script.Steps[0].Dir)
	}
	for _, s := range work[:min(len(work), maxSteps)] {
		step := Step{Text: Line(s.Text, maxCommand), Key: Line(s.Key, maxCommand), Kind: s.Kind, Dir: resolve(l.Cwd, s.Dir)}
		// Words of the masked key, since a secret is often known only by the word before it.
		for _, word := range s.Words[:min(len(s.Words), maxWords)] {
			if len(word) > maxCommand/2 || step.Key != s.Key && !strings.Contains(step.Key, word) {
				word = "…"
			}
			step.Words = append(step.Words, strings.Clone(word))
		}
		run.Steps = append(run.Steps, step)
	}
	return run
}

// isTangled judges a script that is too long to show. A check can be told from
// what surrounds it, unless it checks a scratch file; other work cannot.
func isTangled(all, work []shell.Step) bool {
	if !slices.ContainsFunc(work, func(s shell.Step) bool { return s.Kind.IsCheck() }) {
		return len(work) > 2 || len(all) > len(work) && slices.ContainsFunc(all, shows)
	}
	return slices.ContainsFunc(all, func(s shell.Step) bool {
		return s.Kind == shell.Edit && slices.ContainsFunc(s.Writes, func(p string) bool { return strings.HasPrefix(p, "/tmp/") })
	})
}

// shows reports whether a step prints what is not its own: a file, a log, a listing.
func shows(s shell.Step) bool {
	return s.Kind == shell.Look && s.Words[0] != "echo" && s.Words[0] != "sleep" && s.Words[0] != "printf"
}

// gist spells a script by its checks, or failing those by all that it did.
func gist(work []shell.Step) string {
	var checks, all []string
	for _, s := range work[:min(len(work), maxSteps)] {
		if all = append(all, s.Text); s.Kind.IsCheck() {
			checks = append(checks, s.Text)
		}
	}
	if len(checks) > 0 {
		all = checks
	}
	return Line(strings.Join(all, "; "), maxCommand*2/3)
}

// judge sets a run's outcome. An exit status counts only for the steps that
// decide it, and output only for steps that are not just showing a file or a log.
func judge(run *Run, all, work []shell.Step, r transcript.Result, output string) {
	var verdict outcome.Verdict
	if slices.ContainsFunc(work, func(s shell.Step) bool { return s.Kind != shell.Look && s.Kind != shell.Edit && !s.Background }) {
		verdict = outcome.Judge(output)
	}
	// A failure in the output may be that of a log which the script showed.
	doubtful := verdict.Status == outcome.Failed && !run.IsCheck() && slices.ContainsFunc(all, shows)
	exited := r.IsError && r.Detail("returnCodeInterpretation") == ""
	decides := slices.ContainsFunc(work, func(s shell.Step) bool { return s.Decides })
	blameless := slices.ContainsFunc(all, func(s shell.Step) bool { return s.Decides && shows(s) && len(all) > 1 })
	setup := func() bool { return outcome.Environmental(output) }
	switch {
	case doubtful:
		run.Doubtful = true
	case verdict.Status == outcome.Failed:
		run.Status, run.Line, run.Setup = outcome.Failed, Line(verdict.Line, maxError), setup()
	case exited && decides && !blameless, !exited && !decides && verdict.Status == outcome.Unknown && len(output) < 600 && setup():
		run.Status, run.Line, run.Setup = outcome.Failed, Line(outcome.Telling(output), maxError), setup()
	case !exited:
		checks := 0
		for _, s := range work {
			if s.Kind.IsCheck() {
				checks++
			}
		}
		// A compiler says nothing when it succeeds, and head and tail hide nothing of nothing.
		mute := isBlank(output) && !r.Call.ByUser && !strings.ContainsAny(strings.ReplaceAll(r.Call.Arg("command"), "2>&1", ""), ">") &&
			strings.Contains(r.Call.Arg("command"), "2>&1") && !strings.Contains(r.Call.Arg("command"), "grep")
		run.Status = outcome.Passed
		for i := range run.Steps {
			s := work[i]
			run.Steps[i].Passed = s.Certain && !s.Background && (s.Decides && !r.Call.ByUser || verdict.Status == outcome.Passed && checks <= 1 || mute && s.Kind == shell.Build)
			if !run.Steps[i].Passed {
				run.Status = outcome.Unknown
			}
		}
		if run.Status == outcome.Passed && verdict.Status == outcome.Passed {
			run.Line = Line(verdict.Line, maxError/2)
		}
	}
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

// addRun bounds checks and other runs apart, so that neither pushes out the other.
func (l *Ledger) addRun(run Run) {
	if len(run.Steps) == 0 {
		return
	}
	if len(l.Runs) >= maxRuns {
		kept := make([]Run, 0, maxRuns)
		checks, others := 0, 0
		for _, r := range slices.Backward(l.Runs) {
			count := &others
			if r.IsCheck() {
				count = &checks
			}
			if *count++; *count <= maxRuns/4 {
				kept = append(kept, r)
			}
		}
		slices.Reverse(kept)
		l.Runs = kept
	}
	l.Runs = append(l.Runs, run)
}
