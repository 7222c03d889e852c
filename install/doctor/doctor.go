// Package doctor says whether carryover works on this machine, and how to mend
// what does not.
//
// Each check is a method of exam, in a file of its own, and is listed in Run.
// A check changes nothing, and says nothing of a part that is not in use. A
// failure means that digests or data are being lost now; what is merely odd, or
// past, is a warning. Both name their fix.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/carryover/carryover/digest/redact"
	"github.com/carryover/carryover/hooks/cues"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript/store"
)

// Machine is what the doctor is to look at.
type Machine struct {
	Store      store.Store
	Home       string // with Getenv, it gives the other hosts' folders
	ClaudeDir  string
	StateDir   string // the folder of .claude.json
	ManagedDir string // where an administrator's settings are
	WorkDir    string
	Binary     string // this carryover
	Client     string // the path of claude, or empty
	Service    bool   // the watcher's service is installed
	Cues       cues.Env
	Getenv     func(string) string
	Now        time.Time
}

// Status is how a check came out.
type Status string

// The statuses.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Finding is one line of the report.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// exam is one run of the checks.
type exam struct {
	Machine
	layers   []layer
	found    install.Found
	check    string // the name of the one that is running
	findings []Finding
}

// Run makes every check, and returns the findings in a fixed order.
func Run(ctx context.Context, m Machine) []Finding {
	e := &exam{Machine: m, layers: readLayers(m), found: install.Find(m.ClaudeDir, m.WorkDir, m.Binary)}
	usable := m.Store.Check() == nil
	for _, c := range []struct {
		name       string
		run        func(context.Context)
		needsStore bool
	}{
		{"settings", e.checkSettings, false},
		{"hooks", e.checkHooks, false},
		{"command", e.checkCommand, false},
		{"mcp", e.checkServer, false},
		{"switches", e.checkSwitches, false},
		{"client", e.checkClient, false},
		{"codex", e.checkCodex, false},
		{"gemini", e.checkGemini, false},
		{"store", e.checkStore, false},
		{"config", e.checkConfig, true},
		{"fired", e.checkFired, true},
		{"digests", e.checkDigests, true},
		{"notes", e.checkNotes, true},
		{"projects", e.checkProjects, true},
		{"records", e.checkRecords, false},
		{"archive", e.checkArchive, true},
		{"watcher", e.checkWatcher, true},
		{"index", e.checkIndex, true},
		{"observers", e.checkObservers, true},
		{"cues", e.checkCues, false},
		{"log", e.checkLog, true},
	} {
		if e.check = c.name; usable || !c.needsStore {
			c.run(ctx)
		}
	}
	return e.findings
}

func (e *exam) ok(format string, args ...any)        { e.add(OK, "", format, args...) }
func (e *exam) warn(fix, format string, args ...any) { e.add(Warn, fix, format, args...) }
func (e *exam) fail(fix, format string, args ...any) { e.add(Fail, fix, format, args...) }

func (e *exam) add(status Status, fix, format string, args ...any) {
	e.findings = append(e.findings, Finding{e.check, status, redact.Clean(fmt.Sprintf(format, args...)), redact.Clean(fix)})
}

// hintOf returns an error's own way out, or else fallback.
func hintOf(err error, fallback string) string {
	var h interface{ Hint() string }
	if errors.As(err, &h) && h.Hint() != "" {
		return h.Hint()
	}
	return fallback
}

// ago says roughly how long before now something happened.
func (e *exam) ago(t time.Time) string {
	switch d := e.Now.Sub(t); {
	case d < -time.Minute:
		return "in the future, by this clock"
	case d < time.Minute:
		return "just now"
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d hours ago", d/time.Hour)
	default:
		return fmt.Sprintf("%d days ago", d/(24*time.Hour))
	}
}
