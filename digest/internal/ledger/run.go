package ledger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/digest/internal/shell"
	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/transcript"
)

const (
	maxRuns  = 256
	maxLinks = 16
	maxTail  = 240
	maxSteps = 8
	// maxCommand is the length beyond which a command is a script that nobody types again.
	maxCommand = 200
)

// Run is the last run of a command that does work.
type Run struct {
	Origin
	Command string   // without a leading cd, redirections and filters
	Dir     string   // where it ran
	Steps   []string // the words of each simple command in it that does work
	Script  bool     // it is too long, or of several lines, and so Command is not what was typed
	Times   int
	Chore   bool // a step moves, makes or removes files
	// Worked is where it last ended without an error. It is zero if it never did,
	// or if a path that it names has since been moved or removed.
	Worked Place
	Hidden bool // a pipe or a later step hid the exit status of its work
	Failed bool
	Tail   string // the end of its output, if it failed
}

// Place is where a command ran.
type Place struct{ Dir, Branch string }

// Link is an address that a command printed, or that the host recorded.
type Link struct {
	Origin
	Address string
	By      string // the command's head; empty for a pull request of the host's
}

// foldRun takes a command's result, and the folder in which the host says that it ended.
func (l *Ledger) foldRun(r transcript.Result, ended string) {
	script := shell.Parse(r.Call.Command)
	works := script.Has(shell.Works)
	if l.Acted = l.Acted || works || len(script.Steps) == 0 || strings.Contains(r.Call.Command, ">"); !works {
		return
	}
	output := redact.Plain(r.Text())
	// A run that was cut short says nothing, unless its runner had reported a failure by then.
	if r.Unfinished() && (!r.IsError || r.Rejected || !outcome.Failed(output)) {
		return
	}
	run := Run{Origin: l.Now, Command: Line(script.Core, maxCommand), Times: 1}
	run.Script = len(script.Core) > maxCommand || strings.Contains(script.Core, "\n")
	run.Hidden = !slices.ContainsFunc(script.Steps, func(s shell.Step) bool { return s.Decides && s.Effect == shell.Works })
	for _, step := range script.Steps {
		dir := resolve(l.Cwd, step.Dir)
		// A host may write a call's record once its cd has taken effect.
		if ended == l.Cwd && step.Dir != "" && strings.HasSuffix(l.Cwd, "/"+slashed(step.Dir)) {
			dir = l.Cwd
		}
		if step.Effect == shell.Works && len(run.Steps) < maxSteps {
			run.Steps, run.Dir = append(run.Steps, Line(strings.Join(step.Words, " "), maxCommand)), dir
			run.Chore = run.Chore || step.IsChore()
		}
		for _, gone := range step.Removes() {
			l.outdate(resolve(dir, gone))
		}
	}
	blamed := r.IsError && !r.Benign() && !run.Hidden
	// A mark of failure may be part of a file or a log that was shown.
	shows := script.Has(shell.Shows)
	run.Failed = blamed && (!shows || outcome.Failed(output)) || !shows && outcome.Failed(output)
	clean := !run.Failed && !r.IsError
	if clean {
		run.Worked = Place{run.Dir, l.Branch}
	}
	if run.Failed {
		run.Tail = outcome.Tail(redact.Mask(output), maxTail)
	} else if link := outcome.Link(output); link != "" && clean && !shows {
		l.addLink(link, shell.Head(run.Steps[len(run.Steps)-1]))
	}
	for i := len(l.Runs) - 1; i >= 0; i-- {
		if old := &l.Runs[i]; old.Command == run.Command {
			run.Times, run.Worked = old.Times+1, cmp.Or(run.Worked, old.Worked)
			l.Runs = slices.Delete(l.Runs, i, i+1)
			break
		}
	}
	l.Runs = add(l.Runs, run, maxRuns, func(r *Run) bool { return r.Times > 1 })
}

// outdate takes note that a path is gone.
func (l *Ledger) outdate(gone string) {
	name := path.Base(gone)
	for i := range l.Runs {
		run := &l.Runs[i]
		isGone := func(word string) bool { p := resolve(run.Worked.Dir, word); return p == gone || Within(gone, p) }
		// A bare word is more often a target or a subcommand than a file.
		names := func(word string) bool { return strings.ContainsAny(word, "/.") && isGone(word) }
		if run.Worked.Dir != "" && (isGone("") || strings.Contains(run.Command, name) && slices.ContainsFunc(strings.Fields(run.Command), names)) {
			run.Worked = Place{}
		}
	}
}

func (l *Ledger) addLink(address, by string) {
	link := Link{Origin: l.Now, Address: Line(address, maxCommand), By: by}
	if slices.ContainsFunc(l.Links, func(old Link) bool { return old.Address == link.Address }) {
		return
	}
	l.Links = add(l.Links, link, maxLinks, nil)
}
