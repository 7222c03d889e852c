package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/digest/internal/outcome"
	"github.com/carryover/carryover/transcript"
)

const (
	maxJobs = 32
	// minAccount is the size of a reply that can have passed a report on.
	minAccount = 200
)

// Job is a background command or subagent whose end has not been seen.
type Job struct {
	Origin
	Started time.Time
	ID      string
	What    string
	Agent   bool
}

// Report is what a subagent gave back, until the agent has made use of it.
type Report struct {
	Origin
	From string
	Gist string
}

func (l *Ledger) startJob(id, what string, agent bool) {
	if id != "" {
		add(&l.Jobs, Job{Origin: l.Now, Started: l.Time, ID: Line(id, 40), What: Line(what, maxTitle), Agent: agent}, maxJobs)
	}
}

func (l *Ledger) endJob(id string) {
	l.Jobs = slices.DeleteFunc(l.Jobs, func(j Job) bool { return j.ID == id })
}

// jobIn reads the id from "Command running in background with ID: b1.".
func jobIn(output string) string {
	_, rest, _ := strings.Cut(output, "ID: ")
	id, _, _ := strings.Cut(strings.TrimSpace(firstLine(rest)), " ")
	return strings.TrimRight(id, ".)")
}

func (l *Ledger) foldJobs(r transcript.Result) {
	c := r.Call
	id := func() string { return cmp.Or(c.Arg("task_id"), c.Arg("shell_id"), c.Arg("bash_id"), c.Arg("agentId")) }
	switch c.Tool {
	case "Agent", "Task":
		if kind := c.Arg("subagent_type"); kind != "Explore" && kind != "Plan" {
			l.Delegated = l.Now.Seq
		}
		switch r.Detail("status") {
		case "async_launched":
			l.startJob(r.Detail("agentId"), c.Arg("description"), true)
		case "completed", "":
			l.addReport(c.Arg("description"), r.Output())
		}
	case "KillShell", "KillBash", "TaskStop":
		l.endJob(id())
	case "TaskOutput", "BashOutput", "AgentOutputTool":
		if output := r.Output(); !strings.Contains(output, "<status>running</status>") {
			l.foldJobOutput(id(), output)
			l.endJob(id())
		}
	}
}

// foldJobOutput gives a background run its outcome, if that is a failure.
func (l *Ledger) foldJobOutput(id, output string) {
	job := slices.IndexFunc(l.Jobs, func(j Job) bool { return j.ID == id })
	if job < 0 {
		return
	}
	run := slices.IndexFunc(l.Runs, func(r Run) bool { return r.Seq == l.Jobs[job].Seq })
	if run < 0 {
		return
	}
	if verdict := outcome.Judge(output); verdict.Status == outcome.Failed {
		l.Runs[run].fail(verdict.Line)
	}
}

func (l *Ledger) foldNotice(n transcript.Notice) {
	if n.Status == "running" {
		return
	}
	if i := slices.IndexFunc(l.Jobs, func(j Job) bool { return j.ID == n.Job }); i >= 0 && l.Jobs[i].Agent {
		l.addReport(l.Jobs[i].What, n.Report)
	}
	l.endJob(n.Job)
}

func (l *Ledger) addReport(from, text string) {
	if gist := Line(text, 260); gist != "" {
		add(&l.Reports, Report{Origin: l.Now, From: Line(from, maxTitle), Gist: gist}, 8)
	}
}

func (l *Ledger) useReports() { l.Reports = nil }
