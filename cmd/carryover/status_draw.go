package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/carryover/carryover/cmd/carryover/internal/ui"
	"github.com/carryover/carryover/digest/recall/handoff"
	"github.com/carryover/carryover/transcript/store"
)

const (
	labelWidth     = 10
	latestSessions = 3
)

func (a *app) drawStatus(r statusReport) {
	p := a.out
	field := func(label, text string) { p.Wrapped(p.Bold(fmt.Sprintf("%-*s", labelWidth, label)), text) }
	field("Project", a.tilde(shown(r.Project)))
	a.drawLinks(r.linksStatus, field)
	field("Hooks", a.describeHooks(r.Hooks))
	field("Sessions", describeHistory(r.projectHistory))
	a.drawLatest(r.sessions)
	if r.Hooks.Installed || r.Digests != (digestsStatus{}) {
		field("Restored", describeDigests(p, r.Digests))
	}
	if latest := r.Digests.Latest; latest.Contents != "" {
		field("", fmt.Sprintf("The latest, %s: %s", ui.Ago(a.now().Sub(latest.Time)), shown(latest.Contents)))
	}
	if done := r.Lately.describe(); done != "" {
		field("Lately", done)
	}
	if r.Store.Bytes == 0 {
		field("Store", "Nothing in "+a.tilde(r.Store.Path)+" yet")
	} else {
		field("Notes", describeNotes(r.Notes, r.Pending))
		if r.UnreadNotes != "" {
			field("", p.Warn("!")+" Some cannot be read; `carryover doctor` says which")
		}
		field("Archive", describeArchive(r.Store))
		field("Disk", ui.Size(r.Store.Bytes)+" in "+a.tilde(r.Store.Path))
	}
	p.Line()
	p.Terms(nextSteps(r), exampleWidth)
}

func (a *app) describeHooks(h hooksStatus) string {
	if !h.Installed {
		return a.out.Warn("!") + " Not installed"
	}
	var places []string
	for _, scope := range h.Scopes {
		places = append(places, "in the "+string(scope)+" settings")
	}
	if h.Plugin != "" {
		places = append(places, "as a plugin")
	}
	text := " Installed " + strings.Join(places, " and ")
	switch {
	case h.Disabled:
		return a.out.Warn("!") + text + ", but CARRYOVER_DISABLE is set"
	case h.LastRan.IsZero():
		return a.out.Good("✓") + text + "; they start with your next session"
	}
	return a.out.Good("✓") + text + "; last ran " + ui.Ago(a.now().Sub(h.LastRan))
}

func describeHistory(h projectHistory) string {
	if h.Sessions == 0 {
		return "None in this project"
	}
	compactions := ui.Count(h.Compactions, "compaction")
	if !h.Complete {
		compactions = "at least " + compactions
	}
	return fmt.Sprintf("%d in this project, with %s; %d archived", h.Sessions, compactions, h.Archived)
}

func (a *app) drawLatest(sessions []projectSession) {
	const titleWidth = 40
	p, indent := a.out, strings.Repeat(" ", labelWidth)
	all := handoff.Sessions{Store: store.Store{Dir: a.storeDir}, Folders: a.hostFolders()}
	var rows [][]string
	for _, s := range sessions[:min(len(sessions), latestSessions)] {
		found, _ := all.Find(context.Background(), s.id) // then it has no title
		rows = append(rows, []string{indent + p.Accent(fmt.Sprintf("%.8s", shown(s.id))), ui.Ago(a.now().Sub(s.modified)), ui.Cut(found.Title, titleWidth)})
	}
	p.Table(rows)
	if more := len(sessions) - len(rows); more > 0 {
		p.Line(indent, p.Code(fmt.Sprintf("and %d more: `carryover sessions --here`", more)))
	}
}

func describeNotes(notes, pending int) string {
	if pending == 0 {
		return ui.Count(notes, "note")
	}
	return ui.Count(notes, "note") + ", " + ui.Count(pending, "pending item")
}

func describeDigests(p *ui.Printer, d digestsStatus) string {
	parts := []string{"Nothing yet"}
	if d.Delivered > 0 {
		parts[0] = ui.Count(d.Delivered, "digest")
	}
	if d.Silent > 0 {
		parts = append(parts, ui.Count(d.Silent, "compaction")+" needed none")
	}
	if d.Missed > 0 {
		parts = append(parts, p.Bad(ui.Count(d.Missed, "compaction")+" missed"))
	}
	return strings.Join(parts, "; ")
}

func describeArchive(s storeStatus) string {
	text := fmt.Sprintf("%s of all projects, in %s", ui.Count(s.Sessions, "session"), ui.Size(s.ArchiveBytes))
	if s.Sessions == 0 {
		text = "Empty"
	}
	switch {
	case s.ArchiveOff:
		text += "; turned off"
	case s.Watching:
		text += "; a watcher is running"
	}
	return text
}

// nextSteps returns the commands that have something to do or show now.
func nextSteps(r statusReport) (steps []ui.Term) {
	offer := func(when bool, command, meaning string) {
		if when {
			steps = append(steps, ui.Term{Name: "carryover " + command, Meaning: meaning})
		}
	}
	installed := r.Hooks.Installed
	offer(!installed, "demo", "See it work on a made-up session")
	offer(r.Compactions > 0, "digest", "Show what a compaction dropped")
	offer(!installed && r.Sessions > 0, "retro", "See what your past sessions had to learn twice")
	offer(!installed, "init", "Register the hooks; it shows the change and asks")
	offer(installed && (r.Digests.Missed > 0 || r.Hooks.LastRan.IsZero()), "doctor", "Check that the hooks work")
	offer(r.Lately.Lessons > 0, "notes", "Review the lessons that were kept")
	offer(r.Pending > 0, "pending", "List what no note covers")
	offer(installed && !r.Store.ArchiveOff && !r.Store.accepted && r.Archived < r.Sessions, "watch --once", "Archive every project's sessions, now and later")
	offer(r.Archived > 0, "recall WORDS", "Search this project's sessions")
	offer(true, "help", "List every command")
	return steps
}
