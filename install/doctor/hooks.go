package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/carryover/carryover/hooks"
	"github.com/carryover/carryover/install/internal/settings"
	"github.com/carryover/carryover/transcript/store"
)

// registered returns the files that hold a hook of carryover's.
func (e *exam) registered() []layer { return e.holdingHooks(e.layers) }

func (e *exam) holdingHooks(layers []layer) []layer {
	return slices.DeleteFunc(slices.Clone(layers), func(l layer) bool { return len(l.Hooks(e.Binary)) == 0 })
}

func (e *exam) installed() bool { return e.found.Plugin != "" || len(e.registered()) > 0 }

// serves reports whether a hook for the event is registered in any settings.
func (e *exam) serves(event hooks.Event) bool { return e.servedIn(e.layers, event) }

func (e *exam) servedIn(layers []layer, event hooks.Event) bool {
	return slices.ContainsFunc(layers, func(l layer) bool {
		return slices.ContainsFunc(l.Hooks(e.Binary), func(h settings.Hook) bool { return h.Serves(event) })
	})
}

func (e *exam) checkHooks(context.Context) {
	if e.withoutClaude() {
		return
	}
	if !e.installed() {
		e.fail("run `carryover init`", "No hook is registered.")
		return
	}
	var places []string
	files := e.registered()
	for _, l := range files {
		places = append(places, "in "+l.path)
		e.checkEntries(l)
	}
	if e.found.Plugin != "" {
		places = append(places, "through the plugin "+e.found.Plugin)
	}
	fix := "run `claude plugin update " + e.found.Plugin + "`"
	if len(files) > 0 {
		fix = files[0].repair()
	}
	switch missing := e.missing(); {
	case slices.ContainsFunc(missing, e.losesDigests):
		e.fail(fix, "Not registered: %s.", eventNames(missing))
	case len(missing) > 0:
		e.warn(fix, "The install is older than this release, which also needs: %s.", eventNames(missing))
	case len(places) == 1:
		e.ok("Registered %s.", places[0])
	default:
		fix := "remove one: `carryover init --remove --scope " + string(files[len(files)-1].scope) + "`"
		if e.found.Plugin != "" {
			fix = "remove one: `claude plugin uninstall " + e.found.Plugin + "`"
		}
		e.warn(fix, "Installed twice: %s. There is still one digest, but each hook may run twice.", strings.Join(places, " and "))
	}
}

// missing returns the hooks that neither settings nor the plugin register.
func (e *exam) missing() []hooks.Event {
	return slices.DeleteFunc(hooks.Events(), func(event hooks.Event) bool {
		return event.Cues || e.serves(event) || e.pluginServes(event)
	})
}

// pluginServes goes by the installed copy of the plugin, which may be older than
// the binary. If that cannot be read, checkLauncher says so.
func (e *exam) pluginServes(event hooks.Event) bool {
	if e.found.Plugin == "" {
		return false
	}
	dir := e.pluginDir()
	data, err := store.ReadFile(filepath.Join(dir, "hooks", "hooks.json"), settings.MaxSize)
	return dir == "" || err != nil || gjson.GetBytes(data, "hooks."+event.Name).Exists()
}

// losesDigests tells a missing hook from one that an older init did not write,
// or wrote with another matcher.
func (e *exam) losesDigests(event hooks.Event) bool {
	older := event
	if event.Name == "SubagentStop" {
		older.Matcher = olderMatcher
	}
	return !event.Remind && event.Name != "UserPromptSubmit" && !e.serves(older)
}

// olderMatcher is what the first release put on SubagentStop. It works, but for
// sessions under --agent.
const olderMatcher = "^$"

func eventNames(events []hooks.Event) string {
	var names []string
	for _, event := range events {
		names = append(names, event.Name)
	}
	return strings.Join(names, ", ")
}

func (e *exam) checkEntries(l layer) {
	var stale []string
	var seen []int
	for _, h := range l.Hooks(e.Binary) {
		if h.Event == "SubagentStop" && h.Matcher == olderMatcher && len(e.missing()) > 0 {
			continue // checkHooks names it
		}
		row := slices.IndexFunc(hooks.EventsOf(l.host), h.Current)
		if row < 0 || slices.Contains(seen, row) {
			stale = append(stale, h.Event)
		}
		seen = append(seen, row)
	}
	if len(stale) > 0 {
		e.warn(l.repair(), "Entries in %s are repeated, or not as this release writes them: %s.", l.path, strings.Join(slices.Compact(stale), ", "))
	}
}
