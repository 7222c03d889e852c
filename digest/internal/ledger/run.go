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
	maxRuns    = 160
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
	Setup   bool
	Several bool // other tests failed too
	Tested  bool // its Line names a test, so it got as far as running them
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

// Suspects returns the steps that a failure can lie in.
func (r Run) Suspects() []Step {
	if !r.Tested {
		return r.Steps
	}
	if tests := slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return s.Kind != shell.Test }); len(tests) > 0 {
		return tests
	}
	return r.Steps
}

// IsCheck reports whether the run tests, builds or lints.
func (r Run) IsCheck() bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Kind.IsCheck() })
}

// IsThrowaway reports whether the run was an experiment, or tangled.
func (r Run) IsThrowaway() bool {
	return r.Tangled || slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Kind == shell.Inline || s.Kind == shell.Edit && !r.IsCheck() })
}

// ending is what the transcript has of a command that is over.
type ending struct {
	command, output string
	failed          bool // by its exit status
	byUser          bool // whose exit status is not recorded
}

func (l *Ledger) foldRun(r transcript.Result) {
	call, job := l.parse(r.Call), r.Detail("backgroundTaskId")
	background := job != "" || call.background
	if call.script == nil {
		if !r.IsError && !background {
			return
		}
		call.script = new(shell.Parse(call.command))
	}
	script := *call.script
	e := ending{command: call.command, failed: r.IsError && r.Detail("returnCodeInterpretation") == "", byUser: r.Call.ByUser}
	work := slices.DeleteFunc(slices.Clone(script.Steps), isChatter)
	if background {
		if !r.IsError {
			l.startJob(cmp.Or(job, jobIn(r.Output())), script.Core, false)
			l.foldUpstream(work, false)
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
	if e.output = output; neverRan(r, output) {
		return
	}
	if len(work) == 0 {
		if work = script.Steps; len(work) != 1 || !strings.Contains(output, "command not found") {
			return
		}
	}
	run := l.newRun(script, work)
	judge(&run, script.Steps, work, e)
	l.foldWrites(run, work, e.command)
	l.foldChanges(run, work, output)
	l.foldUpstream(work, run.Status == outcome.Passed)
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
	return !slices.Contains([]string{"gh", "glab", "jj", "kubectl", "docker", "aws", "gcloud", "az"}, s.Words[0]) &&
		!slices.Contains(s.Words, "--help") && !slices.Contains(s.Words, "--version")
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
		step := Step{Text: run.Script, Kind: s.Kind, Dir: resolve(l.Cwd, s.Dir), Words: make([]string, 0, min(len(s.Words), maxWords))}
		if s.Text != script.Core {
			step.Text = Line(s.Text, maxCommand)
		}
		if step.Key = step.Text; s.Key != s.Text {
			step.Key = Line(s.Key, maxCommand)
		}
		// Words of the masked key, since a secret is often known only by the word before it.
		for _, word := range s.Words[:min(len(s.Words), maxWords)] {
			switch at := strings.Index(step.Key, word); {
			case len(word) > maxCommand/2 || at < 0 && step.Key != s.Key:
				word = "…"
			case at < 0:
				word = strings.Clone(word)
			default:
				word = step.Key[at : at+len(word)]
			}
			step.Words = append(step.Words, word)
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

// addRun bounds checks and other runs apart, so that neither pushes out the other.
func (l *Ledger) addRun(run Run) {
	if len(run.Steps) == 0 {
		return
	}
	if len(l.Runs) >= maxRuns {
		checks, others := 0, 0
		for i := len(l.Runs) - 1; i >= 0; i-- {
			count := &others
			if l.Runs[i].IsCheck() {
				count = &checks
			}
			if *count++; *count > maxRuns/4 {
				l.Runs[i].Steps = nil
			}
		}
		drop(&l.Runs, func(r *Run) bool { return r.Steps == nil })
	}
	l.Runs, l.Acted = append(l.Runs, run), run.Seq
}
