package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/hooks/claudeconfig"
	"github.com/carryover/carryover/hooks/journal"
	"github.com/carryover/carryover/install"
	"github.com/carryover/carryover/transcript"
)

// silentCauses are what stops hooks without leaving a trace in the settings.
const silentCauses = "start a new session without --bare, trust the workspace, and see that /hooks lists carryover; " +
	"one invalid value makes Claude Code skip a whole settings file"

// session is a transcript in which the hooks should have fired.
type session struct {
	transcript.File
	started time.Time
}

// sessions returns those written to since the install, newest first. Hooks in a
// project's settings answer only for the sessions that start in its folder.
func (e *exam) sessions() []session {
	since := journal.Installed(e.Store)
	if since.IsZero() || !e.installed() {
		return nil
	}
	_, enabledBy := e.setting("enabledPlugins", e.found.Plugin)
	everywhere := slices.ContainsFunc(append(e.registered(), enabledBy), func(l layer) bool { return l.scope == install.User || l.scope == managed })
	var list []session
	for _, file := range transcript.Sessions(e.ClaudeDir) {
		if file.Modified.Before(since) {
			break
		}
		if first, err := transcript.FirstRecord(file.Path); err == nil && (everywhere || e.coversFolder(first.Cwd)) {
			list = append(list, session{file, first.Time})
		}
	}
	return list
}

// coversFolder reports whether a session that starts in dir reads the settings
// of this project that hold our hooks.
func (e *exam) coversFolder(dir string) bool {
	return claudeconfig.SamePath(dir, e.WorkDir) || slices.ContainsFunc(e.registered(), func(l layer) bool {
		return l.scope == install.Local && claudeconfig.SamePath(l.path, install.Local.Settings(e.ClaudeDir, dir))
	})
}

func (e *exam) checkFired(context.Context) {
	if !e.installed() {
		return
	}
	var times []string
	last := time.Time{}
	for _, event := range hooks.Events() {
		if event.Remind {
			continue // the check on lessons counts what they tell
		}
		if at := journal.LastFired(e.Store, event.Name); !at.IsZero() {
			times = append(times, event.Name+" "+e.ago(at))
			last = slices.MaxFunc([]time.Time{last, at}, time.Time.Compare)
		} else if e.serves(event) || !event.Cues && e.pluginServes(event) {
			times = append(times, event.Name+" not yet")
		}
	}
	// A first prompt can come long after SessionStart, so only a session that
	// has been at work for a while has surely passed a Stop.
	const atWork = 30 * time.Minute
	startedAfter := func(t time.Time, length time.Duration) bool {
		return slices.ContainsFunc(e.sessions(), func(s session) bool { return s.started.After(t) && s.Modified.Sub(s.started) >= length })
	}
	switch {
	case last.IsZero() && startedAfter(journal.Installed(e.Store), 0):
		e.fail(silentCauses, "No hook has fired, though a session has started since the install.")
	case last.IsZero():
		e.ok("No hook has fired yet; they start with the next session.")
	case startedAfter(last, atWork):
		e.warn(silentCauses, "A session has run since any hook last fired: %s.", strings.Join(times, ", "))
	default:
		e.ok("%s.", strings.Join(times, ", "))
	}
}
