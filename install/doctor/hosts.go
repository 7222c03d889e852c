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
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript"
	"github.com/carryover/carryover/transcript/store"
)

func (e *exam) site(host transcript.Host, scope install.Scope) install.Site {
	site := install.Site{Host: host, Scope: scope, Dir: e.ClaudeDir, StateDir: e.StateDir, WorkDir: e.WorkDir, Binary: e.Binary}
	if host != transcript.ClaudeCode {
		site.Dir = host.Dir(e.Home, e.Getenv)
	}
	return site
}

func (e *exam) named(host transcript.Host) bool {
	return transcript.NamedFolders(e.Store, e.ClaudeDir).Has(host)
}

// uses reports whether carryover was installed for Codex or Gemini CLI.
func (e *exam) uses(host transcript.Host) bool {
	return e.named(host) || e.site(host, install.User).HasHooks() || e.site(host, install.Project).HasHooks()
}

// withoutClaude reports whether carryover serves other hosts alone.
func (e *exam) withoutClaude() bool {
	return !e.installed() && (e.uses(transcript.Codex) || e.uses(transcript.Gemini))
}

// checkHost makes the checks that Codex and Gemini CLI share, and returns the
// host's files, weakest first, if any of them holds our hooks.
func (e *exam) checkHost(ctx context.Context, host transcript.Host, stopEvent string) []layer {
	if !e.uses(host) {
		return nil
	}
	var layers []layer
	for _, scope := range []install.Scope{install.User, install.Project} {
		path := e.site(host, scope).Settings()
		if slices.ContainsFunc(layers, func(l layer) bool { return claudeconfig.SamePath(l.path, path) }) {
			continue
		}
		if f, err := settings.LoadFor(host, path); err != nil {
			e.fail(hintOf(err, "make it a file that you can read"), "%v", err)
		} else {
			layers = append(layers, layer{File: f, host: host, scope: scope, path: path})
		}
	}
	files := e.holdingHooks(layers)
	if len(files) == 0 {
		e.warn(layer{host: host, scope: install.User}.repair(), "%s was named, but no hook is registered for it in this folder.", host.Product())
		return nil
	}
	missing := slices.DeleteFunc(hooks.EventsOf(host), func(event hooks.Event) bool { return event.Cues || e.servedIn(files, event) })
	switch {
	case len(missing) > 0:
		e.fail(files[0].repair(), "Not registered: %s.", eventNames(missing))
	case !e.named(host):
		e.fail(files[0].repair(), "Hooks are registered in %s, but %s has not been named to init, so its sessions are not read.", files[0].path, host.Product())
	case len(files) > 1:
		e.warn(files[1].repair()+" with --remove", "Installed twice: in %s and in %s.", files[0].path, files[1].path)
	default:
		e.ok("Registered in %s. %s", files[0].path, e.lastRun(host))
	}
	for _, l := range files {
		e.checkEntries(l)
	}
	e.checkPrograms(ctx, files, stopEvent)
	return layers
}

func lastFired(s store.Store, host transcript.Host, event string) time.Time {
	if host != transcript.ClaudeCode {
		event = host.String() + "-" + event
	}
	return journal.LastFired(s, event)
}

func (e *exam) lastRun(host transcript.Host) string {
	var times []string
	for _, event := range hooks.EventsOf(host) {
		if at := lastFired(e.Store, host, event.Name); !at.IsZero() && !event.Remind {
			times = append(times, event.Name+" "+e.ago(at))
		}
	}
	if len(times) == 0 {
		return "No hook has fired yet."
	}
	return "Fired: " + strings.Join(times, ", ") + "."
}
